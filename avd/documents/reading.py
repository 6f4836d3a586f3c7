"""The one way from a file or a string to a document."""

import os
import re
from collections.abc import Iterable

from avd.documents.decoding import decode, without_surrogates
from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.files import read_bytes
from avd.documents.formats import choose_reader
from avd.documents.limits import MAX_CHARACTERS, too_long
from avd.documents.naming import encodable
from avd.errors import AvdError

_CONTROLS = re.compile("[\x01-\x08\x0e-\x1a]")


def read_document(
    path: str | os.PathLike[str], exclusion: Exclusion | None = None, name: str | None = None
) -> Document:
    """Read a file in any format. `name` defaults to the path. Any thread may call this.

    Raises AvdError, whose message names the file, the cause and the remedy.
    """
    path = os.fspath(path)
    name = name or encodable(path)
    text, notes, is_mail = _extract(path, name)
    return _with_words(Document(name, text, exclusion, is_mail, notes))


def document_from_text(
    text: str, name: str = "text", exclusion: Exclusion | None = None
) -> Document:
    """Clean a text as a .txt file's would be. Raises AvdError if no words remain."""
    if len(text) > MAX_CHARACTERS:
        raise _named(name, too_long())
    return _with_words(Document(name, without_surrogates(text), exclusion))


def read_exclusion(paths: Iterable[str | os.PathLike[str]]) -> Exclusion | None:
    """The passages to remove from every text, read from files; None if there are no files."""
    texts = [_extract(os.fspath(path), encodable(os.fspath(path)))[0] for path in paths]
    return Exclusion(texts) if texts else None


def distinct(documents: Iterable[Document]) -> tuple[Document, ...]:
    """The first of each text, however it was saved."""
    first: dict[str, Document] = {}
    for document in documents:
        first.setdefault(document.digest, document)
    return tuple(first.values())


def _extract(path: str, name: str) -> tuple[str, tuple[str, ...], bool]:
    """A file's text, its reader's notes, and whether it is mail."""
    data = read_bytes(path)
    try:
        if (reader := choose_reader(path, data)) is None:
            return _plain_text(data), (), False
        # Imported here: plain text needs no second process.
        from avd.documents.isolation import read_apart

        return *read_apart(f"avd.documents.readers.{reader}", data), reader == "eml"
    except AvdError as error:
        raise _named(name, error) from None


def _plain_text(data: bytes) -> str:
    text = decode(data)
    nuls = text.count("\0") if "\0" in text else 0
    # A stray NUL does no harm. A run of them is a part that was never written.
    if (
        nuls > len(text) // 100
        or (nuls and "\0" * 16 in text)
        or len(_CONTROLS.findall(text, 0, 200)) > 4
    ):
        raise AvdError(
            "binary_file",
            "it is binary, half-written, or UTF-16 without a byte-order mark. "
            "Save it as UTF-8 text.",
        )
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    return text


def _with_words(document: Document) -> Document:
    if document.words:
        return document
    if document.left_out:
        reasons = ", ".join(dict.fromkeys(part.reason for part in document.left_out))
        cause = f"all of its text is left out ({reasons}). Give a text in the writer's own words."
    else:
        cause = "it is empty. Put the text in it, or remove it."
    raise AvdError("empty_document", f"{document.name}: {cause}")


def _named(name: str, error: AvdError) -> AvdError:
    return AvdError(error.code, f"{name}: {error.message}")
