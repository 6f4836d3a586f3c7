"""Documents kept by path: a file is checked by stat, then by hash, and only then read again."""

import os
import sys
import time
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import NamedTuple

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.files import read_bytes
from avd.documents.reading import read_document
from avd.engine.cache import Cache
from avd.errors import AvdError
from avd.results import Failure

# Some file systems keep times in steps of two seconds: a later write may leave the same stamp.
_SETTLED_NANOSECONDS = 2_100_000_000
_OVERHEAD_BYTES = 1000


class Stamp(NamedTuple):
    inode: int
    size: int
    modified: int
    changed: int


def stamp_of(path: str | os.PathLike[str]) -> Stamp | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def is_settled(stamp: Stamp | None) -> bool:
    """Whether any write from now on is sure to change the stamp."""
    return stamp is not None and abs(time.time_ns() - stamp.changed) > _SETTLED_NANOSECONDS


def weigh(document: Document) -> int:
    """About how many bytes it holds."""
    copies = 1 if document.text.isascii() and not document.left_out_words else 2
    return copies * sys.getsizeof(document.text) + sys.getsizeof(document.normalised) + 500


@dataclass(frozen=True, slots=True)
class Reading:
    """What a file held when it had this stamp. `content` hashes its bytes."""

    stamp: Stamp | None
    settled: bool
    content: bytes
    outcome: Document | Failure

    @property
    def document(self) -> Document:
        if isinstance(self.outcome, Failure):
            raise AvdError(self.outcome.code, self.outcome.message)
        return self.outcome


class FileCache:
    """Failures are kept too, so that a file which hangs its reader does so only once."""

    def __init__(self, limit_bytes: int) -> None:
        self.readings: Cache[Reading] = Cache(limit_bytes)

    def read(self, path: str, exclusion: Exclusion | None) -> Reading:
        key = path, exclusion and exclusion.digest
        stamp, before = stamp_of(path), self.readings.get(key)
        if before and before.settled and before.stamp == stamp:
            return before
        settled, content = is_settled(stamp), b""
        try:
            content = sha256(read_bytes(path)).digest()
            if before and before.content == content:
                reading = replace(before, stamp=stamp, settled=settled)
            else:
                reading = Reading(stamp, settled, content, read_document(path, exclusion))
        except AvdError as error:
            reading = Reading(stamp, settled, content, Failure(error.code, error.message))
        if not content or stamp_of(path) != stamp:
            # It could not be opened, or was written meanwhile: the hash may be of other bytes.
            return replace(reading, settled=False)
        weight = weigh(reading.outcome) if isinstance(reading.outcome, Document) else 0
        return self.readings.put(key, reading, weight + _OVERHEAD_BYTES)
