"""The impostors that a reference and a model supply, and the seeded draw among them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from avd.documents.document import Document
from avd.features.runs import count_runs
from avd.methods.interface import Parameters, Problem, Reference
from avd.methods.spatium.terms import read_terms
from avd.options import SpatiumSettings

# A problem meets only m x r impostors, so a larger sample of the reference would buy nothing.
_MOST_SETS = 128
_ENOUGH_SETS = 32
_NEVER = np.iinfo(np.uint64).max

Profile = tuple[NDArray[np.uint64], NDArray[np.intp]]


@dataclass(frozen=True)
class Draw:
    """`impostors` and `filled` are (problems, r, m): too few impostors leave places unfilled."""

    impostors: NDArray[np.intp]
    filled: NDArray[np.bool_]
    from_model: NDArray[np.bool_]


class Impostors:
    """Term counts of other people's known sets, then of single unknowns, then of the model's."""

    def __init__(self, reference: Reference, parameters: Parameters) -> None:
        known, unknown = _sets(reference)
        sets = known + unknown
        profiles = count_terms(sets)
        lengths = [int(counts.sum()) for _, counts in profiles]
        sizes = [len(documents) for documents in sets]
        seeds = [_seed(documents) for documents in sets]
        if parameters.arrays and not reference.exclusive:
            stored = parameters.arrays
            profiles += [(stored["terms"], counts) for counts in stored["counts"]]
            lengths += stored["lengths"].tolist()
            sizes += [0] * len(stored["lengths"])
            seeds += range(len(stored["lengths"]))
        self._terms, self._counts = tabulate(profiles)
        self._lengths = np.maximum(np.array(lengths, float), 1)
        self._sizes = np.array(sizes, np.intp)
        self._seeds = _mix(np.array(seeds, np.uint64))
        self._is_known = np.arange(len(profiles)) < len(known)
        self._in_reference = np.arange(len(profiles)) < len(sets)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, documents in enumerate(sets):
            for document in documents:
                self._holders[document.digest].append(number)

    def __len__(self) -> int:
        return len(self._lengths)

    def rates(self, terms: NDArray[np.uint64], impostors: NDArray[np.intp]) -> NDArray[np.float64]:
        """The rate of each term (terms,) in each of its impostors (terms, any)."""
        rows = self._terms.searchsorted(terms)
        rows[self._terms[rows] != terms] = len(self._terms) - 1
        counts = self._counts.take(impostors + (rows * len(self))[:, None])
        return counts / self._lengths.take(impostors)

    def draw(self, problems: Sequence[Problem], settings: SpatiumSettings) -> Draw:
        """Draw m impostors in each of r rounds, from the best kind of which there are enough.

        Each impostor's lot is a hash of its texts, the problem's and the round, so a draw
        survives most changes to the rest of the reference.
        """
        allowed = np.ones((len(problems), len(self)), bool)
        for row, problem in enumerate(problems):
            for digest in (
                problem.unknown.digest,
                *(k.digest for k in problem.known),
                *problem.own,
            ):
                for number in self._holders.get(digest, ()):
                    allowed[row, number] = False
        alike = self._sizes == np.array([[len(problem.known)] for problem in problems])
        for kind, enough in (
            (self._in_reference, settings.m),
            (self._is_known, settings.m),
            (alike, settings.m * settings.r),
        ):
            narrowed = allowed & kind
            allowed = np.where(narrowed.sum(1, keepdims=True) >= enough, narrowed, allowed)

        seeds = np.array([_seed((*p.known, p.unknown)) for p in problems], np.uint64)
        rounds = _mix(seeds[:, None] + np.arange(settings.r, dtype=np.uint64))
        lots = _mix(rounds[:, :, None] ^ self._seeds)
        lots |= (~allowed * np.uint64(_NEVER))[:, None, :]
        impostors = lots.argpartition(min(settings.m, len(self)) - 1)[:, :, : settings.m]
        filled = np.take_along_axis(lots, impostors, 2) != _NEVER
        return Draw(impostors, filled, (allowed & ~self._in_reference).any(1))


def count_terms(sets: Sequence[Sequence[Document]]) -> list[Profile]:
    return [count_runs(np.sort(keys)) for keys in read_terms(sets)]


def tabulate(profiles: Sequence[Profile]) -> tuple[NDArray[np.uint64], NDArray[np.uint32]]:
    """Sorted terms, and their counts (terms, profiles). The last term is one that nobody uses."""
    every = np.concatenate([*(keys for keys, _ in profiles), np.array([_NEVER], np.uint64)])
    terms, _ = count_runs(np.sort(every))
    largest = max((counts.max(initial=0) for _, counts in profiles), default=0)
    table = np.zeros((len(terms), len(profiles)), np.min_scalar_type(largest))
    for column, (keys, counts) in enumerate(profiles):
        table[terms.searchsorted(keys), column] = counts
    return terms, table


def _sets(reference: Reference) -> tuple[list[list[Document]], list[list[Document]]]:
    authors: dict[str, list[Document]] = defaultdict(list)
    unknown = []
    for entry in reference.documents:
        if entry.author is None:
            unknown.append([entry.document])
        else:
            authors[entry.author].append(entry.document)
    known = sorted(authors.values(), key=_seed)[:_MOST_SETS]
    return known, unknown[: max(0, _ENOUGH_SETS - len(known))]


def _seed(documents: Sequence[Document]) -> int:
    return sum(int(document.digest[-16:], 16) for document in documents) % (1 << 64)


def _mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    values = values * np.uint64(0xD6E8FEB86659FD93)
    values ^= values >> np.uint64(32)
    values *= np.uint64(0xD6E8FEB86659FD93)
    return values
