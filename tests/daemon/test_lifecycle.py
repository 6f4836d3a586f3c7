"""The daemon as a process."""

import json
import logging
import os
import signal
import subprocess
import sys

import msgpack
import pytest

from avd import paths
from avd.client import Client
from avd.daemon import logs
from tests.daemon.rig import PROBLEM, Wire, is_alive, until
from tests.writers import text


def avd(*arguments, **keywords):
    return subprocess.run(
        ["avd", *map(str, arguments)], capture_output=True, text=True, timeout=60, **keywords
    )


def test_start_status_and_stop():
    absent = avd("status")
    assert absent.returncode == 1 and "No daemon is running" in absent.stderr
    assert "has started" in avd("start").stderr
    status = json.loads(avd("status", "--json").stdout)
    assert status["idle_seconds"] is None
    assert f"is running, as process {status['pid']}" in avd("start").stderr
    assert f"process {status['pid']}" in avd("status").stdout
    second = avd("serve")
    assert second.returncode == 1 and "already running" in second.stderr
    assert "has stopped" in avd("stop").stderr
    assert not paths.socket_path().exists()
    again = avd("stop")
    assert again.returncode == 0 and "No daemon is running" in again.stderr


def test_call_prints_json_and_takes_paths_from_the_shells_directory(folder):
    params = '{"problem": "EN001", "method": "spatium"}'
    result = json.loads(avd("call", "verify", params, cwd=folder).stdout)
    assert json.loads(avd("call", "verify", "-", input=params, cwd=folder).stdout) == result
    assert result["method"] == "spatium"
    refused = avd("call", "verify", '{"problem": 1}')
    assert (refused.returncode, refused.stdout) == (1, "") and "invalid_params" in refused.stderr
    for wrong in ("{problem}", "[1]", '{"id": 123456789012345678901234567890}'):
        unread = avd("call", "verify", wrong)
        assert unread.returncode == 2 and "Give one object" in unread.stderr


def test_twenty_clients_starting_at_once_get_one_daemon():
    script = (
        "from avd.client import Client; print(flush=True); input(); print(Client().status().pid)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    clients = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(20)]
    for client in clients:
        client.stdout.readline()
    for client in clients:
        os.write(client.stdin.fileno(), b"\n")
    assert len({int(client.communicate(timeout=60)[0]) for client in clients}) == 1
    assert paths.log_path(paths.socket_path()).read_text().count("listens at") == 1


def test_sigterm_finishes_the_requests_in_flight():
    with subprocess.Popen(["avd", "serve"], stderr=subprocess.PIPE) as daemon:
        assert b"listens at" in daemon.stderr.readline()
        with Wire() as wire:
            large = PROBLEM | {"unknown": text(1, 1, 2000) * 20}
            asked = [wire.ask("verify", large) for _ in range(10)]
            assert wire.call("status")["requests"]
            daemon.send_signal(signal.SIGTERM)
            assert all(wire.result(each)["verdict"] for each in asked)
        assert daemon.wait(60) == 0
        assert b"Traceback" not in daemon.stderr.read()
    assert not paths.socket_path().exists()


def test_a_daemon_started_on_demand_exits_when_idle(monkeypatch):
    monkeypatch.setenv("AVD_IDLE_SECONDS", "0.01")
    with Client() as client:
        status = client.status()
    until(lambda: not is_alive(status.pid))
    assert "Stopping: idle" in paths.log_path(paths.socket_path()).read_text()


def test_a_daemon_whose_socket_was_removed_makes_way():
    with Client() as client:
        first = client.status().pid
    paths.socket_path().unlink()
    with Client() as client:
        assert client.status().pid != first
    until(lambda: not is_alive(first))


def test_stdio_answers_a_file_of_requests_and_exits(tmp_path, folder):
    params = [{"problem": "EN001", "method": "spatium"}]
    requests = tmp_path / "requests"
    requests.write_bytes(b"".join(msgpack.packb([0, n, "verify", params]) for n in range(5)))
    with requests.open("rb") as source:
        done = subprocess.run(
            ["avd", "serve", "--stdio"], stdin=source, capture_output=True, cwd=folder, timeout=60
        )
    unpacker = msgpack.Unpacker()
    unpacker.feed(done.stdout)
    assert sorted(reply[:3] for reply in unpacker) == [[1, n, None] for n in range(5)]
    assert (done.returncode, done.stderr) == (0, b"")
    assert not paths.socket_path().exists()


def test_logs_rotate_and_stay_private(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logs.log, "level", logs.log.level)
    logs.start_logging(tmp_path / "logs" / "daemon.log", to_stderr=False)
    for _ in range(60):
        logs.log.info("x" * 100_000)
    logging.root.handlers[0].close()
    files = [path.stat() for path in (tmp_path / "logs").iterdir()]
    assert len(files) == 4
    assert all(each.st_size <= logs.LOG_BYTES and not each.st_mode & 0o77 for each in files)


def test_a_home_that_cannot_be_written_costs_only_the_log(home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "file"))
    with Client() as client:
        assert client.call("verify", PROBLEM)["verdict"]


@pytest.mark.parametrize("statement", ["from avd.client import Client", "import avd.cli.verify"])
def test_the_blocking_client_imports_nothing_heavy(statement):
    script = f"{statement}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"asyncio", "numpy", "watchdog", "platformdirs", "subprocess"} & set(loaded)
