"""The impostors that a reference and a model supply, and the seeded draw among them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from avd.documents.document import Document
from avd.features.phrases import Sketches
from avd.features.runs import count_runs
from avd.methods.interface import Parameters, Problem, Reference
from avd.methods.spatium.terms import Terms, read_terms, sketch_terms
from avd.options import SpatiumSettings

# A problem meets only m x r impostors, so a larger sample of the reference would buy nothing.
_MOST_SETS = 128
_ENOUGH_SETS = 32
_NEVER = ~np.uint64(0)
_KNOWN_SET, _UNKNOWN, _FROM_MODEL = range(3)

Profile = tuple[NDArray[np.uint64], NDArray[np.intp]]


@dataclass(frozen=True)
class Draw:
    """`impostors` and `filled` are (problems, r, m): too few impostors leave places unfilled."""

    impostors: NDArray[np.intp]
    filled: NDArray[np.bool_]
    from_model: NDArray[np.bool_]


@dataclass(frozen=True)
class Impostors:
    """`counts` is (terms, impostors), and its last term is one that nobody uses.

    The other arrays have an entry an impostor. `holders` maps a document's digest to the
    impostors that contain it, and `sketches` finds those that contain a near-copy.
    """

    terms: NDArray[np.uint64]
    counts: NDArray[np.uint32]
    lengths: NDArray[np.float64]
    documents: NDArray[np.intp]
    kinds: NDArray[np.intp]
    seeds: NDArray[np.uint64]
    holders: Mapping[str, list[int]]
    sketches: Sketches

    def __len__(self) -> int:
        return len(self.lengths)

    def rows(self, terms: NDArray[np.uint64]) -> NDArray[np.intp]:
        rows = self.terms.searchsorted(terms)
        rows[self.terms[rows] != terms] = len(self.terms) - 1
        return rows

    def rates(self, terms: NDArray[np.uint64], impostors: NDArray[np.intp]) -> NDArray[np.float64]:
        """The rate of each term (terms,) in each of its impostors (terms, any)."""
        counts = self.counts.take(impostors + (self.rows(terms) * len(self))[:, None])
        return counts / self.lengths.take(impostors)

    def eligible(
        self, problems: Sequence[Problem], terms: Terms, settings: SpatiumSettings
    ) -> NDArray[np.bool_]:
        """(problems, impostors): other people only, of the best kind of which there are enough."""
        allowed = np.ones((len(problems), len(self)), bool)
        for row, problem in enumerate(problems):
            allowed[row, self.sketches.near_copies(terms.sketches[row])] = False
            digests = [document.digest for document in (problem.unknown, *problem.known)]
            for digest in (*digests, *problem.own):
                for number in self.holders.get(digest, ()):
                    allowed[row, number] = False
        alike = self.documents == np.array([[len(problem.known)] for problem in problems])
        for kind, enough in (
            (self.kinds != _FROM_MODEL, settings.m),
            (self.kinds == _KNOWN_SET, settings.m),
            (alike & (self.kinds == _KNOWN_SET), settings.m * settings.r),
        ):
            narrowed = allowed & kind
            allowed = np.where(narrowed.sum(1, keepdims=True) >= enough, narrowed, allowed)
        return allowed

    def draw(self, problems: Sequence[Problem], terms: Terms, settings: SpatiumSettings) -> Draw:
        """Draw m eligible impostors in each of r rounds.

        Each impostor's lot is a hash of its texts, the problem's and the round, so a draw
        survives most changes to the rest of the reference.
        """
        allowed = self.eligible(problems, terms, settings)
        seeds = np.array([_seed((*p.known, p.unknown)) for p in problems], np.uint64)
        rounds = _mix(np.add.outer(seeds, np.arange(settings.r, dtype=np.uint64)))
        lots = _mix(rounds[:, :, None] ^ self.seeds)
        lots |= (~allowed * _NEVER)[:, None, :]
        impostors = lots.argpartition(min(settings.m, len(self)) - 1)[:, :, : settings.m]
        filled = np.take_along_axis(lots, impostors, 2) != _NEVER
        return Draw(impostors, filled, (allowed & (self.kinds == _FROM_MODEL)).any(1))


def gather_impostors(reference: Reference, parameters: Parameters) -> Impostors:
    """Other people's known sets, single unknowns if those are few, and the model's impostors."""
    known, unknown = _sets(reference)
    sets = known + unknown
    tokens = read_terms(sets)
    profiles = count_terms(tokens)
    lengths = [int(counts.sum()) for _, counts in profiles]
    if parameters.arrays and not reference.exclusive:
        stored = parameters.arrays
        profiles += [(stored["terms"], counts) for counts in stored["counts"]]
        lengths += stored["lengths"].tolist()
    from_model = len(profiles) - len(sets)
    holders: dict[str, list[int]] = {}
    for number, documents in enumerate(sets):
        for document in documents:
            holders.setdefault(document.digest, []).append(number)
    return Impostors(
        *tabulate(profiles),
        lengths=np.maximum(np.array(lengths, float), 1),
        documents=np.array([*map(len, sets)] + [0] * from_model, np.intp),
        kinds=np.repeat(
            [_KNOWN_SET, _UNKNOWN, _FROM_MODEL], [len(known), len(unknown), from_model]
        ),
        seeds=_mix(np.array([*map(_seed, sets), *range(from_model)], np.uint64)),
        holders=holders,
        sketches=Sketches([sketch_terms(keys) for keys in tokens]),
    )


def count_terms(tokens: Iterable[NDArray[np.uint64]]) -> list[Profile]:
    return [count_runs(np.sort(keys)) for keys in tokens]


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
