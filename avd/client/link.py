"""A blocking connection, from finding or starting a daemon to an agreed version."""

import re
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from avd.client.exchange import REPEATABLE, Call, Exchange, Response, connection_lost, timed_out
from avd.errors import AvdError
from avd.paths import log_path
from avd.rpc import requests
from avd.rpc.endpoint import dial
from avd.rpc.framing import READ_BYTES, pack_path
from avd.rpc.messages import PROTOCOL_VERSION, Identity, Initialize, Progress
from avd.version import __version__

R = TypeVar("R")

_CONNECT_SECONDS = 30.0


class Link:
    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.exchange = Exchange()

    def perform(self, call: Call[R], timeout: float | None) -> R:
        """Send a request and wait, until the daemon has been silent for `timeout` seconds."""
        identifier, data = self.exchange.request(call)
        try:
            if timeout != self.socket.gettimeout():
                self.socket.settimeout(timeout)
            # A daemon that hung up may have said why.
            with suppress(BrokenPipeError):
                self.socket.sendall(data)
            while True:
                for reply in self.exchange.receive(self.socket.recv(READ_BYTES)):
                    if isinstance(reply, Response) and reply.id == identifier:
                        return reply.value(call.answer)
                    if isinstance(reply, Progress) and call.on_progress:
                        call.on_progress(reply)
        except TimeoutError:
            raise timed_out(call.method, timeout) from None
        except ConnectionError:
            raise connection_lost() from None

    def shut_down(self) -> None:
        """Stop the daemon, and wait while it finishes its requests."""
        with suppress(AvdError, OSError):
            self.perform(Call(requests.SHUTDOWN.name, None, object), _CONNECT_SECONDS)
            self.socket.settimeout(2 * _CONNECT_SECONDS)
            while self.socket.recv(READ_BYTES):
                pass


def connect(path: Path, start: bool, timeout: float | None) -> tuple[Link, Identity]:
    """With `start`, a missing daemon is started and an older one replaced."""
    patience = min(timeout or _CONNECT_SECONDS, _CONNECT_SECONDS)
    deadline = time.monotonic() + patience
    launches = 0
    while time.monotonic() < deadline:
        if connection := dial(path, patience):
            link = Link(connection)
            try:
                if identity := _greet(link, start, patience):
                    return link, identity
            except BaseException:
                connection.close()
                raise
            connection.close()
        elif not start:
            raise AvdError("not_running", f"No daemon is running at {path}.")
        elif launches == 2:
            break
        else:
            from avd.client.launch import launch, on_demand_idle_seconds

            if launch(path, on_demand_idle_seconds()):
                launches += 1
                continue
        # Another process holds the lock, and is about to listen or to leave.
        time.sleep(0.01)
    raise AvdError("daemon_unavailable", f"The daemon did not start. See {log_path(path)}.")


def _greet(link: Link, replace: bool, timeout: float) -> Identity | None:
    """None if this daemon is on its way out."""
    try:
        directory = pack_path(".")
    except FileNotFoundError:
        directory = None
    try:
        call = Call(requests.INITIALIZE.name, Initialize(directory), Identity)
        identity = link.perform(call, timeout)
    except AvdError as error:
        if error.code in REPEATABLE:
            return None
        raise
    if replace and _age(identity.protocol, identity.version) < _age(PROTOCOL_VERSION, __version__):
        link.shut_down()
        return None
    if replace and identity.protocol != PROTOCOL_VERSION:
        raise AvdError(
            "incompatible_daemon",
            f"The running daemon is avd {identity.version}, too new for avd {__version__}. "
            "Upgrade, or run `avd stop`.",
        )
    return identity


def _age(protocol: int, version: str) -> list[int]:
    return [protocol, *map(int, re.findall(r"\d+", version)[:3])]
