"""From counts to vectors: how far each feature is from the ordinary, and how much it matters."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from avd.methods.fusion.arrays import Figures, Hashes, Indices, Vectors
from avd.methods.fusion.views import BLOCKS, VIEW_BITS, VIEWS

_EMPHASIS = np.array([view.emphasis for view in VIEWS], np.float32)
_BLOCK = np.array([view.block for view in VIEWS])


@dataclass(frozen=True)
class Habits:
    """What some documents show of each feature.

    `rate` is a token's; `spread` is the deviation among documents; `stability` is the share of
    that variance which lies between authors, seen in `repeats` documents beyond each one's first.
    """

    rate: Vectors
    spread: Vectors
    stability: Vectors
    repeats: int


def expected_roots(lengths: Vectors, rate: Vectors) -> Vectors:
    """About the mean root of a count, (texts, features).

    The root of the mean count would be too high in a short text, and make short texts look alike.
    """
    expected = lengths[:, None] * rate
    divisor = expected + np.float32(0.7)
    expected /= np.sqrt(divisor, out=divisor)
    return expected


def measure_habits(counts: Vectors, lengths: Vectors, authors: Indices) -> Habits:
    """`counts` is (documents, features)."""
    roots = np.sqrt(counts)
    # The rate whose expected roots add up to those seen: a burst in one text hardly moves it.
    seen = roots.sum(0) + np.float32(0.3)
    typical = np.sort(lengths)[np.arange(1, 16, 2) * len(lengths) // 16]
    rate = np.square(seen / np.sqrt(lengths).sum())
    for _ in range(5):
        rate *= (seen / (len(lengths) * expected_roots(typical, rate).mean(0))) ** np.float32(1.2)

    residuals = expected_roots(lengths, rate)
    np.subtract(roots, residuals, out=residuals)
    residuals /= np.sqrt(lengths)[:, None]
    spread = np.sqrt(_squares(residuals) / len(lengths))

    sizes = np.bincount(authors)
    repeats = int((sizes - 1).sum())
    if (sizes > 1).sum() < 2:
        return Habits(rate, spread, np.zeros_like(rate), 0)
    repeated = sizes[authors] > 1
    residuals, members = residuals[repeated], authors[repeated] == (sizes > 1).nonzero()[0][:, None]
    means = (members / np.sqrt(members.sum(1))[:, None]).astype(np.float32) @ residuals
    squares = _squares(residuals)
    within = (squares - _squares(means)) / repeats
    total = (squares - np.square(residuals.sum(0)) / len(residuals)) / (len(residuals) - 1)
    return Habits(rate, spread, np.clip(1 - (within + 1e-7) / (total + 1e-7), -0.1, 0.6), repeats)


@dataclass(frozen=True)
class Embedding:
    """Unit vectors, (texts, features), and two figures a text.

    `noise` is the share of its squared distance from the ordinary that chance alone would give.
    `energy` is the log of the rest, for each token.
    """

    vectors: Vectors
    energy: Figures
    noise: Figures


class Space:
    """`log_weights` are of the squared weights, before each view's emphasis."""

    def __init__(self, slots: Hashes, rate: Vectors, log_weights: Vectors) -> None:
        views = slots >> VIEW_BITS
        self.rate = rate
        self.weights: Vectors = np.exp((log_weights + _EMPHASIS[views]) / 2).astype(np.float32)
        self._squared = np.square(self.weights)
        bounds = _BLOCK[views].searchsorted(np.arange(len(BLOCKS) + 1)).tolist()
        self.blocks = [slice(low, high) for low, high in pairwise(bounds)]

    def embed(self, counts: Vectors, lengths: Vectors) -> Embedding:
        vectors = np.sqrt(counts)
        vectors -= expected_roots(lengths, self.rate)
        vectors *= self.weights
        squares = np.vecdot(vectors, vectors) + np.float32(1e-9)
        vectors *= (1 / np.sqrt(squares))[:, None]
        # The jackknife puts the variance of a count's root at 1 for 1, and about 0.28 above that.
        noise = (
            0.72 * np.vecdot(counts == 1, self._squared)
            + 0.28 * np.vecdot(counts > 0, self._squared)
        ) / squares
        energy = np.log(squares / lengths * (np.maximum(1 - noise, 0) + 0.1))
        return Embedding(vectors, energy.astype(float), noise.astype(float))

    def products(self, vectors: Vectors, rows: Vectors) -> Figures:
        """Each vector's product with each row in each block, (blocks, vectors, rows)."""
        # A matrix product first repacks all the rows, which costs more than it saves on a few.
        few = len(vectors) <= 4
        return np.array(
            [
                np.matvec(rows[:, part], vectors[:, part])
                if few
                else vectors[:, part] @ rows[:, part].T
                for part in self.blocks
            ],
            float,
        )

    def pairwise(self, left: Vectors, right: Vectors) -> Figures:
        """Row by row products in each block, (blocks, rows)."""
        return np.array([np.vecdot(left[:, part], right[:, part]) for part in self.blocks], float)


def log_spread(spread: Vectors) -> Vectors:
    """A deviation on the scale of the weights, with a floor that keeps rare features in check."""
    logs: Vectors = np.log(100 * spread + np.float32(0.2))
    return logs


def _squares(table: Vectors) -> Vectors:
    squares: Vectors = np.einsum("ij,ij->j", table, table)
    return squares
