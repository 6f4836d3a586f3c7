"""The one way from a file or a string to a document."""

import os
from collections.abc import Iterable

from avd.documents.decoding import decode
from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.files import read_bytes
from avd.documents.naming import printable
from avd.errors import AvdError


def read_document(
    path: str | os.PathLike[str], exclusion: Exclusion | None = None, name: str | None = None
) -> Document:
    """Read a file in any format. `name` defaults to the path. Any thread may call this.

    Raises AvdError, whose message names the file, the cause and the remedy.
    """
    path = os.fspath(path)
    return document_from_text(decode(read_bytes(path)), name or printable(path), exclusion)


def document_from_text(
    text: str, name: str = "text", exclusion: Exclusion | None = None
) -> Document:
    """Clean a text as a .txt file's would be. Raises AvdError if no words remain."""
    if not text.strip():
        raise AvdError("empty_document", f"{name}: it holds no text. Replace or remove it.")
    return Document(name, text, exclusion)


def read_exclusion(paths: Iterable[str | os.PathLike[str]]) -> Exclusion | None:
    """The passages to remove from every text, read from files; None if there are no files."""
    texts = [read_document(path).text for path in paths]
    return Exclusion(texts) if texts else None


def distinct(documents: Iterable[Document]) -> tuple[Document, ...]:
    """The first of each text, however it was saved."""
    first: dict[str, Document] = {}
    for document in documents:
        first.setdefault(document.digest, document)
    return tuple(first.values())
