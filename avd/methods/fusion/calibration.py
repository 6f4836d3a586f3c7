"""From evidence to a likelihood ratio.

The log ratio is a weighted sum of the scores plus an offset, bent towards a ceiling and a floor.
The weights are never negative. They, the offset and the floor come from a small network over the
conditions: how much text there is, how well the reference covers it, and so on.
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

LN10 = float(np.log(10))
CEILING = 8.0


@dataclass(frozen=True)
class Limits:
    """All in log10: the bounds of the ratio, and the `careful` band's thresholds."""

    lowest: float
    different: float
    same: float
    highest: float


@dataclass(frozen=True)
class Weighing:
    """`log10_lr` is `offset` plus the products of `weights` and the scores, row by row."""

    log10_lr: Figures
    weights: Figures
    offset: Figures


@dataclass(frozen=True)
class Calibration:
    """`ranges` holds each condition's lowest and highest value, mean and deviation.

    `hidden` is (conditions + 1, units). `output` is (conditions + 1 + units, scores + 2).
    """

    scores: tuple[str, ...]
    conditions: tuple[str, ...]
    ranges: Figures
    hidden: Figures
    output: Figures
    limits: Limits

    def inputs(self, table: Mapping[str, Figures]) -> tuple[Figures, Figures]:
        """The scores, and the conditions held to the range seen, with a last column of 1."""
        lowest, highest, mean, deviation = self.ranges
        seen = np.array([table[name] for name in self.conditions]).T.clip(lowest, highest)
        conditions = np.ones((len(seen), len(mean) + 1))
        conditions[:, :-1] = (seen - mean) / deviation
        return np.array([table[name] for name in self.scores]).T, conditions

    def weigh(self, table: Mapping[str, Figures]) -> Weighing:
        run = Pass(*self.inputs(table), self.hidden, self.output)
        log10_lr = (run.log_lr / LN10).clip(self.limits.lowest, self.limits.highest)
        scale = np.divide(
            log10_lr, run.total, out=np.full_like(log10_lr, 1 / LN10), where=run.total != 0
        )
        return Weighing(log10_lr, run.weights * scale[:, None], run.offset * scale)

    def stored(self, setting: Setting) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        values = {"scores": self.scores, "conditions": self.conditions, "limits": vars(self.limits)}
        arrays = {f"{setting}.{name}": getattr(self, name) for name in _ARRAYS}
        return values, arrays


_ARRAYS = ("ranges", "hidden", "output")


def load_calibration(parameters: Parameters, setting: Setting) -> Calibration:
    values = parameters.values["calibrations"][setting]
    ranges, hidden, output = (
        np.asarray(parameters.arrays[f"{setting}.{name}"]) for name in _ARRAYS
    )
    names = tuple(values["scores"]), tuple(values["conditions"])
    return Calibration(*names, ranges, hidden, output, Limits(**values["limits"]))


class Pass:
    """One pass through the network, with the steps that fitting needs. `log_lr` is natural."""

    def __init__(
        self, scores: Figures, conditions: Figures, hidden: Figures, output: Figures
    ) -> None:
        self.units = np.tanh(conditions @ hidden)
        self.layer = np.hstack([conditions, self.units])
        outputs = self.layer @ output
        positive = np.log1p(np.exp(np.minimum(outputs[:, :-1], 30)))
        self.weights, self.floor, self.offset = positive[:, :-1], positive[:, -1], outputs[:, -1]
        self.total = np.vecdot(self.weights, scores) + self.offset
        self.bound = np.where(self.total > 0, CEILING, self.floor + 0.1)
        self.bent = np.tanh(self.total / self.bound)
        self.log_lr = self.bound * self.bent
