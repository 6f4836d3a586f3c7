"""Freeze results into a zip that needs neither the workspace nor the installed models."""

import re
import shutil
import tempfile
import zipfile
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from avd.documents.document import Document
from avd.documents.editing import Editor
from avd.engine.resources import Case
from avd.engine.workspace import Workspace
from avd.errors import AvdError
from avd.models.store import save_model
from avd.report.contents import Contents
from avd.report.freezing import freeze
from avd.report.gathering import Progress
from avd.report.manifest import (
    FORMAT,
    FROZEN,
    MANIFEST,
    REPORT,
    FrozenProblem,
    FrozenText,
    Manifest,
    current_versions,
)
from avd.report.privacy import REPLY, discreet_warnings
from avd.report.reproducing import reproduce_folder
from avd.results import Result


def write_bundle(
    file: BinaryIO, workspace: Workspace, contents: Contents, page: bytes, progress: Progress
) -> None:
    """Bundle every problem that has a result, and prove that each one reproduces."""
    answered = {item.answer.id: item.answer.result for item in contents.items if item.answer.result}
    if not answered:
        raise AvdError("no_results", "No problem has a result to bundle. `avd batch` says why.")
    with tempfile.TemporaryDirectory(prefix="avd-bundle-") as name:
        root = Path(name)
        (root / REPORT).write_bytes(page)
        problems = []
        for number, (key, result) in enumerate(answered.items(), 1):
            problems.append(_problem(root, f"problems/{number}", key, workspace.case(key), result))
            progress(number, len(answered))
        files = {
            path.relative_to(root).as_posix(): sha256(path.read_bytes()).hexdigest()
            for path in sorted(root.rglob("[!.]*"))
            if path.is_file()
        }
        # The paths would mean nothing to the reader, and what they led to is frozen.
        options = replace(contents.options, model=None, reference=None, exclude=())
        manifest = Manifest(FORMAT, contents.time, current_versions(), options, problems, files)
        (root / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        for check in reproduce_folder(root, manifest):
            if check.differences:
                raise AvdError(
                    "not_reproducible",
                    f"No bundle was written, since {check.id} does not come out the same from it "
                    f"({'; '.join(check.differences)}). If a file was being saved, try again.",
                )
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in (MANIFEST, *files):
                archive.write(root / path, path)


def _problem(root: Path, folder: str, key: str, case: Case, result: Result) -> FrozenProblem:
    (root / folder).mkdir(parents=True)
    model = f"models/{case.model.digest}"
    if not (root / model).exists():
        shutil.copytree(case.model.folder, root / model, copy_function=shutil.copyfile)
    reference = None
    if frozen := freeze(case):
        reference = f"{folder}/reference"
        save_model(root / reference, case.setting.language, {FROZEN: frozen})
    return FrozenProblem(
        id=key,
        unknown=_text(root, f"{folder}/unknown.txt", case.problem.unknown),
        known=tuple(
            _text(root, f"{folder}/known{number:02}.txt", document)
            for number, document in enumerate(case.problem.known, 1)
        ),
        own=tuple(sorted(case.problem.own)),
        model=model,
        reference=reference,
        result=replace(result, warnings=discreet_warnings(result.warnings, case.setting.options)),
    )


def _text(root: Path, path: str, document: Document) -> FrozenText:
    replies = [(part.start, part.end, " ") for part in document.left_out if part.reason == REPLY]
    (root / path).write_bytes(Editor().splice(document.text, replies).encode())
    # The passages and not the files that they came from, which may be anybody's writing.
    excluded = tuple(
        re.sub(r"\n\s*\n", "\n", document.text[part.start : part.end])
        for part in document.left_out
        if part.reason == "excluded text"
    )
    return FrozenText(Path(document.name).name, path, document.digest, document.is_mail, excluded)
