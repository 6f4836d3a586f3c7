"""A reference of documents: what is ordinary among these writers, and how each of them varies.

Let R hold the documents' vectors. A text's vector x loses R's mean and then, by ridge regression,
the directions in which one author's documents differ, which is where topic and genre lie. With
G = RR' and H = (C + G)^-1, what is left is x - R'H R x. Dropping a problem's own documents from R
is a Schur complement of H, so each problem has a reference of its own at no real cost.
"""

from collections.abc import Sequence

import numpy as np

from avd.features.phrases import Sketches, sketch
from avd.methods.fusion.adaptation import adapt_space, widen
from avd.methods.fusion.arrays import Figures, Flags, Vectors
from avd.methods.fusion.background import Vocabulary
from avd.methods.fusion.comparison import Comparison
from avd.methods.fusion.profiles import Columns, Profile, authors_of, lengths_of
from avd.methods.fusion.space import measure_habits
from avd.methods.fusion.texts import Texts
from avd.methods.interface import Problem

FEWEST_WRITERS = 3
# The terms of C: the larger one is, the less of that variation is taken out.
_WITHIN_AUTHOR, _BETWEEN_AUTHORS, _MEAN = 0.06, 20.0, 1000.0
# Unrelated texts' cosines have about this deviation, which counts as much as so many writers.
_USUAL_DEVIATION, _USUAL_WRITERS = 0.025, 6


class Cohort:
    def __init__(self, vocabulary: Vocabulary, profiles: Sequence[Profile]) -> None:
        self.columns = Columns(widen(vocabulary, profiles))
        self._rows_of: dict[str, list[int]] = {}
        for row, profile in enumerate(profiles):
            self._rows_of.setdefault(profile.digest, []).append(row)
        self._sketches = Sketches([profile.sketch for profile in profiles])

        counts, lengths = self.columns.tabulate(profiles), lengths_of(profiles)
        self._authors = authors = authors_of(profiles)
        habits = measure_habits(counts, lengths, authors)
        self.space, self.stability = adapt_space(
            vocabulary, self.columns.slots, habits, len(profiles)
        )
        embedding = self.space.embed(counts, lengths)
        self._rows = embedding.vectors
        self.energy = float(np.median(embedding.energy))
        self._repeats = habits.repeats

        self._members = (authors[:, None] == np.arange(authors.max() + 1)).astype(float)
        self._grams = self.space.products(self._rows, self._rows)
        self._gram = self._grams.sum(0)
        self._shares = np.trace(self._grams, axis1=1, axis2=2) / len(profiles)
        slack = _BETWEEN_AUTHORS * (authors[:, None] == authors) + _MEAN
        self._inverse = np.linalg.inv(self._gram + slack + _WITHIN_AUTHOR * np.eye(len(profiles)))
        means = self._members / self._members.sum(0) - 1 / len(profiles)
        products = means.T @ self._gram
        self._writers = products @ means - products @ self._inverse @ products.T
        self._norms = np.sqrt(np.maximum(self._writers.diagonal(), 1e-3))

    def eligible(self, problems: Sequence[Problem], texts: Texts) -> Flags:
        """Which documents are neither the person's own nor near-copies, (problems, documents)."""
        eligible = np.ones((len(problems), len(self._rows)), bool)
        for flags, problem, first, known in zip(
            eligible, problems, texts.unknown, texts.known, strict=True
        ):
            rows = range(first, known.stop)
            own = [texts.documents[row].digest for row in rows] + list(
                self._rows_of.keys() & problem.own
            )
            flags[[row for digest in own for row in self._rows_of.get(digest, ())]] = False
            # Whatever is filed together with a known document is that person's too.
            filed = [row for each in problem.known for row in self._rows_of.get(each.digest, ())]
            for author in set(self._authors[filed].tolist()):
                flags[self._authors == author] = False
            for row in rows:
                flags[self._sketches.near_copies(sketch(texts.runs[row][0]))] = False
        return eligible

    def compare(self, sides: Vectors, eligible: Flags, detailed: bool = False) -> Comparison:
        """`sides` holds each problem's known and then its unknown, (2 * problems, features)."""
        sizes = eligible @ self._members
        present = sizes > 0
        documents = np.maximum(sizes.sum(1), 1)[:, None]
        centre = eligible / documents
        parts = self.space.products(sides, self._rows)
        products = parts.sum(0)
        pulls = centre @ self._grams
        pull = pulls.sum(0)

        centres, pull = centre.repeat(2, 0), pull.repeat(2, 0)
        offsets = products - pull
        mixture = centres + self._regress(offsets, eligible)
        # Each side, cleared, against every document less the mean.
        rest = products - mixture @ self._gram
        rest -= np.vecdot(rest, centres)[:, None]
        squares = np.vecdot(sides, sides) - np.vecdot(products, centres)
        squares -= np.vecdot(mixture, offsets)
        norms = np.sqrt(np.maximum(squares, 1e-9))

        likeness = (rest * eligible.repeat(2, 0)) @ self._members
        likeness /= np.maximum(sizes, 1).repeat(2, 0) * self._norms * norms[:, None]
        writers = present.sum(1).repeat(2)
        variances = np.vecdot(likeness, likeness) + _USUAL_WRITERS * _USUAL_DEVIATION**2
        deviations = np.sqrt(variances / (writers + _USUAL_WRITERS))
        deviation = np.sqrt(deviations[::2] * deviations[1::2])
        scale = 1 / (norms[::2] * norms[1::2] * deviation)

        known, unknown = parts[:, ::2], parts[:, 1::2]
        scores = (
            self.space.pairwise(sides[::2], sides[1::2])
            - np.vecdot(known + unknown, centre) / 2
            - np.vecdot(unknown - pulls, mixture[::2]) / 2
            - np.vecdot(known - pulls, mixture[1::2]) / 2
            - self._shares[:, None] * self._bias(sizes / documents)
        ) * scale
        conditions = {
            "writers": np.log1p(writers[::2]),
            "eligible writers": writers[::2].astype(float),
            "few writers": 1 / np.sqrt(1 + writers[::2]),
            "repeats": np.full(len(scale), np.log1p(self._repeats)),
            "known deviation": np.log(deviations[::2]),
            "unknown deviation": np.log(deviations[1::2]),
            "gap": np.vecdot(mixture[::2] - mixture[1::2], products[::2] - products[1::2]),
            "known residue": np.log(norms[::2]),
            "unknown residue": np.log(norms[1::2]),
        }
        conditions |= _neighbourhood(likeness / deviations[:, None], present)
        conditions |= _camps(offsets, centres)
        if not detailed:
            return Comparison(scores.T, conditions)
        cleared = sides - mixture.astype(np.float32) @ self._rows
        centred = sides - centres.astype(np.float32) @ self._rows
        terms = (cleared[::2] * centred[1::2] + cleared[1::2] * centred[::2]) * scale[:, None] / 2
        return Comparison(scores.T, conditions, terms)

    def _regress(self, products: Figures, eligible: Flags) -> Figures:
        """The mixture of eligible documents that best explains each side's nuisance."""
        mixture = products @ self._inverse
        for number in np.flatnonzero(~eligible.all(1)):
            own, both = (~eligible[number]).nonzero()[0], mixture[2 * number : 2 * number + 2]
            rows = self._inverse[own]
            both -= np.linalg.solve(rows[:, own], both[:, own].T).T @ rows
        return mixture

    def _bias(self, shares: Figures) -> Figures:
        """The likeness that both sides gain from the error in the mean of a few writers."""
        itself = np.square(shares) @ self._writers.diagonal()
        whole = np.vecdot(shares @ self._writers, shares)
        bias: Figures = whole - (whole - itself) / np.maximum(1 - np.vecdot(shares, shares), 1e-6)
        return bias


