"""An assignment's question or template, to be removed from every text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from hashlib import sha256

from avd.documents.editing import Editor, Spans
from avd.documents.normalising import normalise
from avd.documents.words import UNSPACED

# Shorter runs, such as "at the end of the", are anybody's.
_RUN_WORDS = 6
_HEADING_WORDS = 2


class Exclusion:
    """Build it once and use it for many documents. `digest` names its content, for cache keys.

    Any run of six words from its texts is removed, whatever their case and punctuation. So is a
    shorter paragraph, such as a form's "Student number:", where it stands exactly as written.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs: set[tuple[str, ...]] = set()
        headings = set()
        for source in texts:
            text = unicodedata.normalize("NFC", "\n".join(source.splitlines()))
            self._runs.update(_runs(_word().findall(normalise(text, Editor()).text)))
            for paragraph in re.split(r"\n\s*\n", text):
                line = normalise(paragraph, Editor()).text
                words = len(_word().findall(line))
                if words < _RUN_WORDS and words >= (1 if line.endswith(":") else _HEADING_WORDS):
                    headings.add(line)
        self._headings = sorted(headings)
        content = repr((sorted(self._runs), self._headings))
        self.digest = sha256(content.encode()).hexdigest()[:32]

    def find(self, text: str) -> Spans:
        """The excluded stretches of a normalised text, with the punctuation attached to them."""
        spans: Spans = []
        runs = _runs(_word().findall(text))
        if found := [index for index, run in enumerate(runs) if run in self._runs]:
            words = [match.span() for match in _word().finditer(text)]
            spans = [(words[index][0], words[index + _RUN_WORDS - 1][1]) for index in found]
        for heading in self._headings:
            if heading in text:
                whole = rf"(?<![^\W{UNSPACED}]){re.escape(heading)}(?![^\W{UNSPACED}])"
                spans += [match.span() for match in re.finditer(whole, text)]
        merged: Spans = []
        for start, end in sorted(spans):
            while start and text[start - 1] in "\"'([¿¡":
                start -= 1
            while end < len(text) and text[end] != " " and not text[end].isalnum():
                end += 1
            if merged and start <= merged[-1][1] + 1:
                start, end = merged[-1][0], max(end, merged.pop()[1])
            merged.append((start, end))
        return merged


@cache
def _word() -> re.Pattern[str]:
    return re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")


def _runs(words: list[str]) -> Iterable[tuple[str, ...]]:
    folded = list(map(str.casefold, words))
    return zip(*(folded[offset:] for offset in range(_RUN_WORDS)), strict=False)
