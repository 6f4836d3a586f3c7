"""Runs of eight words, which texts hardly ever share unless one copies the other."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from avd.features.characters import IDEOGRAPH
from avd.features.runs import count_runs
from avd.features.tokens import tokenise

Hashes = NDArray[np.uint64]

RUN = 8
_MULTIPLIERS = np.array([0xD6E8FEB86659FD93, 0xC2B2AE3D27D4EB4F, 0xFF51AFD7ED558CCD], np.uint64)

_FEWEST_SHARED = 3


def hash_runs(hashes: Hashes) -> Hashes:
    """A hash of each RUN items in a row, by doubling: pairs, then fours, then eights."""
    for step, multiplier in zip((1, 2, 4), _MULTIPLIERS, strict=True):
        hashes = hashes[:-step] * multiplier + hashes[step:]
    return hashes


def word_runs(text: str) -> Hashes:
    """A hash of each run of words, whatever their case and the punctuation between them."""
    tokens = tokenise(text)
    return hash_runs(tokens.hashes[tokens.kinds.take(tokens.starts) >= IDEOGRAPH])


def sketch(runs: Hashes) -> Hashes:
    """A sixteenth of the runs, the same sixteenth in every text, each once and in order."""
    return count_runs(np.sort(runs.compress(runs < 1 << 60)))[0]


class Sketches:
    """Many texts' sketches, searched as one."""

    def __init__(self, sketches: Sequence[Hashes] = ()) -> None:
        self._sizes = np.array([len(each) for each in sketches], np.intp)
        hashes = np.concatenate([np.zeros(0, np.uint64), *sketches])
        order = hashes.argsort()
        self._hashes = hashes[order]
        self._texts = np.arange(len(sketches)).repeat(self._sizes)[order]

    def near_copies(self, ours: Hashes, share: float = 0.15) -> NDArray[np.intp]:
        """The texts that have `share` of the shorter one in common with this sketch's."""
        lows = self._hashes.searchsorted(ours)
        if not len(self._hashes) or not (self._hashes.take(lows, mode="clip") == ours).any():
            return lows[:0]
        counts = self._hashes.searchsorted(ours, "right") - lows
        hits = np.arange(counts.sum()) + (lows - counts.cumsum() + counts).repeat(counts)
        shared = np.bincount(self._texts[hits], minlength=len(self._sizes))
        needed = np.maximum(_FEWEST_SHARED, share * np.minimum(self._sizes, len(ours)))
        return (shared >= needed).nonzero()[0]
