"""Where reports and exports are written."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from avd.errors import AvdError
from avd.folders.names import file_role, folder_role

_DOCUMENT_ROLES = {"known", "unknown", "exclude", "truth", "pairs"}


@contextmanager
def replacing(path: Path, workspace: Path) -> Iterator[BinaryIO]:
    """A file that only its owner can read, and that takes `path`'s place once it is complete."""
    try:
        path = Path(os.path.realpath(path))
        _refuse_losses(path, workspace)
        with tempfile.TemporaryDirectory(prefix=".avd-", dir=path.parent) as folder:
            partial = Path(folder, "partial")
            partial.touch(mode=0o600)
            with partial.open("w+b") as file:
                yield file
            os.replace(partial, path)
    except OSError as error:
        raise AvdError(
            "unwritable", f"Cannot write {path}: {error.strerror}. Choose another place with -o."
        ) from error


def _refuse_losses(path: Path, workspace: Path) -> None:
    root, roles = workspace.resolve(), set()
    if path.is_relative_to(root):
        roles = {file_role(path.name), *map(folder_role, path.parent.relative_to(root).parts)}
    if roles & _DOCUMENT_ROLES:
        reason = "would be read as one of the workspace's own files"
    elif path.exists() and not path.is_file():
        reason = "is not a plain file"
    elif zipfile.is_zipfile(path):
        reason = "is a zip, and may be an earlier bundle that cannot be made again"
    else:
        return
    raise AvdError("unwritable", f"{path} {reason}. Choose another place with -o.")
