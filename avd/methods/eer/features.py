"""The paper's Table 1: nine feature categories and their parameter grids."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from avd.features.characters import PUNCTUATION, SPACE, classify, code_points
from avd.features.runs import rank_by_frequency
from avd.features.tokens import hash_spans

Hashes = NDArray[np.uint64]
Places = NDArray[np.intp]

_LONGEST_AFFIX = 4
_MULTIPLIER = np.uint64(0xC2B2AE3D27D4EB4F)
_AFFIX_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)


class Cell(NamedTuple):
    """A category with its parameters; 0 stands for one that it does not have."""

    category: str
    n: int
    k: int


class Chain:
    """Hashed n-grams of a sequence. Each length is built from the one before, which is cheap."""

    def __init__(self, items: Hashes) -> None:
        self._items = self._grams = items
        self._n = 1

    def grams(self, n: int) -> Hashes:
        if n < self._n:
            self._grams, self._n = self._items, 1
        while self._n < n:
            self._grams = _join(self._grams[:-1], self._items[self._n :])
            self._n += 1
        return self._grams


class Text:
    """A text with each run of white space as one blank; tokens lie between the blanks.

    `origins` holds each character's place in the text as it was given.
    """

    def __init__(self, text: str) -> None:
        codes = code_points(text)
        kinds, _ = classify(codes)
        solid = kinds != SPACE
        kept = solid.copy()
        kept[1:] |= solid[:-1]
        self.origins = kept.nonzero()[0]
        if len(self.origins) and not solid[self.origins[-1]]:
            self.origins = self.origins[:-1]
        kinds = kinds.take(self.origins)
        blanks = (kinds == SPACE).nonzero()[0]
        self.codes = codes.take(self.origins)
        self.codes[blanks] = ord(" ")
        self.marks = (kinds == PUNCTUATION).nonzero()[0]
        tokens = len(blanks) + bool(len(kinds))
        self.starts: Places = np.append(0, blanks + 1)[:tokens]
        self.ends: Places = np.append(blanks, len(kinds))[:tokens]

    @cached_property
    def characters(self) -> Chain:
        return Chain(self.codes * _MULTIPLIER)

    @cached_property
    def punctuation(self) -> Chain:
        return Chain(self.codes[self.marks] * _MULTIPLIER)

    @cached_property
    def prefixes(self) -> list[Chain]:
        """The k-prefixes, at index k - 1."""
        return self._affixes(self.starts, 1)

    @cached_property
    def suffixes(self) -> list[Chain]:
        return self._affixes(self.ends - 1, -1)

    @cached_property
    def tokens(self) -> Hashes:
        return hash_spans(self.codes, self.starts, self.ends)

    def frequent(self, percent: int) -> Places:
        """The numbers of the tokens whose type is among the commonest `percent` of the types."""
        types = self._ranks.max(initial=-1) + 1
        return (self._ranks < max(1, types * percent // 100)).nonzero()[0]

    def prefix_ends(self, k: int) -> Places:
        return np.minimum(self.starts + k, self.ends)

    def suffix_starts(self, k: int) -> Places:
        return np.maximum(self.ends - k, self.starts)

    def _affixes(self, outermost: Places, inwards: int) -> list[Chain]:
        lengths = self.ends - self.starts
        hashes, chains = np.zeros(len(lengths), np.uint64), []
        for depth in range(_LONGEST_AFFIX):
            codes = self.codes.take(outermost + inwards * depth, mode="clip")
            hashes = (hashes + codes * (depth < lengths)) * _AFFIX_MULTIPLIER
            chains.append(Chain(hashes))
        return chains

    @cached_property
    def _ranks(self) -> Places:
        return rank_by_frequency(self.tokens)


@dataclass(frozen=True)
class Category:
    """`extract` hashes every occurrence of a feature, and `spans` says where each one stands.

    `show` spells a feature, given the characters of its span.
    """

    description: str
    ns: range
    ks: range
    extract: Callable[[Text, int, int], Hashes]
    spans: Callable[[Text, int, int], tuple[Places, Places]]
    show: Callable[[str, int, int], str]


def _join(first: Hashes, second: Hashes) -> Hashes:
    joined = first * _MULTIPLIER
    joined += second
    return joined


def _across(starts: Places, ends: Places, n: int) -> tuple[Places, Places]:
    """The spans of n items in a row."""
    return starts[: max(0, len(starts) - n + 1)], ends[n - 1 :]


def _marks(text: str) -> str:
    kinds, _ = classify(code_points(text))
    return "".join(text[place] for place in (kinds == PUNCTUATION).nonzero()[0])


_NONE, _TO_TEN, _AFFIXES, _TOKEN_GRAMS = range(1), range(1, 11), range(1, 5), range(2, 5)

CATEGORIES = {
    "F1": Category(
        "punctuation {n}-grams",
        _TO_TEN,
        _NONE,
        lambda t, n, k: t.punctuation.grams(n),
        lambda t, n, k: _across(t.marks, t.marks + 1, n),
        lambda s, n, k: _marks(s),
    ),
    "F2": Category(
        "character {n}-grams",
        _TO_TEN,
        _NONE,
        lambda t, n, k: t.characters.grams(n),
        lambda t, n, k: _across(np.arange(len(t.codes)), np.arange(len(t.codes)) + 1, n),
        lambda s, n, k: s.replace(" ", "␣"),
    ),
    "F3": Category(
        "the {n}% most frequent tokens",
        range(5, 51, 5),
        _NONE,
        lambda t, n, k: t.tokens[t.frequent(n)],
        lambda t, n, k: (t.starts[t.frequent(n)], t.ends[t.frequent(n)]),
        lambda s, n, k: s,
    ),
    "F4": Category(
        "token {k}-prefixes",
        _NONE,
        _AFFIXES,
        lambda t, n, k: t.prefixes[k - 1].grams(1),
        lambda t, n, k: (t.starts, t.prefix_ends(k)),
        lambda s, n, k: s,
    ),
    "F5": Category(
        "token {k}-suffixes",
        _NONE,
        _AFFIXES,
        lambda t, n, k: t.suffixes[k - 1].grams(1),
        lambda t, n, k: (t.suffix_starts(k), t.ends),
        lambda s, n, k: s,
    ),
    "F6": Category(
        "token {k}-prefix {n}-grams",
        _TOKEN_GRAMS,
        _AFFIXES,
        lambda t, n, k: t.prefixes[k - 1].grams(n),
        lambda t, n, k: _across(t.starts, t.prefix_ends(k), n),
        lambda s, n, k: " ".join(token[:k] for token in s.split()),
    ),
    "F7": Category(
        "token {k}-suffix {n}-grams",
        _TOKEN_GRAMS,
        _AFFIXES,
        lambda t, n, k: t.suffixes[k - 1].grams(n),
        lambda t, n, k: _across(t.suffix_starts(k), t.ends, n),
        lambda s, n, k: " ".join(token[-k:] for token in s.split()),
    ),
    "F8": Category(
        "{n}-prefix and {k}-suffix of a token",
        _AFFIXES,
        _AFFIXES,
        lambda t, n, k: _join(t.prefixes[n - 1].grams(1), t.suffixes[k - 1].grams(1)),
        lambda t, n, k: (t.starts, t.ends),
        lambda s, n, k: f"{s[:n]}…{s[-k:]}",
    ),
    "F9": Category(
        "{n}-suffix and the next token's {k}-prefix",
        _AFFIXES,
        _AFFIXES,
        lambda t, n, k: _join(t.suffixes[n - 1].grams(1)[:-1], t.prefixes[k - 1].grams(1)[1:]),
        lambda t, n, k: _across(t.suffix_starts(n), t.prefix_ends(k), 2),
        lambda s, n, k: s,
    ),
}

# In the order of Algorithm 1's loops, which decides between cells of equal accuracy.
GRID = tuple(Cell(name, n, k) for name, c in CATEGORIES.items() for k in c.ks for n in c.ns)


def extract(text: Text, cell: Cell) -> Hashes:
    return CATEGORIES[cell.category].extract(text, cell.n, cell.k)
