"""What is marked in the texts, in a report and in avtui alike."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from avd.results import Explanation, Result, Term, Text

# With more terms than this marked, most of a text is, and nothing stands out.
_TERMS_A_SIDE = 12
# A sequence of punctuation marks spans the words between them, which are no evidence.
_LONGEST_MARK = 40
# A pattern such as "‹Word› ‹word› ‹word›" covers so much of a text that it would hide the rest.
_MOST_COVERED = 0.05
# About fifteen printed pages. The whole text is compared and bundled all the same.
SHOWN_CHARACTERS = 60_000

TermKind = Literal["for", "against", "gap"]


class Mark(NamedTuple):
    """A "gap" is a term of a method whose terms only add to a distance."""

    kind: TermKind | Literal["shared", "left-out"]
    title: str


class Run(NamedTuple):
    text: str
    mark: Mark | None


def shown_terms(result: Result, explanation: Explanation) -> dict[TermKind, list[Term]]:
    """The weightiest terms by kind of mark: as many for one author as against."""
    by_weight = sorted(explanation.terms, key=lambda term: -abs(term.contribution))
    if result.log10_lr is None:
        return {"gap": by_weight[: 2 * _TERMS_A_SIDE]}
    return {
        "for": [term for term in by_weight if term.contribution > 0][:_TERMS_A_SIDE],
        "against": [term for term in by_weight if term.contribution < 0][:_TERMS_A_SIDE],
    }


def marks(
    explanation: Explanation, document: int, terms: dict[TermKind, list[Term]]
) -> list[Mark | None]:
    """Each character's mark. Where they overlap, what was left out wins, then the weightier."""
    found: list[Mark | None] = [None] * len(explanation.texts[document].text)
    for start, end, mark in _spans(explanation, document, terms):
        found[start:end] = [mark] * len(found[start:end])
    return found


def runs(text: str, marks: Sequence[Mark | None]) -> Iterator[Run]:
    start = 0
    for mark, characters in groupby(marks):
        end = start + len(list(characters))
        yield Run(text[start:end], mark)
        start = end


def paragraphs(
    explanation: Explanation, document: int, terms: dict[TermKind, list[Term]]
) -> Iterator[list[Run]]:
    marked, offset = marks(explanation, document, terms), 0
    for paragraph in explanation.texts[document].text[:SHOWN_CHARACTERS].split("\n\n"):
        if paragraph.strip():
            yield list(runs(paragraph, marked[offset : offset + len(paragraph)]))
        offset += len(paragraph) + 2


def by_name(texts: Sequence[Text], documents: Iterable[int]) -> list[int]:
    """The order to read documents in: an explanation's own order means nothing to a reader."""
    return sorted(documents, key=lambda document: texts[document].name)


def _spans(
    explanation: Explanation, document: int, terms: dict[TermKind, list[Term]]
) -> Iterator[tuple[int, int, Mark]]:
    most = max(_MOST_COVERED * sum(len(text.text) for text in explanation.texts), _LONGEST_MARK)
    marked = [
        (kind, term)
        for kind, group in terms.items()
        for term in group
        if sum(span.end - span.start for span in term.spans) <= most
    ]
    for kind, term in sorted(marked, key=lambda pair: abs(pair[1].contribution)):
        mark = Mark(kind, term.term)
        for span in term.spans:
            if span.document == document and span.end - span.start <= _LONGEST_MARK:
                yield span.start, span.end, mark
    for passage in explanation.shared:
        for span in (passage.unknown, passage.known):
            if span.document == document:
                yield span.start, span.end, Mark("shared", f"{passage.words} words in common")
    for part in explanation.texts[document].left_out:
        yield part.start, part.end, Mark("left-out", f"left out: {part.reason}")
