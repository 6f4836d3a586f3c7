"""Which terms a report shows, and the texts cut into runs by what is marked in them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from avd.results import Explanation, Result, Term

_TERMS_A_SIDE = 12
# A sequence of punctuation marks spans the words between them, which are no evidence.
_LONGEST_MARK = 40
# About fifteen printed pages. The whole text is compared and bundled all the same.
SHOWN_CHARACTERS = 60_000


class Run(NamedTuple):
    """`kind` is "for", "against", "gap", "shared", "left-out", or "" for unmarked text."""

    text: str
    kind: str
    title: str


def shown_terms(result: Result, explanation: Explanation) -> dict[str, list[Term]]:
    """The weightiest terms by kind of mark: as many for one author as against."""
    terms = explanation.terms
    if result.log10_lr is None:
        return {"gap": list(terms[: 2 * _TERMS_A_SIDE])}
    by_weight = sorted(terms, key=lambda term: -abs(term.contribution))
    return {
        "for": [term for term in by_weight if term.contribution > 0][:_TERMS_A_SIDE],
        "against": [term for term in by_weight if term.contribution < 0][:_TERMS_A_SIDE],
    }


def paragraphs(
    explanation: Explanation, document: int, terms: dict[str, list[Term]]
) -> Iterator[list[Run]]:
    """One text's paragraphs. Of overlapping marks, what was left out wins, then the weightier."""
    text = explanation.texts[document].text[:SHOWN_CHARACTERS]
    marks = [("", "")] * len(text)
    for start, end, kind, title in _marks(explanation, document, terms):
        marks[start:end] = [(kind, title)] * len(marks[start:end])
    offset = 0
    for paragraph in text.split("\n\n"):
        if paragraph.strip():
            yield list(_runs(paragraph, marks[offset : offset + len(paragraph)]))
        offset += len(paragraph) + 2


def _runs(text: str, marks: Sequence[tuple[str, str]]) -> Iterator[Run]:
    start = 0
    for mark, characters in groupby(marks):
        end = start + len(list(characters))
        yield Run(text[start:end], *mark)
        start = end


def _marks(
    explanation: Explanation, document: int, terms: dict[str, list[Term]]
) -> Iterator[tuple[int, int, str, str]]:
    marked = [(kind, term) for kind, group in terms.items() for term in group]
    for kind, term in sorted(marked, key=lambda pair: abs(pair[1].contribution)):
        for span in term.spans:
            if span.document == document and span.end - span.start <= _LONGEST_MARK:
                yield span.start, span.end, kind, term.term
    for passage in explanation.shared:
        for span in (passage.unknown, passage.known):
            if span.document == document:
                yield span.start, span.end, "shared", f"{passage.words} words in common"
    for part in explanation.texts[document].left_out:
        yield part.start, part.end, "left-out", f"left out: {part.reason}"
