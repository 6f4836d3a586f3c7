"""The views of a text. A feature is a few successive units of one view, hashed to a slot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from avd.features.characters import IDEOGRAPH, LOWER, UPPER
from avd.features.tokens import hash_between
from avd.methods.fusion.arrays import Hashes, Indices, LongHashes
from avd.methods.fusion.stream import Stream
from avd.methods.interface import ReferenceDocument

FUNCTION_WORDS, COMMON_WORDS = 250, 1000
_FUNCTION, _COMMON = 2, 1

# Stored models hold slots: a change to the views or their hashing is a new model format.
VIEW_BITS = 16
SLOTS = 1 << 20
_CHAIN, _SPREAD = np.uint32(0x85EBCA6B), np.uint32(0x9E3779B1)

Unit = Literal[
    "character", "word", "stem", "ending", "function", "common", "frame", "inflected", "mark",
    "shape", "clause", "length",
]  # fmt: skip


@dataclass(frozen=True)
class View:
    """`size` features of `length` units are kept. `emphasis` is the log of their weight."""

    unit: Unit
    length: int
    block: int
    size: int
    emphasis: float


# The calibration weighs each block of views apart. They stand in block order.
BLOCKS = ("letters", "vocabulary", "grammar", "rhythm")
VIEWS = (
    View("character", 2, 0, 900, 1.1),
    View("character", 3, 0, 1800, 1.1),
    View("word", 1, 1, 1200, 1.0),
    View("stem", 1, 1, 800, 1.1),
    View("function", 1, 2, 450, 1.3),
    View("ending", 1, 2, 500, 0.2),
    View("common", 2, 2, 1600, 0.9),
    View("inflected", 2, 2, 900, -0.1),
    View("frame", 3, 2, 900, 0.0),
    View("mark", 2, 3, 250, 0.2),
    View("shape", 3, 3, 400, 0.3),
    View("clause", 2, 3, 300, 0.3),
    View("length", 2, 3, 300, -0.1),
)


@dataclass(frozen=True)
class Units:
    """`first` and `last` give each unit's tokens; None where units are tokens or characters."""

    hashes: Hashes
    rows: NDArray[np.uint32]
    first: Indices | None = None
    last: Indices | None = None


class Lexicon:
    """A language's most widespread words, the commonest first. Other words are masked."""

    def __init__(self, hashes: LongHashes) -> None:
        self.hashes = hashes
        self._tiers = np.zeros(1 << 18, np.uint8)
        self._tiers[hashes[:COMMON_WORDS] >> 46] = _COMMON
        self._tiers[hashes[:FUNCTION_WORDS] >> 46] = _FUNCTION

    def tiers(self, hashes: LongHashes) -> NDArray[np.uint8]:
        return self._tiers.take((hashes >> 46).view(np.int64))


NO_WORDS = Lexicon(np.zeros(0, np.uint64))


