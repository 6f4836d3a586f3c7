"""The daemon's log, which rotates and never holds a document's text."""

import logging
import os
import sys
import traceback
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from avd.errors import AvdError

log = logging.getLogger("avd.daemon")

LOG_BYTES = 1 << 20
_OLD_LOGS = 3


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        os.close(os.open(self.baseFilename, os.O_WRONLY | os.O_CREAT, 0o600))
        return super()._open()


def start_logging(file: Path | None, to_stderr: bool) -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler(sys.stderr)] if to_stderr else []
    if file:
        # A home folder that is read-only or full is no reason to give no verdict.
        with suppress(OSError):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            handlers.append(
                _PrivateFile(file, "a", LOG_BYTES, _OLD_LOGS, "utf-8", False, "replace")
            )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=handlers)
    log.setLevel(logging.INFO)


def as_refusal(error: BaseException, work: str) -> AvdError:
    """What to tell the client. A fault of avd's own is logged."""
    trace = error.__traceback__
    # Its frames hold the request's texts and arrays, in a cycle that is seldom collected.
    error.__traceback__ = error.__context__ = error.__cause__ = None
    if isinstance(error, AvdError):
        return error
    # Only the type and the lines of code: an exception's message may quote a document.
    kind = type(error).__name__
    log.error("%s in %s\n%s", kind, work, "".join(traceback.format_tb(trace)))
    return AvdError(
        "internal_error",
        f"avd failed with {kind} in {work}. Please report it, with the log (`avd status`).",
    )
