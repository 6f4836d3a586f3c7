"""Where reports and exports are written."""

import os
import tempfile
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
    _refuse_documents(path, workspace)
    try:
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


def _refuse_documents(path: Path, workspace: Path) -> None:
    """It would replace someone's work, or be read as theirs."""
    place, root = path.parent.resolve(), workspace.resolve()
    if place.is_relative_to(root):
        roles = {file_role(path.name), *map(folder_role, place.relative_to(root).parts)}
        if roles & _DOCUMENT_ROLES:
            raise AvdError(
                "unwritable",
                f"{path} would be read as one of the workspace's own files. "
                "Choose a place outside the workspace with -o.",
            )
