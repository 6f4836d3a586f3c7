"""An answers file that takes its name only when it is complete, and can be resumed until then."""

import fcntl
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import msgspec

from avd.batch.formats import Format
from avd.errors import AvdError
from avd.results import Answer

_CHECKPOINT_FORMAT = 1
_CHECKPOINT_SECONDS = 1.0


class Checkpoint(msgspec.Struct):
    """The partial file's first `size` bytes answer the batch's first `chunks` chunks."""

    format: int = _CHECKPOINT_FORMAT
    fingerprint: str = ""
    chunks: int = 0
    size: int = 0
    counts: dict[str, int] = {}


class Output:
    """Writes `PATH.partial` with a checkpoint beside it; `finish` renames it to `PATH`."""

    def __init__(self, path: Path, form: Format) -> None:
        self.checkpoint = Checkpoint()
        self.partial = path.with_name(f"{path.name}.partial")
        self._path = path
        self._record = path.with_name(f"{path.name}.checkpoint.partial")
        self._form = form
        self._saved = 0.0
        self._finished = False

    def __enter__(self) -> Self:
        with self._writing():
            self._file = self.partial.open("ab", buffering=0)
        try:
            # Held by this process alone: a forked worker would keep an flock alive.
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            self._file.close()
            message = f"Another batch is writing {self._path}. Wait for it, or choose another name."
            raise AvdError("busy", message) from None
        return self

    def __exit__(self, *exception: object) -> None:
        with self._file:
            if self._finished:
                return
            if self.checkpoint.chunks:
                self._save()
            elif not os.fstat(self._file.fileno()).st_size:
                self.partial.unlink(missing_ok=True)

    def begin(self, fingerprint: str, resume: bool) -> None:
        """Start afresh, or where an interrupted run of the very same batch stopped."""
        earlier = self._earlier(fingerprint) if resume else None
        with self._writing():
            if earlier is None:
                self._record.unlink(missing_ok=True)
            self.checkpoint = earlier or Checkpoint(fingerprint=fingerprint)
            self._file.truncate(self.checkpoint.size)

    def write(self, answers: Sequence[Answer], counts: dict[str, int]) -> None:
        """Add the next chunk. `counts` is the caller's tally so far, kept for a resumed run."""
        before = self.checkpoint
        header = "" if before.size else self._form.header
        data = (header + "".join(map(self._form.line, answers))).encode()
        with self._writing():
            rest = memoryview(data)
            while rest:
                rest = rest[self._file.write(rest) :]
        # One assignment, so that Ctrl-C finds the checkpoint whole.
        self.checkpoint = msgspec.structs.replace(
            before, chunks=before.chunks + 1, size=before.size + len(data), counts=dict(counts)
        )
        if time.monotonic() - self._saved > _CHECKPOINT_SECONDS:
            self._save()

    def finish(self) -> None:
        with self._writing():
            os.fsync(self._file.fileno())
            self.partial.replace(self._path)
            self._finished = True
            self._record.unlink(missing_ok=True)

    def _save(self) -> None:
        with self._writing():
            os.fsync(self._file.fileno())
            draft = self._record.with_suffix(".tmp")
            draft.write_bytes(msgspec.json.encode(self.checkpoint))
            draft.replace(self._record)
        self._saved = time.monotonic()

    def _earlier(self, fingerprint: str) -> Checkpoint | None:
        size = os.fstat(self._file.fileno()).st_size
        if not size or not self._record.exists():
            return None
        try:
            earlier = msgspec.json.decode(self._record.read_bytes(), type=Checkpoint)
        except (OSError, msgspec.DecodeError):
            earlier = None
        if earlier is None or earlier.format != _CHECKPOINT_FORMAT or earlier.size > size:
            cause = "it or its checkpoint is damaged"
        elif earlier.fingerprint != fingerprint:
            cause = "the documents, the options or the model have changed since it was written"
        else:
            return earlier
        message = f"{self.partial} cannot be resumed: {cause}. Leave out --resume to start again."
        raise AvdError("cannot_resume", message)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"Cannot write {self._path}: {error.strerror}. Check its folder and the disk."
            raise AvdError("unwritable", message) from error
