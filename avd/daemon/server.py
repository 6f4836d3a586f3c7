"""The daemon's life: accept clients, notice when to stop, and stop in good order."""

import asyncio
import gc
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from functools import partial

from avd.daemon.connection import Connection
from avd.daemon.handlers import dispatch
from avd.daemon.logs import log
from avd.daemon.state import Daemon, Session
from avd.engine.engine import Engine
from avd.rpc.claim import Claim
from avd.rpc.endpoint import peer
from avd.rpc.limits import Limits
from avd.version import __version__

_HOUSEKEEPING_SECONDS = 1.0
# Long enough to read what clients sent before the signal came.
_GRACE_SECONDS = 0.05
_FINISHING_SECONDS = 60.0


def run(source: Claim | socket.socket, limits: Limits, idle_seconds: float | None) -> None:
    """Serve a claimed socket, or the one client at the other end of a connected socket."""
    # A thread that wants to run waits this long for each turn. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread, so it should not walk the libraries' objects too.
    gc.freeze()

    async def main() -> None:
        path = source.path if isinstance(source, Claim) else None
        daemon = Daemon(Engine(cache_bytes=limits.cache_bytes), limits, path, idle_seconds)
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, daemon.stop, number.name)
        server = Server(daemon)
        await (server.listen(source) if isinstance(source, Claim) else server.attend(source))

    asyncio.run(main())


class Server:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._last_client = time.monotonic()
        self._clients: set[asyncio.Task[None]] = set()

    async def listen(self, claimed: Claim) -> None:
        log.info("avd %s, process %d, listens at %s", __version__, os.getpid(), claimed.path)
        try:
            listener = await asyncio.start_unix_server(
                self._welcome, sock=claimed.listener, backlog=socket.SOMAXCONN
            )
            await self._keep_house(claimed)
            listener.close()
        finally:
            # At once, so that a successor can start while the last requests are finished.
            claimed.release()
        await self._finish()
        log.info("Stopped")

    async def attend(self, client: socket.socket) -> None:
        task = self._start(*await asyncio.open_unix_connection(sock=client))
        task.add_done_callback(lambda _: self._daemon.stopping.set())
        await self._daemon.stopping.wait()
        await self._finish()

    async def _keep_house(self, claimed: Claim) -> None:
        daemon = self._daemon
        while not daemon.stopping.is_set():
            idle = 0 if self._clients else time.monotonic() - self._last_client
            if daemon.idle_seconds and idle > daemon.idle_seconds:
                daemon.stop("idle")
            elif not claimed.is_reachable():
                daemon.stop("the socket's file was removed")
            with suppress(TimeoutError):
                async with asyncio.timeout(_HOUSEKEEPING_SECONDS):
                    await daemon.stopping.wait()

    async def _finish(self) -> None:
        await asyncio.sleep(_GRACE_SECONDS)
        with suppress(TimeoutError):
            async with asyncio.timeout(_FINISHING_SECONDS):
                connections = [session.connection for session in self._daemon.sessions]
                await asyncio.gather(*(connection.finish() for connection in connections))
                for session in self._daemon.sessions:
                    session.close_workspaces()
                await asyncio.gather(*(connection.close() for connection in connections))

    def _welcome(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._start(reader, writer)

    def _start(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> asyncio.Task[None]:
        task = asyncio.create_task(self._serve(reader, writer))
        self._clients.add(task)
        task.add_done_callback(self._clients.discard)
        return task

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        daemon = self._daemon
        connection = Connection(reader, writer, daemon.limits)
        if len(daemon.sessions) >= daemon.limits.connections:
            await connection.turn_away(daemon.limits.refusal("connections"))
        else:
            credentials = peer(writer.get_extra_info("socket"))
            session = Session(daemon, connection, credentials[0] if credentials else None)
            daemon.sessions.add(session)
            try:
                await connection.serve(partial(dispatch, session))
            finally:
                session.close_workspaces()
                daemon.sessions.discard(session)
                daemon.served_before += connection.served
        self._last_client = time.monotonic()
        await connection.close()
