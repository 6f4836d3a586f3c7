"""A program in a real pseudo-terminal: what it prints, and when."""

import os
import pty
import re
import select
import subprocess
import termios
import time
from contextlib import suppress
from typing import Self

COLUMNS, LINES = 160, 44

_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>=$]*[A-Za-z]")
_PATIENCE_SECONDS = 120


class Terminal:
    def __init__(self, *command: object) -> None:
        self._terminal, inside = pty.openpty()
        termios.tcsetwinsize(inside, (LINES, COLUMNS))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        # Installed code has its bytecode, as Textual has: ours is not to be compiled each time.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self._printed = b""
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=inside, stdout=inside, stderr=inside, env=environment
        )
        os.close(inside)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._terminal)

    def press(self, keys: str) -> None:
        os.write(self._terminal, keys.encode())

    def wait_for(self, pattern: str) -> float:
        """The time at which `pattern` was printed, since the last `rest`."""
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        while not re.search(pattern.encode(), _ESCAPES.sub(b"", self._printed)):
            self._printed = self._printed[-20_000:]
            if not self._read(deadline):
                raise SystemExit(f"{pattern!r} never showed in {self.process.args}.")
        return time.perf_counter()

    def rest(self, seconds: float) -> None:
        """Keep reading, as a terminal would, and forget what was printed."""
        deadline = time.perf_counter() + seconds
        while self._read(deadline):
            self._printed = b""
        self._printed = b""

    def exit_code(self) -> int:
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        with suppress(OSError):  # How Linux says that the other end has closed.
            while self.process.poll() is None and time.perf_counter() < deadline:
                self.rest(0.05)
        return self.process.wait(_PATIENCE_SECONDS)

    def _read(self, deadline: float) -> bool:
        left = deadline - time.perf_counter()
        if left <= 0 or not select.select([self._terminal], [], [], left)[0]:
            return False
        self._printed += os.read(self._terminal, 1 << 16)
        return True
