"""The model's own reference: what is ordinary in a language, across the genres that it has seen."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from avd.methods.fusion.arrays import Vectors
from avd.methods.fusion.comparison import Comparison
from avd.methods.fusion.profiles import Columns
from avd.methods.fusion.space import Space, log_spread

# Brings a cosine to about the size of a standard score.
_SCALE = 20


@dataclass(frozen=True)
class Vocabulary:
    """The model's features with their `Habits`. `drift` is how far a rate moves with the genre."""

    slots: NDArray[np.uint32]
    rate: Vectors
    spread: Vectors
    stability: Vectors
    drift: Vectors

    def space(self) -> Space:
        steady = 3 * self.stability - 1.2 * log_spread(self.spread) - 0.6 * log_spread(self.drift)
        return Space(self.slots, self.rate, steady)


class Background:
    """Compares texts after taking out `nuisance`, (directions, features).

    These are the directions in which genres differ, and in which one author's texts do.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.vocabulary = Vocabulary(arrays["slots"], *arrays["habits"])
        self.columns = Columns(self.vocabulary.slots)
        self.space = self.vocabulary.space()
        self.stability = self.vocabulary.stability
        self._nuisance: Vectors = arrays["nuisance"] * arrays["nuisance.scales"][:, None]

    def compare(self, sides: Vectors, detailed: bool = False) -> Comparison:
        """`sides` holds each problem's known and then its unknown, (2 * problems, features)."""
        parts = self.space.products(sides, self._nuisance)
        loadings = parts.sum(0)
        squares = np.vecdot(sides, sides).astype(float)
        explained = np.vecdot(loadings, loadings)
        norms = np.sqrt(np.maximum(squares - explained, 1e-9))
        scale = _SCALE / (norms[::2] * norms[1::2])
        shared = np.vecdot(parts[:, ::2], loadings[1::2]) + np.vecdot(parts[:, 1::2], loadings[::2])
        scores = (self.space.pairwise(sides[::2], sides[1::2]) - shared / 2) * scale
        cover = np.log(explained / (squares + 1e-9) + 1e-3)
        # Likeness that lies in a few features is one habit, or one program's, counted many times.
        likeness = sides[::2] * sides[1::2]
        conditions = {
            "known cover": cover[::2],
            "unknown cover": cover[1::2],
            "common ground": np.vecdot(loadings[::2], loadings[1::2]) * scale,
            "genre gap": np.square(loadings[::2] - loadings[1::2]).sum(1),
            "known norm": norms[::2],
            "narrowness": np.log(
                np.vecdot(likeness, likeness) / squares[::2] / squares[1::2] + 1e-9
            ),
        }
        if not detailed:
            return Comparison(scores.T, conditions)
        cleared = sides - loadings.astype(np.float32) @ self._nuisance
        terms = (cleared[::2] * sides[1::2] + cleared[1::2] * sides[::2]) * scale[:, None] / 2
        return Comparison(scores.T, conditions, terms)
