"""Clients that we did not write, and the examples."""

import configparser
import re
import shutil
import signal
import subprocess
import sys

import pytest
from pynvim import msgpack_rpc

import avd
from avd.client import Client
from avd.paths import socket_path
from tests.daemon.rig import PROBLEM, until
from tests.writers import text, write


@pytest.fixture(params=["socket", "stdio"])
def session(request):
    if request.param == "socket":
        request.getfixturevalue("daemon")
        opened = msgpack_rpc.socket_session(str(socket_path()))
    else:
        opened = msgpack_rpc.child_session(["avd", "serve", "--stdio"])
    yield opened
    opened.close()


def test_pynvim_calls_gets_errors_and_hears_notifications(session, folder):
    def next_result():
        while (message := session.next_message()).name != "workspace/result":
            pass
        return message.args[0]

    assert session.request("initialize")["version"] == avd.__version__
    expected = avd.verify(PROBLEM["known"], PROBLEM["unknown"], method="spatium")
    assert session.request("verify", PROBLEM)["probability"] == pytest.approx(expected.probability)
    assert session.request("explain", PROBLEM)["explanation"]["terms"]
    with pytest.raises(Exception, match=r"^invalid_params: Object contains unknown field `x`"):
        session.request("verify", {"x": 1})

    session.request("workspace/open", {"workspace": str(folder), "method": "spatium"})
    assert len({next_result()["id"] for _ in range(6)}) == 6
    path = write(folder / "EN003" / "unknown.txt", text(8))
    session.request(
        "workspace/didChange", {"workspace": str(folder), "paths": [str(path)]}, async_=True
    )
    changed = next_result()
    assert (changed["id"], changed["revision"]) == ("EN003", 2)


def test_the_msgpack_only_client(daemon, folder, repository):
    def run(problem):
        command = [sys.executable, repository / "examples/client.py", socket_path(), problem]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)

    assert "EN404" in run("EN404").stderr
    verdict, probability = run("EN001").stdout.split()
    expected = avd.verify_problem(folder / "EN001")
    assert (verdict, float(probability)) == (expected.verdict, pytest.approx(expected.probability))


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")
def test_the_neovim_command(folder, repository):
    commands = [
        f"luafile {repository / 'examples/avd.lua'}",
        "let g:avd_options = {'method': 'spatium'}",
        "AvdVerify known*.txt",
        "AvdVerify lost.txt",
        "quit",
    ]
    arguments = [part for command in commands for part in ("-c", command)]
    shown = subprocess.run(
        ["nvim", "--clean", "--headless", "-n", "unknown.txt", *arguments],
        cwd=folder / "EN001",
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
    ).stderr
    expected = avd.verify_problem(folder / "EN001", method="spatium")
    assert f"{expected.verdict} (probability of one author: {expected.probability:.3f})" in shown
    assert re.search(r"\w+: \S+/EN001/lost.txt", shown)


def test_the_systemd_units_command_serves_and_stops_cleanly(repository):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(repository / "examples/avd.service")
    command = unit["Service"]["ExecStart"].removeprefix("%h/.local/bin/").split()
    with subprocess.Popen(command, stderr=subprocess.PIPE) as service:
        until(socket_path().exists)
        assert b"listens at" in service.stderr.readline()
        with Client(start=False) as client:
            assert client.status().pid == service.pid
        service.send_signal(signal.SIGTERM)
        assert service.wait(60) == 0
