"""The work of `avd watch`: from a workspace's events to lines."""

import asyncio
import fcntl
import os
import signal
import stat
import sys
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from avd.cli.progress import say
from avd.client.channel import in_thread
from avd.client.following import Connected, Disconnected, Event, follow
from avd.errors import AvdError
from avd.folders.layout import some
from avd.options import Options
from avd.results import Answer
from avd.rpc.notices import Layout, Removed


def watch(folder: Path, options: Options) -> None:
    """Return on Ctrl-C, on SIGTERM, or as soon as nobody reads the output any more."""
    output = sys.stdout.fileno()

    async def main() -> None:
        loop = asyncio.get_running_loop()
        task = asyncio.create_task(_print_lines(folder, options, output))
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, task.cancel)
        only_writes = fcntl.fcntl(output, fcntl.F_GETFL) & os.O_ACCMODE == os.O_WRONLY
        if only_writes and stat.S_ISFIFO(os.fstat(output).st_mode):
            # The writing end of a pipe turns "readable" when its reader has gone.
            loop.add_reader(output, lambda: loop.remove_reader(output) and task.cancel())
        with suppress(asyncio.CancelledError, BrokenPipeError):
            await task

    asyncio.run(main())


async def _print_lines(folder: Path, options: Options, output: int) -> None:
    printed: dict[str, dict[str, Any]] = {}
    notes = _Notes()
    async with aclosing(follow(folder, options)) as events:
        async for event in events:
            if not isinstance(event, Answer | Removed):
                notes.tell(event)
            elif not _is_repeat(fields := _fields(event), printed.get(event.id, {})):
                printed[event.id] = fields
                line = msgspec.json.encode({"id": event.id} | fields) + b"\n"
                # On a thread, so that Ctrl-C works while a slow reader holds the pipe up.
                await in_thread(partial(_write, output, line))


def _fields(event: Answer | Removed) -> dict[str, Any]:
    if isinstance(event, Removed):
        return {"removed": True}
    fields: dict[str, Any] = msgspec.to_builtins(event.result or {"error": event.error})
    return fields


def _is_repeat(fields: dict[str, Any], before: dict[str, Any]) -> bool:
    """A figure's last digits depend on which problems were scored together."""
    return fields.keys() == before.keys() and all(
        abs(value - before[name]) < 1e-5 if isinstance(value, float) else value == before[name]
        for name, value in fields.items()
    )


def _write(output: int, line: bytes) -> None:
    try:
        while line:
            line = line[os.write(output, line) :]
    except BrokenPipeError:
        raise
    except OSError as error:
        raise AvdError("unwritable", f"Cannot write the results: {error.strerror}.") from error


class _Notes:
    """Says on stderr what is no result, each thing once."""

    def __init__(self) -> None:
        self._connected = True
        self._error: str | None = None
        self._unplaced: set[str] = set()

    def tell(self, event: Event) -> None:
        if isinstance(event, Disconnected) and self._connected:
            self._connected = False
            say(f"{event.reason} Trying again.")
        elif isinstance(event, Connected) and not self._connected:
            self._connected = True
            say("Connected to the daemon.")
        elif isinstance(event, Layout):
            error = event.error.message if event.error else None
            if error and error != self._error:
                say(error)
            elif fresh := sorted(set(event.unplaced) - self._unplaced):
                say(f"These files fit no layout: {some(fresh)}")
            self._error, self._unplaced = error, set(event.unplaced)
