import asyncio
import os
import signal
import threading
from contextlib import contextmanager
from pathlib import Path

import msgpack
import pytest

import avd
from avd.client import AsyncClient, Client
from avd.errors import AvdError
from avd.options import Options
from avd.paths import socket_path
from avd.rpc.claim import claim
from tests.daemon.rig import HELD, PROBLEM, hosted, until
from tests.writers import text

SPATIUM = Options(method="spatium")


def test_typed_calls_equal_the_librarys(daemon, folder, monkeypatch):
    with Client() as client:
        client.status()
        monkeypatch.chdir(folder)
        known, unknown = Path("EN001/known01.txt"), text(0, 5)
        assert client.verify(known, unknown, SPATIUM) == avd.verify(
            known, unknown, method="spatium"
        )
        in_folder = avd.verify_problem("EN001", workspace=".", method="spatium", explain=True)
        assert client.verify_problem("EN001", SPATIUM, workspace=".", explain=True) == in_folder
        assert client.explain(".", "EN001", SPATIUM) == in_folder
        own = Options(method="spatium", reference=".")
        assert client.verify_problem("EN001", own).reference != in_folder.reference
        assert len(client.leads(".", "EN001", SPATIUM).similar) == 5
        assert Path(client.report(".", "../r.html", SPATIUM).path).is_file()
        assert "en" in [model.name for model in client.models()]
        steps = []
        assert client.evaluate(".", SPATIUM, on_progress=steps.append).answered == 6
        assert (steps[-1].done, steps[-1].total) == (6, 6)


def test_documents_are_taken_as_the_library_takes_them(daemon, folder):
    problem = folder / "EN001"
    with Client() as client:
        result = client.verify(problem.glob("known*"), problem / "unknown.txt", SPATIUM)
        assert result == avd.verify_problem(problem, method="spatium")
        with pytest.raises(AvdError, match=r"pathlib\.Path"):
            client.verify(text(1), str(problem / "unknown.txt"))


def test_a_file_whose_name_is_not_utf8_is_read(daemon, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.txt")
    try:
        path.write_text(text(1))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    with Client() as client:
        assert client.verify(text(1, 1), path, SPATIUM).words.unknown >= 600


def test_a_refusal_is_an_avd_error_and_the_client_goes_on(daemon):
    with Client() as client:
        with pytest.raises(AvdError, match=r"nowhere\.txt"):
            client.verify(text(1), Path("nowhere.txt"), SPATIUM)
        with pytest.raises(AvdError, match="message_bytes"):
            client.verify(text(1), "x" * (65 << 20))
        assert client.status().served == 2


def test_a_timeout_ends_the_request_and_the_next_call_gets_its_own_answer(daemon):
    with Client() as client:
        client.status()
        client.timeout = 0.05
        with pytest.raises(AvdError) as raised:
            client.call("verify", HELD)
        assert raised.value.code == "timeout"
        client.timeout = None
        until(lambda: client.status().requests == 0)


def test_a_client_that_is_turned_away_hears_why():
    with hosted(connections=0), pytest.raises(AvdError, match="`connections`"):
        Client().status()


async def test_both_clients_outlive_a_killed_daemon():
    with Client() as blocking:
        async with AsyncClient() as client:
            first = (await client.status()).pid
            assert blocking.status().pid == first
            os.kill(first, signal.SIGKILL)
            statuses = await asyncio.gather(*(client.status() for _ in range(5)))
            assert {status.pid for status in statuses} == {blocking.status().pid} != {first}


def test_a_daemon_that_cannot_start_is_reported_with_its_log(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit('a broken installation')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(AvdError, match="did not start") as raised:
        Client().status()
    assert "a broken installation" in Path(raised.value.message.split()[-1][:-1]).read_text()


def test_the_daemon_imports_nothing_from_its_first_clients_folder(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit('a student file')")
    monkeypatch.chdir(tmp_path)
    with Client() as client:
        assert client.call("verify", PROBLEM)["verdict"]


@contextmanager
def daemon_of(version, protocol):
    """Stands in for another release, for one client. Yields the methods that it was asked."""
    claimed, asked = claim(socket_path()), []

    def serve():
        with claimed.listener.accept()[0] as client, client.makefile("rb", 0) as stream:
            for _, identifier, method, _ in msgpack.Unpacker(stream):
                asked.append(method)
                answer = {"version": version, "protocol": protocol, "novelty": True}
                client.sendall(msgpack.packb([1, identifier, None, answer]))
                if method == "shutdown":
                    break
            claimed.release()

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    yield asked
    thread.join(60)


def test_an_older_daemon_is_replaced():
    with daemon_of("0.0.9", 1) as asked, Client() as client:
        assert client.status().version == avd.__version__
    assert asked == ["initialize", "shutdown"]


def test_a_newer_daemon_is_used_if_it_can_be_and_never_replaced():
    with daemon_of("10.0.0", 1) as asked, Client() as client:
        assert client.call("status")["novelty"]
    with daemon_of("10.0.0", 2) as asked, pytest.raises(AvdError, match="too new"):
        Client().status()
    assert asked == ["initialize"]


async def test_concurrent_calls_each_get_their_own_answer_within_the_limit():
    unknowns = [text(writer, 1, 100) for writer in range(30)]
    with hosted(requests=4):
        async with AsyncClient() as client:
            calls = [client.verify(PROBLEM["known"], each, SPATIUM) for each in unknowns]
            results = await asyncio.gather(*calls)
    assert results == [avd.verify(PROBLEM["known"], each, method="spatium") for each in unknowns]


async def test_cancelling_a_task_or_timing_out_cancels_in_the_daemon(daemon):
    async with AsyncClient() as client:
        task = asyncio.create_task(client.call("verify", HELD))
        await asyncio.to_thread(until, lambda: daemon.engine.held)
        assert (await client.status()).requests == 1
        task.cancel()
        await asyncio.wait([task])
        client.timeout = 0.05
        with pytest.raises(AvdError, match="did not answer `verify`"):
            await client.call("verify", HELD)
        client.timeout = None
        assert (await client.status()).requests == 0


async def test_closing_fails_the_calls_in_flight(daemon):
    client = AsyncClient()
    task = asyncio.create_task(client.call("verify", HELD))
    await asyncio.to_thread(until, lambda: daemon.engine.held)
    client.close()
    with pytest.raises(AvdError, match="closed"):
        await task
