"""From a text as it was read to the writer's own words on one line."""

import re

from avd.documents.editing import Editor, Spans
from avd.documents.exclusion import Exclusion
from avd.documents.normalising import normalise, single_spaced
from avd.documents.quotations import find_quotations
from avd.documents.references import find_references
from avd.documents.replies import find_replies, find_signature
from avd.documents.words import count_words
from avd.results import LeftOut

# What an earlier program could not decode, or took for a Western code page when it was UTF-8.
_GARBLED = re.compile("\ufffd|â€|[ÃÎÏÐÑ][\x80-\x9f¢-©¬-³µ-º]")


class Cleaning:
    """One pass over a text. `spans` is filled only if the editor traces its edits."""

    def __init__(
        self, text: str, exclusion: Exclusion | None, is_mail: bool, editor: Editor
    ) -> None:
        self._editor = editor
        self._unspaced = True
        self.spans: list[LeftOut] = []
        self.removed: dict[str, int] = {}
        if spans := find_replies(text, is_mail):
            text = self._cut(text, spans, "quoted reply")
        if is_mail and (spans := find_signature(text)):
            text = self._cut(text, spans, "signature")
        # From here on nothing can depend on wraps or on the shapes of marks.
        text, self._rare, self._swapped, self._unspaced = normalise(text, editor)
        if spans := find_references(text):
            text = single_spaced(self._cut(text, spans, "references"), editor)
        if exclusion and (spans := exclusion.find(text)):
            text = single_spaced(self._cut(text, spans, "excluded text"), editor)
        self.words = count_words(text, self._unspaced)
        if spans := find_quotations(text, self.words, self._unspaced):
            text = single_spaced(self._cut(text, spans, "long quotation"), editor)
            self.words = count_words(text, self._unspaced)
        self.text = text

    def notes(self) -> list[str]:
        """What a reader of the result should know about this text."""
        notes = []
        if self.removed:
            parts = (f"{reason} ({words:,} words)" for reason, words in self.removed.items())
            notes.append(f"left out: {', '.join(parts)}.")
        if self._swapped:
            notes.append(
                f"look-alike letters from another script were restored in {len(self._swapped):,} "
                f'of its words, such as "{self._swapped[0]}".'
            )
        if self._rare and len(_GARBLED.findall(self._rare, 0, 200)) > 2:
            notes.append(
                "some characters were garbled before it was read. Save the original again as UTF-8."
            )
        return notes

    def _cut(self, text: str, spans: Spans, reason: str) -> str:
        self.spans += [LeftOut(start, end, reason) for start, end in self._editor.locate(spans)]
        line = " ".join(" ".join(text[start:end] for start, end in spans).replace(">", " ").split())
        self.removed[reason] = count_words(line, self._unspaced)
        return self._editor.splice(text, [(start, end, " ") for start, end in spans])
