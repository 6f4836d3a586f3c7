"""Run readers in processes apart, so that a crash, a hang or a bomb costs one file.

A process serves one file at a time and is kept for the next. PDFium is not thread-safe, so this
is also what lets several threads read at once.
"""

import atexit
import os
import pickle
import signal
import socket
import sys
from contextlib import suppress

from avd.documents.limits import READER_SECONDS
from avd.documents.readers import Extract
from avd.errors import AvdError

_START = "import sys; sys.path[:] = sys.argv[1:]; from avd.documents.worker import serve; serve()"
_REMEDY = "Open it, and save it again or as plain text."


class _Worker:
    def __init__(self) -> None:
        self.socket, theirs = socket.socketpair()
        with theirs:
            # In a group of its own, Ctrl-C does not reach it. It ends when its socket closes.
            self._pid = os.posix_spawn(
                sys.executable,
                [sys.executable, "-c", _START, *sys.path],
                {**os.environ, "OPENBLAS_NUM_THREADS": "1"},
                file_actions=[
                    (os.POSIX_SPAWN_DUP2, theirs.fileno(), 0),
                    (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                    (os.POSIX_SPAWN_DUP2, 1, 2),
                ],
                setpgroup=0,
            )

    def ask(self, module: str, data: bytes, seconds: float) -> Extract | AvdError:
        try:
            self.socket.settimeout(seconds)
            self.socket.sendall(pickle.dumps((module, data, seconds)))
            with self.socket.makefile("rb") as stream:
                answer: Extract | AvdError = pickle.load(stream)
        except BaseException:
            self.stop()
            raise
        return answer

    def stop(self) -> None:
        self.socket.close()
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)


# Taking from a list and adding to it are atomic, so threads need no lock.
_idle: list[_Worker] = []


def read_apart(module: str, data: bytes, seconds: float = READER_SECONDS) -> Extract:
    """Call a module's `read(data)`. Raises AvdError however that fails."""
    while True:
        try:
            worker, fresh = _idle.pop(), False
        except IndexError:
            worker, fresh = _Worker(), True
        try:
            answer = worker.ask(module, data, seconds)
        except TimeoutError:
            message = f"reading it took longer than the limit of {seconds:g} seconds. {_REMEDY}"
            raise AvdError("reader_failed", message) from None
        except (OSError, EOFError, pickle.UnpicklingError):
            # One that was kept may have retired meanwhile, which is no fault of this file.
            if fresh:
                raise AvdError("reader_failed", f"its reader crashed. {_REMEDY}") from None
            continue
        _idle.append(worker)
        if isinstance(answer, AvdError):
            raise answer
        return answer


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def _disown_idle() -> None:
    while _idle:
        _idle.pop().socket.close()


os.register_at_fork(after_in_child=_disown_idle)
