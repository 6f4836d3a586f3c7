"""A progress bar on stderr, for people at a terminal."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from avd.sentences import printable

_CLEAR = "\r\x1b[K"
_CELLS = 24
_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield `advance(done, total)`. Nothing is drawn unless stderr is a terminal."""
    shown = sys.stderr.isatty()
    started = drawn = time.monotonic()

    def advance(done: int, total: int) -> None:
        nonlocal drawn
        now = time.monotonic()
        if shown and now - drawn >= _REDRAW_SECONDS:
            drawn = now
            line = _bar(label, done, total, now - started)
            click.echo(_CLEAR + line[: shutil.get_terminal_size().columns - 1], nl=False, err=True)

    try:
        yield advance
    finally:
        if shown:
            click.echo(_CLEAR, nl=False, err=True)


def say(message: str) -> None:
    """Print a message on stderr, on a line of its own even while a bar is drawn."""
    click.echo((_CLEAR if sys.stderr.isatty() else "") + printable(message, keep="\n"), err=True)


def _bar(label: str, done: int, total: int, seconds: float) -> str:
    share = min(1.0, done / total) if total else 0.0
    filled = round(share * _CELLS)
    line = f"{label} [{'#' * filled}{'-' * (_CELLS - filled)}] {share:4.0%}"
    if share and seconds > 2:
        minutes, rest = divmod(round(seconds / share - seconds), 60)
        line += f"  {minutes}:{rest:02} left"
    return line
