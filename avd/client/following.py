"""Follow a workspace: watch its files, tell the daemon, and outlive the daemon's deaths."""

import asyncio
import os
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from avd.client.calls import AnyPath, with_options
from avd.client.channel import Channel, in_thread
from avd.client.exchange import REPEATABLE, Call, Notification
from avd.errors import AvdError
from avd.options import Options
from avd.paths import socket_path
from avd.rpc import requests
from avd.rpc.framing import pack_path
from avd.rpc.messages import MOST_PATHS, DidChange, Revision
from avd.rpc.notices import NAMES, Notice, Queued, Removed

_KINDS = {name: kind for kind, name in NAMES.items()}
_DEFAULTS = Options()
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

_Inbox = asyncio.Queue[Notification | AvdError | list[str]]


async def follow(
    folder: AnyPath, options: Options = _DEFAULTS, *, socket: AnyPath | None = None
) -> AsyncGenerator[Event, None]:
    """Yield what happens to a workspace's problems, until the generator is closed.

    Revisions never fall. After a reconnection every problem is queued and answered again, and
    those that vanished meanwhile are removed. Only a fault that waiting cannot mend raises
    `AvdError`: at the start, a folder, an option or a socket that cannot be used.
    """
    follower = _Follower(Path(os.path.abspath(folder)), options)
    path = Path(socket).absolute() if socket else socket_path()
    loop = asyncio.get_running_loop()

    def report(paths: list[str]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(lambda: follower.inbox.put_nowait(paths))

    from avd.client.watcher import Watcher

    watcher = Watcher(follower.folder, report)
    watcher.start()
    pause = _FIRST_RETRY_SECONDS
    try:
        while True:
            began = time.monotonic()
            # Changes so far need no telling, since opening reads the whole folder.
            inbox = follower.inbox = _Inbox()
            channel = None
            try:
                channel = await Channel.open(path, True, _TIMEOUT_SECONDS, inbox.put_nowait)
                # A change between the daemon's reading and the start of watching would be lost.
                await in_thread(watcher.ready.wait)
                async for event in follower.events(channel):
                    yield event
            except AvdError as error:
                passing = error.code in (*REPEATABLE, "timeout", "daemon_unavailable")
                if not passing and not follower.revision:
                    raise
                yield Disconnected(error.message)
            finally:
                if channel:
                    channel.close()
            lasted = time.monotonic() - began > 1
            pause = _FIRST_RETRY_SECONDS if lasted else min(1.5 * pause, _LAST_RETRY_SECONDS)
            await asyncio.sleep(pause)
    finally:
        watcher.stop()


class _Follower:
    """What lasts from one daemon to the next."""

    def __init__(self, folder: Path, options: Options) -> None:
        self.folder = folder
        self.inbox = _Inbox()
        self.revision = 0
        self._options = options
        self._ids: set[str] = set()

    async def events(self, channel: Channel) -> AsyncIterator[Event]:
        name = pack_path(self.folder)
        opening = with_options(
            requests.OPEN, self._options, lambda _: None, workspace=name, revision=self.revision + 1
        )
        self.revision = (await channel.perform(opening, _TIMEOUT_SECONDS)).revision
        yield Connected(channel.identity.pid, channel.identity.version)
        earlier: set[str] | None = set(self._ids)
        while True:
            item = await self.inbox.get()
            if isinstance(item, AvdError):
                raise item
            if not isinstance(item, Notification):
                paths = tuple(map(pack_path, item)) if len(item) < MOST_PATHS else None
                change = Call(requests.DID_CHANGE.name, DidChange(name, paths), Revision)
                await channel.perform(change, _TIMEOUT_SECONDS)
            elif item.method in _KINDS:
                notice = item.value(_KINDS[item.method])
                self.revision = notice.revision
                if isinstance(notice, Removed):
                    self._ids.discard(notice.id)
                elif isinstance(notice, Queued):
                    self._ids.update(notice.problems)
                    for gone in sorted((earlier or set()) - notice.problems.keys()):
                        self._ids.discard(gone)
                        yield Removed(workspace=notice.workspace, revision=self.revision, id=gone)
                    earlier = None
                yield notice
