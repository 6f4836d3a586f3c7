"""Documents as a Python caller gives them, to the library and to the clients alike."""

import os
from collections.abc import Iterable
from pathlib import Path

from avd.errors import AvdError

AnyPath = str | os.PathLike[str]
TextOrFile = str | os.PathLike[str]

_LONGEST_PATH = 4096


def texts_or_files(known: TextOrFile | Iterable[TextOrFile]) -> list[str | Path]:
    """One document or several."""
    if isinstance(known, str | bytes) or not isinstance(known, Iterable):
        return [text_or_file(known)]
    return [text_or_file(document) for document in known]


def text_or_file(document: object) -> str | Path:
    """A `str` is a text, and a `Path` is a file."""
    if isinstance(document, os.PathLike):
        return Path(document)
    if not isinstance(document, str):
        kind = type(document).__name__
        raise AvdError("bad_document", f"A document is a str or a Path, not {kind}.")
    if len(document) < _LONGEST_PATH and os.path.isfile(document):
        raise AvdError(
            "bad_document",
            f"{document!r} is the name of a file, but a str is taken as the text itself. "
            f"Give pathlib.Path({document!r}).",
        )
    return document
