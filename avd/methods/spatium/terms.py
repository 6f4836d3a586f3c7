"""The unknown's most frequent tokens and their rates, for many problems at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from avd.documents.document import Document
from avd.features.phrases import hash_runs, sketch
from avd.features.runs import count_runs, rank_by_frequency
from avd.features.tokens import tokenise
from avd.methods.interface import Problem

# One sort counts a whole group. Its keys hold the problem in the top bits, then the term, and in
# the last bit whether the token is the unknown's.
GROUP = 32
_PROBLEM_SHIFT = np.uint64(59)
_TERM_SHIFT = np.uint64(5)
_TERM_MASK = np.uint64((1 << 59) - 2)
_UNKNOWN = np.uint64(1)

# Long enough to spread the cost of a numpy call, short enough to stay in the processor's cache.
_CHARACTERS_A_PASS = 30_000
_BLANK = re.compile(r"\s")


@dataclass(frozen=True)
class Terms:
    """An entry for each term of each problem, in the order of the problems.

    `sketches` has an entry a problem, by which to know near-copies of its texts.
    """

    problem: NDArray[np.intp]
    key: NDArray[np.uint64]
    unknown: NDArray[np.float64]
    known: NDArray[np.float64]
    sketches: list[NDArray[np.uint64]]


def term_keys(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return (hashes >> _TERM_SHIFT) & _TERM_MASK


def sketch_terms(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return sketch(hash_runs(keys))


def read_terms(sets: Sequence[Sequence[Document]]) -> list[NDArray[np.uint64]]:
    """The key of every token in each set of documents, pooled."""
    texts = [
        " ".join([document.plain for document in sorted(documents, key=attrgetter("digest"))])
        for documents in sets
    ]
    text = " ".join(texts)
    offsets = np.cumsum([0, *(len(each) + 1 for each in texts)])
    keys, bounds, start = [np.zeros(0, np.uint64)], np.zeros_like(offsets), 0
    while start < len(text):
        blank = _BLANK.search(text, start + _CHARACTERS_A_PASS)
        end = blank.start() if blank else len(text)
        tokens = tokenise(text[start:end])
        keys.append(term_keys(tokens.hashes))
        bounds += tokens.starts.searchsorted(offsets - start)
        start = end
    every = np.concatenate(keys)
    return [every[first:last] for first, last in pairwise(bounds.tolist())]


def select_terms(problems: Sequence[Problem], most: int) -> Terms:
    """Each unknown's `most` commonest tokens that occur twice or more; at most GROUP problems."""
    sides = read_terms([side for p in problems for side in (p.known, (p.unknown,))])
    lengths = np.array([len(side) for side in sides])
    side = np.arange(len(sides), dtype=np.uint64)
    keys = np.concatenate(sides)
    bounds = pairwise([0, *lengths.cumsum()[1::2].tolist()])
    sketches = [sketch_terms(keys[start:end]) for start, end in bounds]
    keys |= (((side >> _UNKNOWN) << _PROBLEM_SHIFT) | (side & _UNKNOWN)).repeat(lengths)
    keys.sort()
    keys, counts = count_runs(keys)
    chosen = ((counts > 1) & (keys & _UNKNOWN).astype(bool)).nonzero()[0]
    problem = (keys[chosen] >> _PROBLEM_SHIFT).astype(np.intp)

    kept = np.ones(len(chosen), bool)
    for number in (np.bincount(problem) > most).nonzero()[0]:
        unknown, rows = sides[2 * number + 1], problem == number
        frequent, _ = count_runs(np.sort(unknown[rank_by_frequency(unknown) < most]))
        kept[rows] = np.isin(keys[chosen[rows]] & _TERM_MASK, frequent, assume_unique=True)
    chosen, problem = chosen[kept], problem[kept]

    # The known's run of a term, if it has one, is sorted just before the unknown's.
    in_known = keys[chosen - 1] == keys[chosen] - _UNKNOWN
    return Terms(
        problem,
        keys[chosen] & _TERM_MASK,
        counts[chosen] / lengths[2 * problem + 1],
        counts[chosen - 1] * in_known / np.maximum(lengths, 1)[2 * problem],
        sketches,
    )
