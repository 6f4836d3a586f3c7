"""The calibrations, fitted on all trials and limited by trials of families that they never saw."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from avd.evaluation.metrics import cllr
from avd.methods.fusion.calibration import SETTINGS, Calibration, Setting
from avd.methods.fusion.evidence import SCORES
from avd.methods.interface import Parameters
from avd.training.fusion.calibration import Trials, fit_calibration, join_trials
from avd.training.fusion.limits import distribution, fit_limits
from recipes import corpora
from recipes.fusion.backgrounds import Learned


@dataclass(frozen=True)
class Series:
    """One corpus's trials."""

    name: str
    language: str
    family: str
    genre: str
    trials: Mapping[Setting, Trials]


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    distribution: dict[str, list[float]]
    error_rates: dict[str, float]


def _of_both(*names: str) -> list[str]:
    return [f"{side} {name}" for name in names for side in ("known", "unknown")]


_AMOUNTS = [*_of_both("length"), "known documents", "lone known", "closeness", "known closeness"]
CONDITIONS = {
    "alone": [
        *_AMOUNTS,
        *_of_both("noise", "energy", "cover"),
        *("known norm", "known agreement", "common ground", "genre gap"),
    ],
    "folder": [
        *_AMOUNTS,
        *_of_both("energy", "deviation", "residue", "circle", "rivals"),
        *(
            "writers",
            "few writers",
            "repeats",
            "distinctness",
            "gap",
            "shared circle",
            "shared rivals",
        ),
    ],
}
_FOLDS = 4
# Without a model or a reference nothing tells an unusual script from an unusual writer.
_GENERIC_ALONE = 0.45


def calibrate(series: list[Series], generic: bool) -> dict[Setting, Calibrated]:
    return {setting: _calibrate(series, setting, generic) for setting in SETTINGS}


def _calibrate(series: list[Series], setting: Setting, generic: bool) -> Calibrated:
    series = [each for each in series if setting in each.trials]
    # Half of the corpora are fiction. A genre's say grows only with the root of its size.
    genres: Counter[str] = Counter()
    for each in series:
        genres[each.genre] += each.trials[setting].weights.sum()
    parts = [each.trials[setting] for each in series]
    trials = join_trials(
        [
            replace(part, weights=part.weights / genres[each.genre] ** 0.5)
            for each, part in zip(series, parts, strict=True)
        ]
    )
    families = sorted({each.family for each in series})
    folds = np.repeat(
        [families.index(each.family) % _FOLDS for each in series],
        [len(part.labels) for part in parts],
    )
    unseen = np.zeros(len(folds))
    for fold in range(_FOLDS):
        fitted = fit_calibration(trials.where(folds != fold), SCORES, CONDITIONS[setting])
        unseen[folds == fold] = fitted.weigh(trials.where(folds == fold).table).log10_lr

    limits = fit_limits(trials.labels, unseen, trials.weights)
    if generic and setting == "alone":
        limits = replace(limits, lowest=-_GENERIC_ALONE, highest=_GENERIC_ALONE)
    unseen = unseen.clip(limits.lowest, limits.highest)
    same, different, weights = unseen >= limits.same, unseen <= limits.different, trials.balanced()
    return Calibrated(
        replace(fit_calibration(trials, SCORES, CONDITIONS[setting]), limits=limits),
        distribution(trials.labels, unseen, trials.weights),
        {
            "problems": len(unseen),
            "decided": round(float(weights @ (same | different)), 4),
            "false_different": round(float(2 * weights @ (different & trials.labels)), 4),
            "false_same": round(float(2 * weights @ (same & ~trials.labels)), 4),
            "cllr": round(cllr(trials.labels, 1 / (1 + 10**-unseen)), 3),
        },
    )


def assemble(learned: Learned, calibrated: Mapping[Setting, Calibrated]) -> Parameters:
    values: dict[str, Any] = {"generic": learned.lexicon is None, "calibrations": {}}
    arrays = dict(learned.arrays)
    for setting, each in calibrated.items():
        values["calibrations"][setting], theirs = each.calibration.stored(setting)
        arrays |= theirs
    values["distributions"] = {setting: each.distribution for setting, each in calibrated.items()}
    values["card"] = {
        "features": len(arrays["slots"]),
        "error_rates": {setting: each.error_rates for setting, each in calibrated.items()},
        "how the error rates were measured": (
            "With the careful band, on problems drawn from the corpora of all languages, each "
            "scored by a model and a calibration that lack its family of corpora. They include "
            "short texts, small folders, impostors on one topic and references of a wrong genre."
        ),
        "sources": [source.corpus.source for source in learned.sources],
        "terms of use": corpora.TERMS,
    }
    return Parameters(values, arrays)
