"""Cross-validation folds in which no author or text is on both sides."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from avd.features.phrases import Sketches, sketch, word_runs
from avd.training.examples import Example, labels_of

# Texts that share less, such as an assignment's question, would link a whole class.
_SAME_TEXT = 0.5


@dataclass(frozen=True)
class Fold:
    """Numbers of examples. `train` holds both labels, and shares nothing with `test`."""

    train: NDArray[np.intp]
    test: NDArray[np.intp]


def split_folds(examples: Sequence[Example], count: int = 5, seed: int = 0) -> list[Fold]:
    """Folds that keep together the examples linked by an author or a text.

    A web of links too large for one fold is cut, and the examples that touch a fold's test side
    are dropped from its training side. A fold left without both labels to train on is dropped
    too, so some examples may be tested in none.
    """
    links = _links(examples)
    holders = defaultdict(list)
    for number, keys in enumerate(links):
        for key in keys:
            holders[key].append(number)

    share = -(-len(examples) // count)
    pieces = []
    for web in _webs(links, holders, seed):
        size = share if len(web) > 2 * share else len(web)
        pieces += [web[start : start + size] for start in range(0, len(web), size)]
    tests: list[list[int]] = [[] for _ in range(count)]
    for piece in sorted(pieces, key=len, reverse=True):
        min(tests, key=len).extend(piece)

    labels, folds = labels_of(examples), []
    for test in filter(None, tests):
        free = np.ones(len(examples), bool)
        for key in {key for number in test for key in links[number]}:
            free[holders[key]] = False
        if labels[free].any() and not labels[free].all():
            folds.append(Fold(free.nonzero()[0], np.sort(test)))
    return folds


def _links(examples: Sequence[Example]) -> list[list[str]]:
    """Each example's authors and texts. A text goes by the names of its near-copies too."""
    documents = [(*example.problem.known, example.problem.unknown) for example in examples]
    texts = {document.digest: document for some in documents for document in some}
    digests = sorted(texts)
    sketches = [sketch(word_runs(texts[digest].normalised)) for digest in digests]
    every = Sketches(sketches)
    names = {
        digest: {digest, *(digests[copy] for copy in every.near_copies(ours, _SAME_TEXT))}
        for digest, ours in zip(digests, sketches, strict=True)
    }
    return [
        sorted(
            {f"author {name}" for name in example.authors}.union(*(names[d.digest] for d in some))
        )
        for example, some in zip(examples, documents, strict=True)
    ]


def _webs(links: list[list[str]], holders: dict[str, list[int]], seed: int) -> list[list[int]]:
    """The connected groups of examples, each in breadth-first order so that a cut stays local."""
    seen: set[int] = set()
    unvisited = dict(holders)
    webs = []
    for start in random.Random(seed).sample(range(len(links)), len(links)):
        if start in seen:
            continue
        seen.add(start)
        webs.append(web := [start])
        for number in web:
            for key in links[number]:
                fresh = [other for other in unvisited.pop(key, ()) if other not in seen]
                seen.update(fresh)
                web += fresh
    return webs
