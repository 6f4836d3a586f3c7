"""Algorithms 3 and 4: how alike a problem's two texts are, in each cell of the grid."""

import math
from collections.abc import Sequence

import numpy as np

from avd.documents.document import Document
from avd.features.runs import count_runs
from avd.methods.eer.features import Cell, Hashes, Text, extract
from avd.methods.interface import Problem

_UNKNOWN = np.uint64(1)


def join_known(problem: Problem) -> tuple[list[Document], Text]:
    """The known documents as one text, in an order that their names and positions cannot change."""
    ordered = sorted(problem.known, key=lambda document: document.digest)
    return ordered, Text(" ".join(document.plain for document in ordered))


def similarities(problem: Problem, cells: Sequence[Cell]) -> list[float]:
    """1 / (1 + Manhattan distance) in each cell; NaN where a text has no such feature."""
    (_, known), unknown = join_known(problem), Text(problem.unknown.plain)
    return [_similarity(extract(known, cell), extract(unknown, cell)) for cell in cells]


def _similarity(known: Hashes, unknown: Hashes) -> float:
    if not len(known) or not len(unknown):
        return math.nan
    # The last bit marks the side, so a feature that both texts use sorts into two adjacent runs.
    keys = np.empty(len(known) + len(unknown), np.uint64)
    np.bitwise_and(known, ~_UNKNOWN, out=keys[: len(known)])
    np.bitwise_or(unknown, _UNKNOWN, out=keys[len(known) :])
    keys.sort()
    features, counts = count_runs(keys)
    shared = ((features[:-1] ^ features[1:]) == _UNKNOWN).nonzero()[0]
    # Rates sum to 1 on each side, so the distance is 2 less twice their overlap. Whole numbers
    # keep equal similarities equal, which the thresholds depend on.
    overlap = np.minimum(counts.take(shared) * len(unknown), counts[1:].take(shared) * len(known))
    whole = len(known) * len(unknown)
    return whole / (3 * whole - 2 * int(overlap.sum()))
