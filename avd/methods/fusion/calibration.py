"""From evidence to a likelihood ratio.

The log ratio is a weighted sum of the scores plus an offset, bent towards a ceiling and a floor.
The weights are never negative. They, the offset and the floor come from a small network over the
conditions: how much text there is, how well the reference covers it, and so on.

A second network of the same form tells how likely the two sides are to be of different genres. A
true author who changes genre may look like a stranger, so that chance weakens evidence against.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from avd.methods.fusion.arrays import Figures
from avd.methods.interface import Parameters

# Which reference speaks: the model's own, or some documents.
Setting = Literal["alone", "folder"]
SETTINGS: tuple[Setting, ...] = ("alone", "folder")

# Fitting runs in single precision.
_Reals = NDArray[np.floating[Any]]

LN10 = float(np.log(10))
CEILING = 8.0
# The prior odds that a problem crosses genres, and the share of true authors whom that hides.
_CROSSING_ODDS, _HIDDEN = 0.06, 0.5


@dataclass(frozen=True)
class Limits:
    """All in log10: the bounds of the ratio, and the `careful` band's thresholds."""

    lowest: float
    different: float
    same: float
    highest: float


WIDEST = Limits(-CEILING / LN10, 0, 0, CEILING / LN10)


@dataclass(frozen=True)
class Weighing:
    """`log10_lr` is an offset plus the products of `weights` and the scores, row by row.

    `crossing` is the probability that known and unknown are of different genres.
    """

    log10_lr: Figures
    weights: Figures
    crossing: Figures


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


@dataclass(frozen=True)
class Calibration:
    authors: Network
    genres: Network
    limits: Limits = WIDEST

    def weigh(self, table: Mapping[str, Figures]) -> Weighing:
        run = self.authors.run(table)
        odds = _CROSSING_ODDS * np.exp(self.genres.run(table).log_lr)
        crossing = odds / (1 + odds)
        ratio = np.exp(run.log_lr)
        ratio += _HIDDEN * crossing * np.maximum(1 - ratio, 0)
        log10_lr = np.log10(ratio).clip(self.limits.lowest, self.limits.highest)
        scale = np.divide(
            log10_lr, run.total, out=np.full_like(log10_lr, 1 / LN10), where=run.total != 0
        )
        return Weighing(log10_lr, run.weights * scale[:, None], crossing)

    def stored(self, setting: Setting) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        values: dict[str, Any] = {"limits": vars(self.limits)}
        arrays: dict[str, NDArray[Any]] = {}
        for part in _NETWORKS:
            network = getattr(self, part)
            values[part] = {"scores": network.scores, "conditions": network.conditions}
            arrays |= {f"{setting}.{part}.{name}": getattr(network, name) for name in _ARRAYS}
        return values, arrays


_NETWORKS, _ARRAYS = ("authors", "genres"), ("ranges", "hidden", "output")


def load_calibration(parameters: Parameters, setting: Setting) -> Calibration:
    values = parameters.values["calibrations"][setting]
    authors, genres = (
        Network(
            tuple(values[part]["scores"]),
            tuple(values[part]["conditions"]),
            *(parameters.arrays[f"{setting}.{part}.{name}"] for name in _ARRAYS),
        )
        for part in _NETWORKS
    )
    return Calibration(authors, genres, Limits(**values["limits"]))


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
