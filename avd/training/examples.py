"""Labelled problems, and their seeded drawing from documents whose authors are known."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from avd.documents.document import Document
from avd.documents.reading import distinct
from avd.methods.interface import Problem

# A false unknown comes from the candidate's own circle, so that a fold can hold whole circles.
_CIRCLES = 10
_SMALLEST_CIRCLE = 2


@dataclass(frozen=True)
class Example:
    """A problem with its answer. `authors` names whoever is known to have written its texts."""

    problem: Problem
    same: bool
    authors: frozenset[str] = frozenset()


def labels_of(examples: Sequence[Example]) -> NDArray[np.bool_]:
    return np.array([example.same for example in examples], bool)


def draw_examples(
    corpus: Mapping[str, Sequence[Document]],
    most: int,
    words: int = 900,
    most_known: int = 4,
    seed: int = 0,
) -> list[Example]:
    """Up to `most` problems, half of each kind, going round the authors.

    Long documents are cut into passages of `words` words, and a problem's texts all come from
    different documents. Each known set is asked twice, about its author's text and another's, so
    nothing in the known documents gives the label away. An author with one document only supplies
    false unknowns.
    """
    generator = random.Random(seed)
    authors = {name: distinct(corpus[name]) for name in sorted(corpus) if corpus[name]}
    names = generator.sample(list(authors), len(authors))
    names.sort(key=lambda name: len(authors[name]) < 2)
    count = max(1, min(_CIRCLES, len(names) // _SMALLEST_CIRCLE))
    drawing = _Drawing(authors, words, most_known, generator)
    turns = [
        drawing.pairs(name, names[place % count :: count])
        for place, name in enumerate(names)
        if len(authors[name]) >= 2 and len(names) >= 2
    ]
    # Lazily, round by round: a large corpus is not cut further than is needed.
    pairs = (pair for turn in zip_longest(*turns[: most // 2]) for pair in turn if pair)
    return [example for pair in islice(pairs, most // 2) for example in pair]


def cut_passages(document: Document, words: int) -> list[Document]:
    """Passages of about `words` words, cut at blanks. A text under twice that long stays whole."""
    text, count = document.plain, document.words // words
    if count < 2:
        return [document]
    cuts = [len(text) * part // count for part in range(1, count)]
    cuts = [cut + max(0, text[cut : cut + 40].find(" ")) for cut in cuts]
    pieces = (text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    return [Document(f"{document.name}#{n}", piece) for n, piece in enumerate(pieces, 1) if piece]


class _Drawing:
    def __init__(
        self,
        authors: Mapping[str, Sequence[Document]],
        words: int,
        most_known: int,
        generator: random.Random,
    ) -> None:
        self._authors = authors
        self._words = words
        self._most_known = most_known
        self._generator = generator
        self._cut: dict[str, list[list[Document]]] = {}

    def pairs(self, name: str, circle: Sequence[str]) -> Iterator[tuple[Example, Example]]:
        """A true and a false problem for each passage of this author."""
        generator, documents = self._generator, self._passages(name)
        own = frozenset(passage.digest for passages in documents for passage in passages)
        others = [other for other in circle if other != name]
        unknowns = [(source, one) for source, some in enumerate(documents) for one in some]
        generator.shuffle(unknowns)
        for source, unknown in unknowns:
            rest = documents[:source] + documents[source + 1 :]
            count = generator.randint(1, min(self._most_known, len(rest)))
            known = distinct(map(generator.choice, generator.sample(rest, count)))
            other = generator.choice(others)
            false = generator.choice(generator.choice(self._passages(other)))
            if false.digest not in own:
                yield (
                    Example(Problem(known, unknown, own), True, frozenset({name})),
                    Example(Problem(known, false, own), False, frozenset({name, other})),
                )

    def _passages(self, name: str) -> list[list[Document]]:
        if name not in self._cut:
            self._cut[name] = [cut_passages(each, self._words) for each in self._authors[name]]
        return self._cut[name]