def learn_lexicon(corpora: Sequence[Sequence[str]]) -> Lexicon:
    """Rank words by how many short stretches hold them, so that no name or topic ranks high."""
    words, shares = [np.zeros(0, np.uint64)], [np.zeros(0)]
    for texts in corpora:
        stream = Stream([" ".join(texts)])
        hashes = stream.tokens.hashes[stream.kinds >= IDEOGRAPH]
        stretches = np.sort(hashes[: len(hashes) // 128 * 128].reshape(-1, 128))
        found, counts = np.unique(
            stretches[np.diff(stretches, prepend=np.uint64(0)) != 0], return_counts=True
        )
        words.append(found[counts > 2])
        shares.append(np.sqrt(counts[counts > 2] / max(1, len(stretches))))
    found, places = np.unique(np.concatenate(words), return_inverse=True)
    order = np.argsort(-np.bincount(places, np.concatenate(shares)), kind="stable")
    return Lexicon(found[order[:COMMON_WORDS]])


def lexicon_of(documents: Sequence[ReferenceDocument]) -> Lexicon:
    return learn_lexicon([[each.document.normalised[:6000] for each in documents]])


def read_units(stream: Stream, lexicon: Lexicon) -> dict[Unit, Units]:
    tokens, kinds, rows = stream.tokens, stream.kinds, stream.rows
    starts, ends = tokens.starts, tokens.ends
    is_mark = kinds < IDEOGRAPH
    tiers = lexicon.tiers(tokens.hashes)
    kept = is_mark | (tiers == _FUNCTION)
    plain = _short(tokens.hashes)
    masked = kinds.astype(np.uint32)

    # A token as it was typed: a word with its capitals, a mark with the spaces around it.
    spaced = np.ones(len(starts) + 1, np.uint8)
    spaced[1:-1] = starts[1:] > ends[:-1]
    capitals = (kinds == UPPER) + (tokens.kinds.take(ends - 1) == UPPER) * np.uint8(2)
    typed = plain + np.where(is_mark, spaced[:-1] + 2 * spaced[1:], capitals)

    function, content, marks = kept.nonzero()[0], (~kept).nonzero()[0], is_mark.nonzero()[0]
    small = content[kinds.take(content) == LOWER]
    heads, tails = starts.take(small), ends.take(small)
    stems, endings, inflections = _short(
        hash_between(
            tokens.sums,
            np.stack([heads, np.maximum(heads, tails - 3), np.maximum(heads, tails - 2)]),
            np.stack([np.minimum(heads + 3, tails), tails, tails]),
        )
    )
    frames = np.where(kept, typed, masked)
    inflected = frames.copy()
    inflected[small] = inflections
    shapes = np.where(is_mark, typed, masked)

    edges = np.ones(len(starts) + 1, bool)
    edges[1:-1] = (shapes[1:] != shapes[:-1]) | (rows[1:] != rows[:-1])
    bounds = edges.nonzero()[0]
    clauses = shapes.take(bounds[:-1]) + 16 * np.frexp(bounds[1:] - bounds[:-1])[1].view(np.uint32)
    lengths = np.where(is_mark, typed, np.minimum(ends - starts, 12).astype(np.uint32))

    def some(hashes: Hashes, which: Indices) -> Units:
        return Units(hashes, rows.take(which), which, which)

    return {
        "character": Units(tokens.codes, stream.character_rows),
        "word": some(plain.take(content), content),
        "stem": some(stems, small),
        "ending": some(endings, small),
        "function": some(typed.take(function), function),
        "common": Units(np.where(kept | (tiers == _COMMON), typed, masked), rows),
        "inflected": Units(inflected, rows),
        "frame": Units(frames, rows),
        "mark": some(typed.take(marks), marks),
        "shape": Units(shapes, rows),
        "clause": Units(clauses, rows.take(bounds[:-1]), bounds[:-1], bounds[1:] - 1),
        "length": Units(lengths, rows),
    }


@dataclass(frozen=True)
class Features:
    """Every occurrence of every feature, view after view. View `v` starts at `bounds[v]`.

    An occurrence that spans two texts, or touches what is left out, has the row `size`.
    """

    slots: Hashes
    rows: NDArray[np.uint32]
    bounds: list[int]
    size: int


def read_features(units: dict[Unit, Units], size: int) -> Features:
    counts = [max(0, len(units[view.unit].hashes) - view.length + 1) for view in VIEWS]
    bounds = np.cumsum([0, *counts]).tolist()
    slots, rows = np.empty(bounds[-1], np.uint32), np.empty(bounds[-1], np.uint32)
    for view, start, count in zip(VIEWS, bounds, counts, strict=False):
        source = units[view.unit]
        hashes, owners = slots[start : start + count], rows[start : start + count]
        hashes[:], owners[:] = source.hashes[:count], source.rows[:count]
        for step in range(1, view.length):
            hashes *= _CHAIN
            hashes += source.hashes[step : step + count]
        if view.length > 1:
            owners[owners != source.rows[view.length - 1 :]] = size
    slots *= _SPREAD
    slots >>= 32 - VIEW_BITS
    for number, (start, count) in enumerate(zip(bounds, counts, strict=False)):
        slots[start : start + count] += number << VIEW_BITS
    return Features(slots, rows, bounds, size)


def _short(hashes: LongHashes) -> Hashes:
    return (hashes >> 32).astype(np.uint32)
