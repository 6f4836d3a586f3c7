"""List folders in name order, without ignored files and without going round links."""

import os
from operator import attrgetter

from avd.documents.naming import encodable
from avd.errors import AvdError
from avd.folders.names import is_ignored

_NAME = attrgetter("name")


def entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return sorted(found, key=_NAME)
    except FileNotFoundError:
        code, cause = "missing_folder", "there is no such folder. Check the path"
    except NotADirectoryError:
        code, cause = "missing_folder", "this is a file. Give the folder that holds the documents"
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        code, cause = "unreadable_folder", f"it cannot be listed ({reason}). Check its permissions"
    raise AvdError(code, f"{encodable(folder)}: {cause}.")


def is_folder(entry: os.DirEntry[str]) -> bool:
    """A link that leads nowhere counts as a file, so that reading it reports the fault."""
    try:
        return entry.is_dir()
    except OSError:
        return False


def contains(folder: str, path: str) -> bool:
    """Whether `path` is `folder` or lies below it. Both are absolute and normalised."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def files_below(folder: str) -> list[str]:
    """Every file in a folder and its subfolders, each folder's own files first."""
    files: list[str] = []
    pending, followed = [folder], set()
    while pending:
        current = pending.pop()
        found = [each for each in entries(current) if not is_ignored(each.name, is_folder(each))]
        # A browser saves a page's pictures and scripts in a folder beside it.
        assets = {
            f"{stem}_files"
            for stem, _, suffix in (entry.name.rpartition(".") for entry in found)
            if suffix.lower() in ("html", "htm")
        }
        subfolders = []
        for entry in found:
            if not is_folder(entry):
                files.append(entry.path)
            elif entry.is_symlink():
                target = os.path.realpath(entry.path)
                top = os.path.realpath(folder)
                if not (target in followed or contains(target, top) or contains(top, target)):
                    followed.add(target)
                    subfolders.append(entry.path)
            elif entry.name not in assets:
                subfolders.append(entry.path)
        pending += reversed(subfolders)
    return files