def _neighbourhood(likeness: Figures, present: Flags) -> dict[str, Figures]:
    """How like each side its nearest writers are, and how like it the other side's nearest are."""
    other = likeness.reshape(-1, 2, likeness.shape[1])[:, ::-1].reshape(likeness.shape)
    nearest_to_both = np.exp(2 * np.minimum(likeness[::2], likeness[1::2])) * present
    conditions = {"mutual": np.log((nearest_to_both.sum(1) + 1) / (present.sum(1) + 1))}
    for name, sharpness in (("circle", 0.7), ("rivals", 2.0)):
        nearness = np.exp(sharpness * likeness) * present.repeat(2, 0)
        nearness /= nearness.sum(1, keepdims=True) + 1e-12
        own, across = np.vecdot(nearness, likeness), np.vecdot(nearness, other)
        conditions[f"known {name}"], conditions[f"unknown {name}"] = own[::2], own[1::2]
        conditions[f"shared {name}"] = across[::2] + across[1::2]
    return conditions


def _camps(products: Figures, centres: Figures) -> dict[str, Figures]:
    """How far the sides stand in opposite camps of the documents, such as two genres, or in one.

    One writer's circle is a small part of a folder, so it hardly moves a mean absolute value.
    """
    centred = products - np.vecdot(products, centres)[:, None]
    known, unknown, shares = centred[::2], centred[1::2], centres[::2]
    return {
        "rift": np.log(np.vecdot(abs(known - unknown), shares) + 1e-3),
        "camp": np.log(np.vecdot(abs(known + unknown), shares) + 1e-3),
    }
