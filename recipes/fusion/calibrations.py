"""The calibrations, fitted on all trials and limited by trials of families that they never saw."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from avd.methods.fusion.arrays import Flags
from avd.methods.fusion.calibration import SETTINGS, Calibration, Setting
from avd.methods.fusion.evidence import SCORES
from avd.methods.fusion.network import Network
from avd.methods.interface import Parameters
from avd.training.fusion.limits import distribution, fit_limits
from avd.training.fusion.network import Trials, fit_network, join_trials
from recipes import corpora
from recipes.fusion.backgrounds import Learned
from recipes.fusion.trials import of_kind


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


def _of_both(*names: str) -> list[str]:
    return [f"{side} {name}" for name in names for side in ("known", "unknown")]


_AMOUNTS = [*_of_both("length"), "known documents", "lone known", "closeness", "known closeness"]
CONDITIONS = {
    "alone": [
        *_AMOUNTS,
        *_of_both("noise", "energy", "cover"),
        *("known norm", "known agreement", "common ground", "genre gap", "narrowness"),
    ],
    "folder": [
        *_AMOUNTS,
        *_of_both("energy", "deviation", "residue", "circle", "rivals"),
        *("writers", "few writers", "repeats", "gap", "rift", "camp"),
        *("shared circle", "shared rivals", "mutual"),
    ],
}
_GENRE_SCORE = {"alone": "genre gap", "folder": "rift"}
_DIRECT = [name for name in SCORES if name.startswith("direct")]
# Changes of genre have a network of their own, so the PAN sets that cross genres count for less.
_ACROSS, _SAY_ACROSS = "across genres", 0.3
_STIFFNESS = {"alone": 4, "folder": 1}
_FOLDS = 4
# Without a reference a shared subject can pass for a shared author, so the evidence stays weak.
_HIGHEST_ALONE = 0.95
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
    say = {genre: _SAY_ACROSS ** (genre == _ACROSS) / total**0.5 for genre, total in genres.items()}
    trials = join_trials(
        [
            replace(part, weights=part.weights * say[each.genre])
            for each, part in zip(series, parts, strict=True)
        ]
    )
    families = sorted({each.family for each in series})
    sizes = [len(part.labels) for part in parts]
    folds = np.repeat([families.index(each.family) % _FOLDS for each in series], sizes)
    # The guards learn from all folds, and not from sets in which only some problems cross genres.
    mixed = np.repeat([each.genre == _ACROSS for each in series], sizes)
    guards = _fit_guards(trials.where(~mixed), setting)
    usual = ~of_kind(trials, "across genres")
    if setting == "folder":
        usual &= ~of_kind(trials, "wrong genre")

    def fit(chosen: Flags) -> Calibration:
        authors = fit_network(
            trials.where(chosen), SCORES, CONDITIONS[setting], _STIFFNESS[setting]
        )
        return Calibration({"authors": authors, **guards})

    unseen = np.zeros(len(folds))
    for fold in range(_FOLDS):
        fitted = fit(usual & (folds != fold))
        unseen[folds == fold] = fitted.weigh(trials.where(folds == fold).table).log10_lr
    plain = of_kind(trials, "plain")
    labels, unseen, weights = trials.labels[plain], unseen[plain], trials.weights[plain]
    limits = fit_limits(labels, unseen, weights)
    if setting == "alone":
        limits = replace(limits, highest=min(limits.highest, _HIGHEST_ALONE))
    if generic and setting == "alone":
        limits = replace(limits, lowest=-_GENERIC_ALONE, highest=_GENERIC_ALONE)
    return Calibrated(
        replace(fit(usual), limits=limits),
        distribution(labels, unseen.clip(limits.lowest, limits.highest), weights),
    )


def _fit_guards(trials: Trials, setting: Setting) -> dict[str, Network]:
    """The networks that tell when not to trust the main one, and what to trust instead."""
    everything = [*CONDITIONS[setting], *SCORES]
    across = of_kind(trials, "across genres")
    # Genres are to be told from authors, so only different people's texts stand against them.
    crossings = replace(trials, labels=across).where(~trials.labels)
    guards = {"genres": fit_network(crossings, [_GENRE_SCORE[setting]], everything)}
    if setting == "folder":
        trials = trials.where(~across)
        covers = replace(trials, labels=of_kind(trials, "wrong genre"))
        guards["cover"] = fit_network(covers, ["unknown energy"], everything)
        guards["direct"] = fit_network(trials, _DIRECT, _AMOUNTS)
    return guards


def assemble(learned: Learned, calibrated: Mapping[Setting, Calibrated]) -> Parameters:
    values: dict[str, Any] = {"generic": learned.lexicon is None, "calibrations": {}}
    arrays = dict(learned.arrays)
    for setting, each in calibrated.items():
        values["calibrations"][setting], theirs = each.calibration.stored(setting)
        arrays |= theirs
    values["distributions"] = {setting: each.distribution for setting, each in calibrated.items()}
    values["card"] = {
        "features": len(arrays["slots"]),
        "sources": [source.corpus.source for source in learned.sources],
        "terms of use": corpora.TERMS,
    }
    return Parameters(values, arrays)
