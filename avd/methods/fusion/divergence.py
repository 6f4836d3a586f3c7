"""How far two texts' rates differ beyond chance. It needs no reference, so no genre misleads it.

Were a feature's t occurrences dealt at random, a share p of them to the unknown, the squared
standard score z^2 of the unknown's count would average 1 at any length. If the log rates differ by
d, it averages 1 + (t - 1) p (1 - p) d^2. A weighted sum over features estimates the typical d^2.
"""

import numpy as np

from avd.methods.fusion.arrays import Figures, Vectors
from avd.methods.fusion.comparison import Comparison

# A typical d^2, between that of one author and that of two.
_USUAL = 0.3
# Stands in for text that is too short to show any difference.
_LEAST_INFORMATION = 5.0


class Divergence:
    def __init__(self, stability: Vectors, blocks: list[slice]) -> None:
        self._importance = np.exp(6 * stability)
        self._blocks = np.zeros((len(stability), len(blocks)), np.float32)
        for number, part in enumerate(blocks):
            self._blocks[part, number] = 1

    def compare(
        self, counts: Vectors, lengths: Vectors, groups: Vectors, detailed: bool = False
    ) -> Comparison:
        """`counts` is (texts, features). Rows 2p and 2p + 1 of `groups` mark problem p's sides."""
        pooled, sizes = groups @ counts, groups @ lengths
        known, unknown = pooled[::2], pooled[1::2]
        share = (sizes[1::2] / (sizes[::2] + sizes[1::2]))[:, None]
        total = known + unknown
        excess = np.square(unknown - total * share) / (np.maximum(total, 1) * (share * (1 - share)))
        terms, information = self._weigh(total, excess - 1, share * (1 - share))
        scores = terms @ self._blocks / information

        shares = groups[::2] * lengths / sizes[::2, None]
        scatter = groups[::2] / np.maximum(shares, 1e-6) @ np.square(counts) / np.maximum(known, 1)
        documents = groups[::2].sum(1, keepdims=True)
        mixing = (1 - np.vecdot(shares, shares)[:, None]) / 2
        among, amount = self._weigh(known, scatter - known - (documents - 1), mixing)
        agreement = among.sum(1) / amount.sum(1) * (documents[:, 0] > 1)
        conditions = {
            "known closeness": _scaled(agreement),
            "closeness": _scaled(terms.sum(1) / information.sum(1)),
        }
        if not detailed:
            return Comparison(5 * scores.astype(float), conditions)
        return Comparison(
            5 * scores.astype(float),
            conditions,
            5 * terms / (information @ self._blocks.T).astype(float),
        )

    def _weigh(self, total: Vectors, excess: Vectors, mixing: Vectors) -> tuple[Vectors, Vectors]:
        """Each feature's say for a small difference, and the information in each block."""
        information = (total - 1) * mixing
        # Dividing by the information keeps a frequent or bursting feature from deciding alone.
        weights = (total > 1) * self._importance / (1.5 + information)
        information *= weights
        excess *= weights
        amounts = information @ self._blocks + np.float32(_LEAST_INFORMATION)
        return _USUAL * information - excess, amounts


def _scaled(closeness: Vectors) -> Figures:
    scaled: Figures = -np.log(np.maximum(_USUAL - closeness, 0) + 0.1, dtype=float)
    return scaled
