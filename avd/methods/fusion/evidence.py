"""All that a reference says of some problems, as a table for the calibration."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from avd.methods.fusion.arrays import Figures, Flags, Vectors
from avd.methods.fusion.background import Background
from avd.methods.fusion.cohort import FEWEST_WRITERS, Cohort
from avd.methods.fusion.divergence import Divergence
from avd.methods.fusion.profiles import Profile
from avd.methods.fusion.texts import Texts
from avd.methods.fusion.views import BLOCKS, Lexicon
from avd.methods.interface import Problem

SCORES = tuple(f"{kind} {block}" for kind in ("direct", "relative") for block in BLOCKS)

# Texts are counted in groups that stay in the processor's cache, and compared in larger ones.
_CHARACTERS_AT_ONCE = 30_000

Table = dict[str, Figures]


@dataclass(frozen=True)
class Details:
    """One problem's texts, and its direct and relative scores split by feature, (2, features)."""

    texts: Texts
    terms: Figures


@dataclass(frozen=True)
class Evidence:
    """`table` has a figure a problem in each column, and the lists have an entry a problem.

    `likeness` holds the cosines among a problem's known documents.
    """

    table: Table
    shared_words: list[int]
    likeness: list[Vectors]
    details: Details | None = None


def gather_cohort(background: Background, profiles: Sequence[Profile]) -> Cohort | None:
    """None for too few writers to show what is ordinary."""
    enough = len({profile.author for profile in profiles}) >= FEWEST_WRITERS
    return Cohort(background.vocabulary, profiles) if enough else None


class Examiner:
    def __init__(self, reference: Background | Cohort, lexicon: Lexicon) -> None:
        self.reference = reference
        self.lexicon = lexicon
        self._divergence = Divergence(reference.stability, reference.space.blocks)

    def examine(self, problems: Sequence[Problem], detailed: bool = False) -> Evidence:
        """Of one problem only, if `detailed`."""
        reference = self.reference
        sides: Vectors = np.empty((2 * len(problems), len(reference.columns)), np.float32)
        figures = np.empty((4, len(sides)))
        eligible: list[Flags] = []
        shared_words, likeness, direct = [], [], []
        for start, stop in _groups(problems):
            texts = Texts(problems[start:stop], self.lexicon, reference.columns)
            members, rows = np.sign(texts.sides), slice(2 * start, 2 * stop)
            direct.append(self._divergence.compare(texts.counts, texts.lengths, members, detailed))
            embedding = reference.space.embed(texts.counts, texts.lengths)
            vectors = embedding.vectors
            np.matmul(texts.sides, vectors, out=sides[rows])
            figures[:, rows] = (
                np.log(members @ texts.lengths),
                -np.log(np.vecdot(texts.sides, texts.sides)),
                texts.sides @ embedding.noise,
                texts.sides @ embedding.energy,
            )
            likeness += [np.vecdot(vectors[known, None], vectors[known]) for known in texts.known]
            shared_words += [sum([copy.words for copy in copies]) for copies in texts.copies]
            if isinstance(reference, Cohort):
                eligible.append(reference.eligible(problems[start:stop], texts))

        if isinstance(reference, Cohort):
            relative = reference.compare(sides, np.concatenate(eligible), detailed)
            figures[3] -= reference.energy
        else:
            relative = reference.compare(sides, detailed)
        scores = np.hstack([np.concatenate([each.scores for each in direct]), relative.scores])
        table = dict(zip(SCORES, scores.T, strict=True)) | relative.conditions
        for name in direct[0].conditions:
            table[name] = np.concatenate([each.conditions[name] for each in direct])
        for name, column in zip(("length", "documents", "noise", "energy"), figures, strict=True):
            table[f"known {name}"], table[f"unknown {name}"] = column[::2], column[1::2]
        table["lone known"] = np.array([len(each) == 1 for each in likeness], float)
        table["known agreement"] = np.array([_agreement(each) for each in likeness])

        details = None
        if direct[0].terms is not None and relative.terms is not None:
            details = Details(texts, np.concatenate([direct[0].terms, relative.terms]))
        return Evidence(table, shared_words, likeness, details)


def _agreement(likeness: Vectors) -> float:
    size = len(likeness)
    return float(likeness.sum() - size) / (size * (size - 1)) if size > 1 else 0.0


def _groups(problems: Sequence[Problem]) -> Iterator[tuple[int, int]]:
    start = size = 0
    for number, problem in enumerate(problems, 1):
        size += sum([len(each.normalised) + 1000 for each in (problem.unknown, *problem.known)])
        if size >= _CHARACTERS_AT_ONCE or number == len(problems):
            yield start, number
            start, size = number, 0
