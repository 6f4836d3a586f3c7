"""Documents kept by path: a file is checked by stat, then by hash, and only then read again."""

import os
import sys
import time
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.files import read_bytes
from avd.engine.cache import Cache
from avd.engine.items import failure_of, read_source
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


def weigh(outcome: Document | Failure) -> int:
    """About how many bytes it holds."""
    if isinstance(outcome, Failure):
        return _OVERHEAD_BYTES
    copies = 1 if outcome.text.isascii() and not outcome.left_out_words else 2
    return (
        copies * sys.getsizeof(outcome.text) + sys.getsizeof(outcome.normalised) + _OVERHEAD_BYTES
    )


@dataclass(frozen=True, slots=True)
class Reading:
    """What a file held when it had this stamp. `content` hashes its bytes."""

    stamp: Stamp | None
    settled: bool
    content: bytes
    outcome: Document | Failure


class FileCache:
    """Failures are kept too, so that a file which hangs its reader does so only once."""

    def __init__(self, limit_bytes: int) -> None:
        self.readings: Cache[Reading] = Cache(limit_bytes)

    def read(self, path: str, exclusion: Exclusion | None) -> Reading:
        key = path, exclusion and exclusion.digest
        stamp, before = stamp_of(path), self.readings.get(key)
        if before and before.settled and before.stamp == stamp:
            return before
        settled = is_settled(stamp)
        try:
            content = sha256(read_bytes(path)).digest()
        except AvdError as error:
            return Reading(stamp, False, b"", failure_of(error))
        unchanged = before and before.content == content
        outcome = before.outcome if before and unchanged else read_source(path, exclusion)
        if stamp_of(path) != stamp:
            # Written meanwhile: the hash may be of other bytes than the document.
            return Reading(stamp, False, content, outcome)
        return self.readings.put(key, Reading(stamp, settled, content, outcome), weigh(outcome))
