"""Seeded folders of labelled problems, of every size and kind that users bring."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from avd.documents.document import Document
from avd.methods.interface import Problem
from avd.training.examples import Example
from recipes.fusion.sources import Source

Impostors = Literal["anyone", "one another", "same topic"]
_TOPIC_CANDIDATES = 15


@dataclass(frozen=True)
class Shape:
    """`authors` bounds how many people the known documents are by, and `true` is a share.

    With `one_known_set`, every problem has the same known documents.
    """

    problems: int
    true: float = 0.5
    words: int = 900
    unknown_words: int | None = None
    authors: int | None = None
    impostors: Impostors = "anyone"
    one_known_set: bool = False


def draw_folder(source: Source, shape: Shape, generator: random.Random) -> list[Example]:
    """As many of `shape.problems` as the corpus can supply. A PAN set keeps its own problems."""
    if source.examples:
        pool = [each for each in source.examples if shape.true != (not each.same)]
        examples = generator.sample(pool, min(len(pool), shape.problems))
    else:
        examples = list(_draw(source, shape, generator))
    return [cut_unknown(each, shape.unknown_words) for each in examples]


def cut_unknown(example: Example, words: int | None) -> Example:
    unknown = example.problem.unknown
    if words is None or unknown.words <= words:
        return example
    short = Document(unknown.name, " ".join(unknown.plain.split()[:words]))
    return replace(example, problem=replace(example.problem, unknown=short))


def _draw(source: Source, shape: Shape, generator: random.Random) -> Iterator[Example]:
    """No passage is used twice, and one problem's texts come from different documents."""
    everyone = sorted(source.authors)
    repeated = [name for name in everyone if len(source.authors[name]) > 1]
    claimed = generator.sample(repeated, min(len(repeated), shape.authors or shape.problems))
    used: set[tuple[str, int]] = set()

    def free(author: str) -> list[tuple[Document, int]]:
        """An unused passage of some of the author's documents, in a random order."""
        found = []
        documents = source.authors[author]
        for document in generator.sample(documents, min(len(documents), 12)):
            places = range(max(1, document.words // shape.words))
            if left := [place for place in places if (document.digest, place) not in used]:
                found.append((document, generator.choice(left)))
        return found

    def take(passages: Sequence[tuple[Document, int]]) -> tuple[Document, ...]:
        used.update((document.digest, place) for document, place in passages)
        return tuple(_passage(document, shape.words, place) for document, place in passages)

    known: tuple[Document, ...] = ()
    for number in range(shape.problems):
        author = claimed[number % len(claimed)]
        own = [each for each in free(author) if each[0].name not in {k.name for k in known}]
        if not known:
            if len(own) < 2:
                continue
            count = generator.randint(1, min(4, len(own) - 1))
            known, own = take(own[:count]), own[count:]
        same = generator.random() < shape.true
        others = claimed if shape.impostors == "one another" else everyone
        others = [
            name
            for name in generator.sample(others, min(len(others), _TOPIC_CANDIDATES))
            if name != author
        ]
        if not same:
            own = next(filter(None, map(free, others)), [])
        if not same and shape.impostors == "same topic":
            topic = frozenset().union(*map(_topic, known))
            own = [each for name in others for each in free(name)[:2]]
            own.sort(key=lambda each: -_overlap(topic, _passage(each[0], shape.words, each[1])))
        if own:
            yield Example(Problem(known, *take(own[:1])), same)
        if not shape.one_known_set:
            known = ()


@lru_cache(30_000)
def _passage(document: Document, words: int, place: int) -> Document:
    if document.words <= words:
        return document
    text = document.plain
    low, high = (len(text) * each * words // document.words for each in (place, place + 1))
    return Document(document.name, text[low:high].partition(" ")[2].rpartition(" ")[0])


@lru_cache(5000)
def _topic(document: Document) -> frozenset[str]:
    """Long words stand in for content words, in any language."""
    return frozenset(word for word in document.normalised.lower().split() if len(word) > 6)


def _overlap(topic: frozenset[str], document: Document) -> float:
    return len(topic & _topic(document)) / (1 + len(_topic(document)))
