"""What the daemon keeps: for all clients, and for each."""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from avd.daemon.connection import Connection
from avd.daemon.logs import log
from avd.daemon.pacing import paced
from avd.daemon.publishing import Publisher
from avd.daemon.workers import Workers
from avd.engine.engine import Engine
from avd.errors import AvdError
from avd.options import Options, anchored
from avd.rpc import framing, requests
from avd.rpc.limits import Limits
from avd.rpc.messages import Progress

R = TypeVar("R")

_PATH_CHARACTERS = 16384


@dataclass(eq=False)
class Daemon:
    """`socket` is None on standard input and output. `served_before` counts for past clients."""

    engine: Engine
    limits: Limits
    socket: Path | None
    idle_seconds: float | None
    workers: Workers = field(default_factory=Workers)
    sessions: set["Session"] = field(default_factory=set)
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    started: float = field(default_factory=time.monotonic)
    served_before: int = 0

    def stop(self, reason: str) -> None:
        log.info("Stopping: %s", reason)
        self.stopping.set()

    @property
    def publishers(self) -> list[Publisher]:
        return [each for session in self.sessions for each in session.workspaces.values()]


@dataclass(eq=False)
class Session:
    """One client. `directory` is what it said in `initialize`; `process` is its id, if known."""

    daemon: Daemon
    connection: Connection
    process: int | None
    directory: Path | None = None
    workspaces: dict[Path, Publisher] = field(default_factory=dict)
    share: asyncio.Semaphore = field(default_factory=Workers.new_share)

    async def run(self, job: Callable[[], R]) -> R:
        return await self.daemon.workers.first(self.share, job)

    def close_workspaces(self) -> None:
        while self.workspaces:
            self.workspaces.popitem()[1].close()

    def path(self, text: str) -> Path:
        path = Path(_checked(framing.unpack_path(text)))
        return path if path.is_absolute() else self._base(text) / path

    def folder(self, text: str) -> Path:
        """A workspace's one name, however its path was spelled."""
        return Path(os.path.normpath(self.path(text)))

    def options(self, params: Options) -> Options:
        """The options among a request's parameters, with absolute paths."""
        options = Options(**{name: getattr(params, name) for name in Options.__struct_fields__})
        if len(options.exclude) > self.daemon.limits.documents:
            raise self.daemon.limits.refusal("documents")
        named = [
            _checked(path) for path in (options.model, options.reference, *options.exclude) if path
        ]
        if not named:
            return options
        # With no relative path among them, the client's directory need not be known.
        if (same := anchored(options, Path("/a"))) == anchored(options, Path("/b")):
            return same
        return anchored(options, self._base(", ".join(named)))

    def reporter(self, identifier: int, wanted: bool) -> Callable[[str, int, int], None]:
        """A function that tells the client how far a request has come, if it asked."""

        def report(stage: str, done: int, total: int) -> None:
            progress = Progress(identifier, stage, done, total)
            self.connection.send(framing.notification(requests.PROGRESS, progress))

        return paced(report) if wanted else lambda stage, done, total: None

    def _base(self, relative: str) -> Path:
        if self.directory:
            return self.directory
        if self.daemon.socket is None:
            return Path.cwd()
        with suppress(OSError):
            return Path(f"/proc/{self.process}/cwd").readlink()
        raise AvdError(
            "invalid_params",
            f"{relative} is relative. Make it absolute, or send `directory` in `initialize`.",
        )


def _checked(path: str) -> str:
    if not path or "\0" in path or len(path) > _PATH_CHARACTERS:
        raise AvdError("invalid_params", f"{path[:80]!r} is not a path.")
    return path
