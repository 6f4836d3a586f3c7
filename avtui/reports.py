"""Reports and bundles, written by `avd report` in a process of its own."""

import asyncio
import re
import sys
from datetime import date
from itertools import count
from pathlib import Path

import msgspec
import platformdirs

from avd.errors import AvdError
from avd.options import Options


def default_folder(workspace: Path | None) -> Path:
    """The current directory, unless that lies in the workspace, where nothing is written."""
    for folder in (Path.cwd(), platformdirs.user_documents_path()):
        if not (workspace and folder.resolve().is_relative_to(workspace)):
            return folder
    return platformdirs.user_data_path("avd") / "reports"


async def write_report(
    workspace: Path, problem: str | None, bundle: bool, options: Options, store: Path, folder: Path
) -> Path:
    """Write a new file in `folder`. An earlier report is never replaced."""
    try:
        path = _claim(folder, problem or workspace.name, ".zip" if bundle else ".html")
    except OSError as error:
        reason = f"Cannot write in {folder} ({error.strerror}). Choose a folder with --reports."
        raise AvdError("report_failed", reason) from error
    arguments = [str(workspace), f"--store={store}", f"--output={path}", *_flags(options)]
    arguments += [f"--problem={problem}"] * bool(problem) + ["--bundle"] * bundle
    process = await asyncio.create_subprocess_exec(
        # -P: the current directory may hold anybody's files, which must not be imported.
        *(sys.executable, "-P", "-m", "avd", "report", *arguments),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        _, said = await process.communicate()
    finally:
        if process.returncode is None:
            process.terminate()
        if process.returncode != 0:
            path.unlink(missing_ok=True)
    if process.returncode:
        raise AvdError(
            "report_failed", said.decode(errors="replace").rpartition("Error: ")[2].strip()
        )
    return path


def _claim(folder: Path, name: str, suffix: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    stem = "-".join(["avd", *re.findall(r"\w+", name[-60:]), date.today().isoformat()])
    numbers = count(2)
    path = folder / f"{stem}{suffix}"
    while True:
        try:
            path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            path = folder / f"{stem}-{next(numbers)}{suffix}"
        else:
            return path


def _flags(options: Options) -> list[str]:
    values = msgspec.to_builtins(options)
    if settings := values.get("spatium"):
        values["spatium"] = ",".join(f"{name}={value}" for name, value in settings.items())
    flags = [f"--exclude={path}" for path in values.pop("exclude", ())]
    return flags + [f"--{name}={value}" for name, value in values.items()]
