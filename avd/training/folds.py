"""Cross-validation folds in which no author or text is on both sides."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from avd.training.examples import Example, labels_of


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
    return [
        sorted(
            {document.digest for document in (*example.problem.known, example.problem.unknown)}
            | {f"author {author}" for author in example.authors}
        )
        for example in examples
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
