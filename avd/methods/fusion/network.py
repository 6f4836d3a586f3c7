"""A small network that turns scores into a log likelihood ratio.

The log ratio is a weighted sum of the scores plus an offset, bent towards a ceiling and a floor.
The weights are never negative. They, the offset and the floor depend on the conditions: how much
text there is, how well the reference covers it, and so on.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from avd.methods.fusion.arrays import Figures

CEILING = 8.0
# Fitting runs in single precision.
_Reals = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Network:
    """`ranges` holds each condition's lowest and highest value, mean and deviation.

    `hidden` is (conditions + 1, units). `output` is (conditions + 1 + units, scores + 2).
    """

    scores: tuple[str, ...]
    conditions: tuple[str, ...]
    ranges: Figures
    hidden: Figures
    output: Figures

    def inputs(self, table: Mapping[str, Figures]) -> tuple[Figures, Figures]:
        """The scores, and the conditions held to the range seen, with a last column of 1."""
        lowest, highest, mean, deviation = self.ranges
        seen = np.array([table[name] for name in self.conditions]).T.clip(lowest, highest)
        conditions = np.ones((len(seen), len(mean) + 1))
        conditions[:, :-1] = (seen - mean) / deviation
        return np.array([table[name] for name in self.scores]).T, conditions

    def run(self, table: Mapping[str, Figures]) -> "Pass":
        return Pass(*self.inputs(table), self.hidden, self.output)


class Pass:
    """One pass through the network, with the steps that fitting needs. `log_lr` is natural."""

    def __init__(self, scores: _Reals, conditions: _Reals, hidden: _Reals, output: _Reals) -> None:
        self.units = np.tanh(conditions @ hidden)
        self.layer = np.hstack([conditions, self.units])
        outputs = self.layer @ output
        positive = np.log1p(np.exp(np.minimum(outputs[:, :-1], 30)))
        self.weights, self.floor = positive[:, :-1], positive[:, -1]
        self.total = np.vecdot(self.weights, scores) + outputs[:, -1]
        self.bound = np.where(self.total > 0, CEILING, self.floor + 0.1)
        self.bent = np.tanh(self.total / self.bound)
        self.log_lr = self.bound * self.bent

    def shares(self) -> Figures:
        """The weights of the scores in `log_lr`, after the bend."""
        shares: Figures = self.weights * quotient(self.log_lr, self.total)[:, None]
        return shares


def quotient(part: Figures, whole: Figures) -> Figures:
    """Their quotient, or 1 where both vanish."""
    return np.divide(part, whole, out=np.ones_like(part), where=np.abs(whole) > 1e-9)
