"""A document: the text as it was read, and the forms of it that the methods compare."""

import os
import unicodedata
from collections.abc import Sequence
from hashlib import sha256

from avd.documents.cleaning import Cleaning
from avd.documents.editing import Editor, Tracer
from avd.documents.exclusion import Exclusion
from avd.documents.lookalikes import restore_letters
from avd.results import LeftOut

_EDITOR = Editor()


class Document:
    """Treat it as immutable. It pickles, and two are equal if name and texts are.

    text        as read, in NFC with LF line ends; `left_out` and `locate_*` count in its characters
    plain       `text` less what is left out: what `spatium` and `eer` compare
    normalised  `plain` less what software decides, on one line: what `fusion` compares
    digest      a hash of `normalised`, so the same however the file was saved
    words       in `normalised`; `left_out_words` are the rest
    warnings    sentences that begin with the file's name
    """

    __slots__ = (
        "_exclusion",
        "_plain",
        "_traced",
        "digest",
        "is_mail",
        "left_out_words",
        "name",
        "normalised",
        "text",
        "warnings",
        "words",
    )

    def __init__(
        self,
        name: str,
        text: str,
        exclusion: Exclusion | None = None,
        is_mail: bool = False,
        notes: Sequence[str] = (),
    ) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not text.isascii():
            text = text.lstrip("\ufeff").replace("\u2028", "\n").replace("\u2029", "\n")
            text = unicodedata.normalize("NFC", text)
        cleaning = Cleaning(text, exclusion, is_mail, _EDITOR)
        self.name = name
        self.text = text
        self.normalised = cleaning.text
        self.digest = _digest(cleaning.text)
        self.words = cleaning.words
        self.left_out_words = sum(cleaning.removed.values())
        self.warnings: tuple[str, ...] = ()
        if notes := [*notes, *cleaning.notes()]:
            self.warnings = tuple(f"{os.path.basename(name)}: {note}" for note in notes)
        self._exclusion = exclusion if "excluded text" in cleaning.removed else None
        self.is_mail = is_mail
        self._plain = text if text.isascii() and not cleaning.removed else None
        self._traced: tuple[Tracer, tuple[LeftOut, ...]] | None = None

    @property
    def plain(self) -> str:
        if self._plain is None:
            self._plain = restore_letters(self._without_left_out(_EDITOR))[0]
        return self._plain

    @property
    def plain_digest(self) -> str:
        """A hash of `plain`. Two documents with one `digest` can differ in this."""
        return _digest(self.plain)

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        """In order, and apart from each other."""
        return self._trace()[1] if self.left_out_words else ()

    def locate_plain(self, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        """Map spans of `plain` to spans of `text`."""
        tracer = Tracer()
        self._without_left_out(tracer)
        return tracer.locate(list(spans))

    def locate_normalised(self, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        """Map spans of `normalised` to spans of `text`."""
        return self._trace()[0].locate(list(spans))

    def _without_left_out(self, editor: Editor) -> str:
        return editor.splice(self.text, [(part.start, part.end, " ") for part in self.left_out])

    def _trace(self) -> tuple[Tracer, tuple[LeftOut, ...]]:
        if self._traced is None:
            tracer = Tracer()
            spans = Cleaning(self.text, self._exclusion, self.is_mail, tracer).spans
            parts: list[LeftOut] = []
            for part in sorted(spans, key=lambda part: (part.start, -part.end)):
                start = max(part.start, parts[-1].end) if parts else part.start
                if start < part.end:
                    parts.append(LeftOut(start, part.end, part.reason))
            self._traced = tracer, tuple(parts)
        return self._traced

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Document):
            return NotImplemented
        return (self.name, self.digest, self.text) == (other.name, other.digest, other.text)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<Document {self.name!r}, {self.words} words>"


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]
