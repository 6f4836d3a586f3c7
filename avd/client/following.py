"""Follow a workspace: watch its files, tell the daemon, and outlive the daemon's deaths."""

import asyncio
import os
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing, suppress
from pathlib import Path

from msgspec import Struct

from avd.arguments import AnyPath
from avd.client.calls import with_options
from avd.client.channel import Channel, in_thread
from avd.client.exchange import REPEATABLE, Notification
from avd.errors import AvdError
from avd.options import Options
from avd.paths import socket_path
from avd.rpc import requests
from avd.rpc.framing import pack_path
from avd.rpc.messages import MOST_PATHS, DidChange
from avd.rpc.notices import NAMES, Notice, Queued, Removed

_KINDS = {name: kind for kind, name in NAMES.items()}
_DEFAULTS = Options()
_PASSING = (*REPEATABLE, "timeout", "daemon_unavailable")
_TIMEOUT_SECONDS = 60
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 0.05, 5.0


class Connected(Struct, frozen=True):
    """A daemon has the workspace open, and is about to answer every problem."""

    pid: int
    version: str


class Disconnected(Struct, frozen=True):
    """There is no daemon for now. What was published stands until the next one corrects it."""

    reason: str


Event = Connected | Disconnected | Notice


async def follow(
    folder: AnyPath, options: Options = _DEFAULTS, *, socket: AnyPath | None = None
) -> AsyncGenerator[Event, None]:
    """Yield what happens to a workspace's problems, until the generator is closed.

    Revisions never fall. After a reconnection every problem is queued and answered again, and
    those that vanished meanwhile are removed. Only a fault that waiting cannot mend raises
    `AvdError`: at the start, a folder, an option or a socket that cannot be used.
    """
    path = Path(socket).absolute() if socket else socket_path()
    follower = _Follower(Path(os.path.abspath(folder)), options)
    pause = _FIRST_RETRY_SECONDS
    try:
        while True:
            began = time.monotonic()
            try:
                async with aclosing(follower.events(path)) as events:
                    async for event in events:
                        yield event
            except AvdError as error:
                if error.code not in _PASSING and not follower.revision:
                    raise
                yield Disconnected(error.message)
            lasted = time.monotonic() - began > 1
            pause = _FIRST_RETRY_SECONDS if lasted else min(1.5 * pause, _LAST_RETRY_SECONDS)
            await asyncio.sleep(pause)
    finally:
        follower.watcher.stop()


class _Follower:
    """What lasts from one daemon to the next."""

    def __init__(self, folder: Path, options: Options) -> None:
        # Not at the top: watchdog would delay the first paint of whoever imports this module.
        from avd.client.watcher import Watcher

        self.revision = 0
        self._name = pack_path(folder)
        self._options = options
        self._ids: set[str] = set()
        self._channel: Channel | None = None
        self._loop = asyncio.get_running_loop()
        self.watcher = Watcher(folder, self._report)
        self.watcher.start()

    async def events(self, socket: Path) -> AsyncGenerator[Event, None]:
        """One daemon's events. It ends by raising the reason."""
        inbox: asyncio.Queue[Notification | AvdError] = asyncio.Queue()
        channel = self._channel = await Channel.open(
            socket, True, _TIMEOUT_SECONDS, inbox.put_nowait
        )
        with closing(channel):
            # A change between the daemon's reading and the start of watching would be lost.
            await in_thread(self.watcher.ready.wait)
            fields = {"workspace": self._name, "revision": self.revision + 1}
            opening = with_options(requests.OPEN, self._options, lambda _: None, **fields)
            self.revision = (await channel.perform(opening, _TIMEOUT_SECONDS)).revision
            yield Connected(channel.identity.pid, channel.identity.version)
            earlier = set(self._ids)
            while not isinstance(item := await inbox.get(), AvdError):
                if item.method not in _KINDS:
                    continue
                notice = item.value(_KINDS[item.method])
                self.revision = notice.revision
                if isinstance(notice, Removed):
                    self._ids.discard(notice.id)
                elif isinstance(notice, Queued):
                    self._ids.update(notice.problems)
                    for gone in sorted(earlier.difference(notice.problems)):
                        self._ids.discard(gone)
                        yield Removed(workspace=notice.workspace, revision=self.revision, id=gone)
                    earlier.clear()
                yield notice
            raise item

    def _report(self, paths: list[str]) -> None:
        """Called on the watcher's thread."""
        packed = tuple(map(pack_path, paths)) if len(paths) <= MOST_PATHS else None
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._tell, DidChange(self._name, packed))

    def _tell(self, change: DidChange) -> None:
        """At once, however far behind the events' reader is.

        A change that finds no open workspace needs no telling, since opening reads everything.
        """
        if self._channel:
            self._channel.notify(requests.DID_CHANGE.name, change)
