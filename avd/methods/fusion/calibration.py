"""From evidence to a likelihood ratio.

One network gives the ratio. Others watch for the two cases in which it misleads: a true author who
changes genre may look like a stranger, and a reference of another genre makes all texts alike.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from avd.methods.fusion.arrays import Figures
from avd.methods.fusion.network import CEILING, Network, quotient
from avd.methods.interface import Parameters

# Which reference speaks: the model's own, or some documents.
Setting = Literal["alone", "folder"]
SETTINGS: tuple[Setting, ...] = ("alone", "folder")

LN10 = float(np.log(10))
# The prior odds that a problem crosses genres, and the share of true authors whom that hides.
_CROSSING_ODDS, _HIDDEN = 0.06, 0.3
# The prior odds that a reference is of a wrong genre: a workspace's, and one that was given.
_UNCOVERED_ODDS = {False: 0.15, True: 3.0}
# In a short text one shared word can look like a style. The ratio is at most its tokens over this.
_TOKENS_A_UNIT = 13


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

    `crossing` is the probability that known and unknown are of different genres, and
    `uncovered` that the reference is of another genre than they are.
    """

    log10_lr: Figures
    weights: Figures
    crossing: Figures
    uncovered: Figures


@dataclass(frozen=True)
class Calibration:
    """`authors` weighs all scores, and `direct` only the first few, which need no reference.

    `genres` gives the odds of `Weighing.crossing`, and `cover` of `uncovered`. Alone there is no
    `cover` or `direct`: every trial there has a reference of other genres.
    """

    networks: Mapping[str, Network]
    limits: Limits = WIDEST

    def weigh(self, table: Mapping[str, Figures], given: bool = False) -> Weighing:
        """`given` is for a reference that the user chose."""
        runs = {name: network.run(table) for name, network in self.networks.items()}
        log_lr, weights = runs["authors"].log_lr, runs["authors"].shares()
        uncovered = np.zeros(len(log_lr))
        if direct := runs.get("direct"):
            uncovered = _chance(runs["cover"].log_lr + np.log(_UNCOVERED_ODDS[given]))
            chance = (1 - uncovered) * _chance(log_lr) + uncovered * _chance(direct.log_lr)
            mixed = np.log(chance / (1 - chance))
            # The mixed ratio lies between the two, and takes each one's terms in that proportion.
            share = quotient(mixed - direct.log_lr, log_lr - direct.log_lr).clip(0, 1)[:, None]
            log_lr, weights = mixed, share * weights
            weights[:, : direct.weights.shape[1]] += (1 - share) * direct.shares()
        crossing = _chance(runs["genres"].log_lr + np.log(_CROSSING_ODDS))
        ratio = np.exp(log_lr)
        ratio += _HIDDEN * crossing * np.maximum(1 - ratio, 0)
        most = np.exp(np.minimum(table["known length"], table["unknown length"])) / _TOKENS_A_UNIT
        most = np.maximum(most, 1)
        ratio = ratio.clip(1 / most, most)
        log10_lr = np.log10(ratio).clip(self.limits.lowest, self.limits.highest)
        weights *= quotient(log10_lr * LN10, log_lr)[:, None] / LN10
        return Weighing(log10_lr, weights, crossing, uncovered)

    def stored(self, setting: Setting) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        names = {
            part: {"scores": network.scores, "conditions": network.conditions}
            for part, network in self.networks.items()
        }
        arrays = {
            f"{setting}.{part}.{name}": getattr(network, name)
            for part, network in self.networks.items()
            for name in _ARRAYS
        }
        return {"limits": vars(self.limits), "networks": names}, arrays


_ARRAYS = ("ranges", "hidden", "output")


def load_calibration(parameters: Parameters, setting: Setting) -> Calibration:
    values = parameters.values["calibrations"][setting]
    networks = {
        part: Network(
            tuple(names["scores"]),
            tuple(names["conditions"]),
            *(parameters.arrays[f"{setting}.{part}.{name}"] for name in _ARRAYS),
        )
        for part, names in values["networks"].items()
    }
    return Calibration(networks, Limits(**values["limits"]))


def _chance(log_odds: Figures) -> Figures:
    chance: Figures = 1 / (1 + np.exp(-log_odds))
    return chance
