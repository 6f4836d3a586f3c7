"""A daemon on a thread, whose engine a test can hold up, and a client of bare msgpack."""

import asyncio
import os
import socket
import threading
import time
from collections import deque
from contextlib import contextmanager
from pathlib import Path

import msgpack
import pytest

import avd
from avd.daemon.server import Server
from avd.daemon.state import Daemon
from avd.engine.engine import Engine
from avd.paths import socket_path
from avd.rpc.claim import claim
from avd.rpc.limits import Limits
from tests.writers import text

PATIENCE = 60
PROBLEM = {"known": [text(1, 0, 200)], "unknown": text(1, 1, 200), "method": "spatium"}
HELD = PROBLEM | {"unknown": "hold"}
FAULTY = PROBLEM | {"unknown": "raise"}


def until(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


class StagedEngine(Engine):
    """The real engine, but `HELD` waits for `release`, and `FAULTY` raises."""

    def __init__(self):
        super().__init__()
        self.release = threading.Event()
        self.held = []

    def verify(self, known, unknown, *arguments):
        if unknown == "raise":
            raise KeyError(known[0])
        if unknown == "hold":
            self.held.append(unknown)
            assert self.release.wait(PATIENCE)
            unknown = PROBLEM["unknown"]
        return super().verify(known, unknown, *arguments)


@contextmanager
def hosted(**limits):
    """Yield a `Daemon` that listens at the usual socket; `daemon.end()` stops it."""
    claimed, started = claim(socket_path()), []

    async def serve():
        daemon = Daemon(StagedEngine(), Limits(**limits), claimed.path, None)
        loop = asyncio.get_running_loop()
        daemon.end = lambda: loop.call_soon_threadsafe(daemon.stopping.set)
        started.append(daemon)
        await Server(daemon).listen(claimed)

    thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
    thread.start()
    (daemon,) = until(lambda: started)
    try:
        yield daemon
    finally:
        daemon.engine.release.set()
        if not daemon.stopping.is_set():
            daemon.end()
        thread.join(PATIENCE)
        assert not thread.is_alive()


class Wire:
    """`notices` keeps the notifications, as (method, params), that came while reading on."""

    def __init__(self):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(str(socket_path()))
        self.notices = deque()
        self._unpacker = msgpack.Unpacker()
        self._responses = {}
        self._last_id = 1000

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()

    def send(self, *messages):
        self.socket.sendall(b"".join(msgpack.packb(each, default=os.fspath) for each in messages))

    def ask(self, method, params=None):
        self._last_id += 1
        self.send([0, self._last_id, method, [] if params is None else [params]])
        return self._last_id

    def call(self, method, params=None):
        return self.result(self.ask(method, params))

    def refusal(self, method, params=None):
        return self.error(self.ask(method, params))

    def result(self, identifier):
        error, result = self.response(identifier)
        assert error is None, error
        return result

    def error(self, identifier):
        (kind, message), result = self.response(identifier)
        assert (kind, result) == (1, None)
        return message

    def has_answered(self, identifier):
        return identifier in self._responses

    def notice(self):
        while not self.notices:
            assert self._read(), "the daemon hung up"
        return self.notices.popleft()

    def settle(self, revision):
        """The notifications up to the one that says that this revision is settled."""
        seen = [self.notice()]
        while seen[-1][0] != "workspace/settled" or seen[-1][1]["revision"] < revision:
            seen.append(self.notice())
        return seen

    def open(self, folder, **params):
        return self.settle(self.call("workspace/open", {"workspace": folder, **params})["revision"])

    def change(self, folder, *paths):
        params = {"workspace": folder, "paths": paths or None}
        return self.settle(self.call("workspace/didChange", params)["revision"])

    def wait_for_hang_up(self):
        while self._read():
            pass

    def response(self, identifier):
        while identifier not in self._responses:
            assert self._read(), "the daemon hung up"
        return self._responses.pop(identifier)

    def _read(self):
        try:
            data = self.socket.recv(1 << 16)
        except ConnectionResetError:
            return False
        self._unpacker.feed(data)
        for message in self._unpacker:
            if message[0] == 1:
                assert message[1] not in self._responses, "a request was answered twice"
                self._responses[message[1]] = message[2:]
            else:
                self.notices.append((message[1], *message[2]))
        return bool(data)


def named(notices, method):
    return [params for name, params in notices if name == f"workspace/{method}"]


def batch(folder: Path, **options):
    """Each problem's verdict and probability, or its error's code, as a fresh batch gives them."""
    return {
        answer.id: outcome(answer, lambda figure: pytest.approx(figure, abs=1e-5))
        for answer in avd.verify_folder(folder, **options)
    }


def outcome(answer, figure=float):
    if answer.error:
        return answer.error.code
    result = answer.result
    return result.verdict, figure(result.probability), result.reference
