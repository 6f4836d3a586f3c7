"""Text shared word for word between the known and the unknown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from avd.methods.fusion.arrays import Flags, Indices, LongHashes
from avd.methods.fusion.stream import Stream

Runs = tuple[LongHashes, Indices]


@dataclass(frozen=True)
class Copy:
    """The first and last token of a passage in the unknown, and of the same words in the known."""

    unknown: tuple[int, int]
    known: tuple[int, int]
    words: int


def leave_out_copies(stream: Stream, unknown: Runs, known: Sequence[Runs]) -> list[Copy]:
    """Find the passages that the unknown shares with the known, and leave them out of both."""
    ours = np.sort(unknown[0])
    theirs = np.concatenate([hashes for hashes, _ in known])
    if not len(ours) or not _among(np.sort(theirs), ours).any():
        return []
    for runs in known:
        for first, last in _passages(runs, _among(runs[0], ours)):
            stream.leave_out(*_tokens(runs, first, last))
    order = theirs.argsort(kind="stable")
    ranked = theirs[order]
    starts = np.concatenate([words[: len(hashes)] for hashes, words in known])
    ends = np.concatenate([words[len(words) - len(hashes) :] for hashes, words in known])
    copies = []
    for first, last in _passages(unknown, _among(unknown[0], ranked)):
        stream.leave_out(*_tokens(unknown, first, last))
        source = int(order[ranked.searchsorted(unknown[0][first])])
        ahead = theirs[source : source + last - first + 1]
        alike = int(np.cumprod(ahead == unknown[0][first : first + len(ahead)]).sum())
        there = int(starts[source]), int(ends[source + alike - 1])
        words = last - first + 1 + len(unknown[1]) - len(unknown[0])
        copies.append(Copy(_tokens(unknown, first, last), there, words))
    return copies


def _among(hashes: LongHashes, ranked: LongHashes) -> Flags:
    found: Flags = ranked.take(ranked.searchsorted(hashes), mode="clip") == hashes
    return found


def _passages(runs: Runs, shared: Flags) -> list[tuple[int, int]]:
    """The first and last run of each stretch of shared runs that overlap."""
    places = shared.nonzero()[0]
    if not len(places):
        return []
    breaks = (np.diff(places) > len(runs[1]) - len(runs[0])).nonzero()[0]
    firsts, lasts = places[np.append(0, breaks + 1)], places[np.append(breaks, -1)]
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))


def _tokens(runs: Runs, first: int, last: int) -> tuple[int, int]:
    hashes, words = runs
    return int(words[first]), int(words[last + len(words) - len(hashes)])
