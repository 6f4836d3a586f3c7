"""Words and punctuation marks, found and hashed without a Python loop."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from avd.features.characters import LOWER, MARK, SPACE, classify, code_points

# Stored models hold these hashes: a change here is a new model format.
_BASE = 0x9E3779B97F4A7C15
_BLOCK = 1 << 16
_POWERS = np.full(_BLOCK, _BASE, np.uint64).cumprod(dtype=np.uint64)
_INVERSES = np.full(_BLOCK, pow(_BASE, -1, 1 << 64), np.uint64).cumprod(dtype=np.uint64)


@dataclass(frozen=True)
class Tokens:
    """`codes`, `kinds` and `sums` run over the characters; the rest have an entry a token.

    A token is a run of letters and digits, or any other single character, with its combining
    marks. `hashes` ignore case, and `hash_between` hashes any other span from `sums`.
    """

    codes: NDArray[np.uint32]
    kinds: NDArray[np.uint8]
    sums: NDArray[np.uint64]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    hashes: NDArray[np.uint64]


def tokenise(text: str) -> Tokens:
    codes = code_points(text)
    kinds, lowered = classify(codes)
    solid, mark = kinds != SPACE, kinds == MARK
    in_word = kinds >= LOWER
    if mark.any():
        base = np.maximum.accumulate(np.where(mark, 0, np.arange(len(kinds))))
        in_word = in_word[base]
    joined = np.zeros(len(kinds) + 1, bool)
    joined[1:-1] = (in_word[:-1] & in_word[1:]) | (solid[:-1] & mark[1:])
    starts = np.flatnonzero(solid & ~joined[:-1])
    ends = np.flatnonzero(solid & ~joined[1:]) + 1
    sums = _running_sums(lowered)
    return Tokens(codes, kinds, sums, starts, ends, hash_between(sums, starts, ends))


def hash_spans(
    codes: NDArray[np.uint32], starts: NDArray[np.intp], ends: NDArray[np.intp]
) -> NDArray[np.uint64]:
    """A polynomial hash of each `codes[start:end]`. Its high bits are the well-mixed ones."""
    return hash_between(_running_sums(codes), starts, ends)


def hash_between(
    sums: NDArray[np.uint64], starts: NDArray[np.intp], ends: NDArray[np.intp]
) -> NDArray[np.uint64]:
    shifts = _extended(_INVERSES, len(sums)).take(starts)
    return (sums.take(ends) - sums.take(starts)) * shifts * np.uint64(_BASE)


def _running_sums(codes: NDArray[np.uint32]) -> NDArray[np.uint64]:
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(codes * _extended(_POWERS, len(codes)), out=sums[1:])
    return sums


def _extended(powers: NDArray[np.uint64], length: int) -> NDArray[np.uint64]:
    while len(powers) < length:
        powers = np.concatenate([powers, powers[: length - len(powers)] * powers[-1]])
    return powers[:length]
