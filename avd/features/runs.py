"""Counting by sorting: equal hashes end up side by side."""

import numpy as np
from numpy.typing import NDArray


def count_runs(ordered: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """The distinct values of a sorted array and their counts, at a fraction of `np.unique`."""
    edges = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=edges[1:-1])
    bounds = edges.nonzero()[0]
    return ordered.take(bounds[:-1]), bounds[1:] - bounds[:-1]


def rank_by_frequency(hashes: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Each occurrence's rank among the distinct hashes: the commonest first, then the earliest."""
    order = hashes.argsort()
    _, counts = count_runs(hashes.take(order))
    first = np.minimum.reduceat(order, counts.cumsum() - counts)
    ranks = np.empty(len(counts), np.intp)
    ranks[(first - counts * len(hashes)).argsort()] = np.arange(len(counts))
    ranked = np.empty(len(hashes), np.intp)
    ranked[order] = ranks.repeat(counts)
    return ranked
