"""The table of contents of a bundle. Every path in it starts at the zip's root."""

import platform
from datetime import datetime
from importlib.metadata import version
from typing import Annotated
from unicodedata import unidata_version

from msgspec import Meta, Struct

from avd.options import Options
from avd.results import Result
from avd.version import __version__

FORMAT = 1
MANIFEST = "manifest.json"
REPORT = "report.html"
FROZEN = "frozen"


class Format(Struct):
    """All that a reader may assume of a manifest before it knows the format."""

    format: int


class FrozenText(Struct):
    """`path` holds the text as read, less quoted replies. `excluded` is what --exclude found."""

    name: str
    path: str
    digest: str
    is_mail: bool
    excluded: tuple[str, ...]


class FrozenProblem(Struct):
    """`model` and `reference` are folders in the format of a model; `eer` has no reference."""

    id: str
    unknown: FrozenText
    known: Annotated[tuple[FrozenText, ...], Meta(min_length=1)]
    own: tuple[str, ...]
    model: str
    reference: str | None
    result: Result


class Manifest(Struct):
    """`files` maps every other file to its SHA-256."""

    format: int
    time: datetime
    versions: dict[str, str]
    options: Options
    problems: list[FrozenProblem]
    files: dict[str, str]


def current_versions() -> dict[str, str]:
    """The software that lies between a text as it was read and its result."""
    return {
        "avd": __version__,
        "python": platform.python_version(),
        "unicode": unidata_version,
        "numpy": version("numpy"),
    }
