"""Compute a bundle's results again, from the bundle alone."""

import math
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from operator import attrgetter
from pathlib import Path

import msgspec

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.engine.scoring import Scorer
from avd.errors import AvdError
from avd.methods.interface import Problem
from avd.models.store import Model
from avd.report.freezing import thaw
from avd.report.manifest import FORMAT, FROZEN, MANIFEST, Format, FrozenText, Manifest
from avd.results import Result

TOLERANCE = 1e-5
MOST_UNPACKED_BYTES = 8 * 2**30
_COMPARED = (
    "verdict",
    "probability",
    "log10_lr",
    "posterior",
    "model",
    "words.unknown",
    "words.known",
)


class Check(msgspec.Struct, frozen=True):
    """One problem's result then and now. It is reproduced if there are no `differences`."""

    id: str
    recorded: Result
    recomputed: Result
    differences: tuple[str, ...]


def reproduce(bundle: Path) -> tuple[Manifest, list[Check]]:
    """Raises `AvdError` for a bundle that is missing, newer, damaged or altered."""
    with tempfile.TemporaryDirectory(prefix="avd-bundle-") as folder:
        try:
            manifest = _unpack(bundle, Path(folder))
        except OSError as error:
            raise AvdError(
                "unreadable", f"Cannot read the bundle {bundle}: {error.strerror}. Check the path."
            ) from error
        except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, ValueError) as error:
            raise AvdError(
                "damaged_bundle",
                f"{bundle} is not a whole bundle ({error.args[0]}). "
                "Give the zip as `avd report --bundle` wrote it.",
            ) from error
        return manifest, list(reproduce_folder(Path(folder), manifest))


def reproduce_folder(root: Path, manifest: Manifest) -> Iterator[Check]:
    options = manifest.options
    load = cache(Model)
    for frozen in manifest.problems:
        recorded = frozen.result
        model = load(root / frozen.model)
        reference = Model(root / frozen.reference).parameters(FROZEN) if frozen.reference else None
        verifier = thaw(model.parameters(options.method), reference, options)
        texts = (frozen.unknown, *frozen.known)
        unknown, *known = documents = [_document(root, text) for text in texts]
        # The name is as recorded, and the hash as found.
        label = f"{recorded.model.rpartition('@')[0]}@{model.digest}"
        scorer = Scorer(verifier, options, recorded.language, label, recorded.reference)
        problem = Problem(tuple(known), unknown, frozenset(frozen.own))
        [result] = scorer.verify([problem], options.prior)
        differences = [
            f"{text.name} is now read as another text"
            for text, document in zip(texts, documents, strict=True)
            if document.digest != text.digest
        ]
        yield Check(frozen.id, recorded, result, (*differences, *_differences(recorded, result)))


def _unpack(bundle: Path, root: Path) -> Manifest:
    with zipfile.ZipFile(bundle) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MOST_UNPACKED_BYTES // 2**30} GiB")
        content = archive.read(MANIFEST)
        if (found := msgspec.json.decode(content, type=Format).format) != FORMAT:
            raise AvdError(
                "bundle_format",
                f"The bundle {bundle} is in format {found}, and this avd reads format {FORMAT}. "
                f"Install the version of avd that its {MANIFEST} names.",
            )
        manifest = msgspec.json.decode(content, type=Manifest)
        unpacked = set()
        for name, digest in manifest.files.items():
            path = Path(archive.extract(name, root))
            if sha256(path.read_bytes()).hexdigest() != digest:
                raise ValueError(f"{name} has changed since it was frozen")
            unpacked |= {path, path.parent}
    if not manifest.problems:
        raise ValueError("it lists no problem")
    for problem in manifest.problems:
        texts = (problem.unknown, *problem.known)
        for name in filter(None, (problem.model, problem.reference, *(t.path for t in texts))):
            if root / name not in unpacked:
                raise ValueError(f"it lacks {name}")
    return manifest


def _document(root: Path, text: FrozenText) -> Document:
    exclusion = Exclusion(text.excluded) if text.excluded else None
    content = (root / text.path).read_bytes().decode(errors="replace")
    return Document(text.name, content, exclusion, text.is_mail)


def _differences(recorded: Result, now: Result) -> Iterator[str]:
    for name in _COMPARED:
        before, after = map(attrgetter(name), (recorded, now))
        figures = isinstance(before, float) and isinstance(after, float)
        if not (math.isclose(before, after, abs_tol=TOLERANCE) if figures else before == after):
            yield f"{name} was {before} and is now {after}"
