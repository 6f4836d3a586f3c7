"""Where reports and bundles go."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import count
from pathlib import Path

import platformdirs

from avd.errors import AvdError
from avd.paths import data_folder


def default_folder(workspace: Path) -> Path:
    """The current directory, unless that lies in the workspace, where nothing is written."""
    for folder in (Path.cwd(), platformdirs.user_documents_path()):
        if not folder.resolve().is_relative_to(workspace):
            return folder
    return data_folder() / "reports"


@contextmanager
def new_file(workspace: Path, chosen: Path | None, name: str, suffix: str) -> Iterator[Path]:
    """A file of its own, so that no report replaces another. It goes if writing fails."""
    stem = "-".join(["avd", *re.findall(r"\w+", name[-60:]), date.today().isoformat()])
    try:
        folder = chosen or default_folder(workspace)
        folder.mkdir(parents=True, exist_ok=True)
        names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
        path = next(folder / name for name in names if _claim(folder / name))
    except OSError as error:
        reason = f"Cannot write a file ({error}). Start avtui with --reports FOLDER."
        raise AvdError("cannot_write", reason) from error
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _claim(path: Path) -> bool:
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        return False
    return True
