"""What can be known of a file's content without reading it."""

import os
import stat
from typing import NamedTuple

from avd.errors import AvdError
from avd.folders.listing import entries
from avd.folders.names import is_ignored


class Stamp(NamedTuple):
    """A folder's size and times are left at 0, since its files speak for themselves."""

    device: int
    inode: int
    size: int = 0
    modified: int = 0
    changed: int = 0
    is_folder: bool = False


def stamp(path: str) -> Stamp | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    if stat.S_ISDIR(found.st_mode):
        return Stamp(found.st_dev, found.st_ino, is_folder=True)
    return Stamp(found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def survey(root: str) -> dict[str, Stamp]:
    """The stamp of everything below a folder that is not ignored. Each folder is entered once."""
    stamps: dict[str, Stamp] = {}
    pending, entered = [root], {stamp(root)}
    while pending:
        try:
            listed = entries(pending.pop())
        except AvdError:
            continue
        for entry in listed:
            if (found := stamp(entry.path)) and not is_ignored(entry.name, found.is_folder):
                stamps[entry.path] = found
                if found.is_folder and found not in entered:
                    entered.add(found)
                    pending.append(entry.path)
    return stamps
