"""Block quotations, which readers put in marks so that they are treated as a plain text's are."""

import re

from avd.documents.quotations import LONG_WORDS
from avd.documents.words import count_words

# From a fifth of an inch to an inch and a half.
_INDENT_POINTS = (14, 110)
_CITATION = re.compile(r"\s*\([^()]{0,80}\d[^()]{0,30}\)\.?\Z")


def is_indented(points: float) -> bool:
    """Whether a left margin sets a paragraph apart as a quotation's does."""
    return _INDENT_POINTS[0] < points < _INDENT_POINTS[1]


def as_quotation(block: str) -> str:
    if block.startswith(tuple('"“„«»')) or count_words(" ".join(block.split())) < LONG_WORDS:
        return block
    citation = _CITATION.search(block[-120:])
    end = len(block) - len(citation[0]) if citation else len(block)
    return f"“{block[:end]}”{block[end:]}"


def mark_indented(paragraphs: list[tuple[str, bool]]) -> list[str]:
    """Each paragraph comes with whether it is indented. One after a colon is a quotation.

    Where most of the text is indented, that is its margin.
    """
    balance = sum(len(text) if indented else -len(text) for text, indented in paragraphs)
    marked, previous = [], ""
    for text, indented in paragraphs:
        quoted = indented and balance < 0 and previous.endswith(":")
        marked.append(as_quotation(text) if quoted else text)
        previous = text.rstrip() or previous
    return marked
