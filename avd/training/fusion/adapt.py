"""A user's `fusion`: the shipped one, their documents as reference, a nudged calibration."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from avd.engine.census import in_folder_setting
from avd.methods.fusion.arrays import Figures
from avd.methods.fusion.calibration import Calibration
from avd.methods.fusion.cohort import FEWEST_WRITERS
from avd.methods.fusion.evidence import Examiner, gather_cohort
from avd.methods.fusion.method import Fusion
from avd.methods.fusion.profiles import Profile, authors_holding, pack_profiles, read_profiles
from avd.methods.fusion.views import Lexicon, lexicon_of
from avd.methods.interface import Parameters, Problem, ReferenceDocument
from avd.training.fusion.network import Trials, join_trials, refit
from avd.training.fusion.people import people_of
from avd.training.lesson import Learned, Lesson

_MOST_DOCUMENTS, _MOST_OF_A_PERSON = 500, 8
# A stored feature is used by this many people, so that no rare phrase of anybody's is kept.
_FEWEST_PEOPLE = 3
# How far the shipped calibration is expected to be off on a new kind of text, as deviations.
_OFF_IN_WEIGHTS, _OFF_IN_OFFSET, _OFF_IN_NEIGHBOURS = 1.2, 0.5, 0.4
# Length is left out: it may be tied to the labels in the user's problems, but must not push.
_NEIGHBOURS = [
    f"{side} {name}" for side in ("known", "unknown", "shared") for name in ("circle", "rivals")
]


def train(base: Parameters, lesson: Lesson) -> Learned:
    method = Fusion(base)
    lexicon = method.lexicon or lexicon_of(lesson.reference.documents)
    shipped = method.calibrations["folder"]

    tested, parts = [], []
    for done, fold in enumerate(lesson.folds):
        lesson.advance(done, len(lesson.folds) + 1)
        stored = _profiles(
            [lesson.problems[n] for n in fold.train], lesson.labels[fold.train].tolist(), lexicon
        )
        reference, problems = in_folder_setting([lesson.problems[n] for n in fold.test])
        if cohort := gather_cohort(
            method.background, read_profiles(reference.documents, lexicon) + stored
        ):
            table = Examiner(cohort, lexicon).examine(problems).table
            usable = table["eligible writers"] >= FEWEST_WRITERS
            tested.append(fold.test[usable])
            parts.append(
                Trials(table, lesson.labels[fold.test], np.ones(len(usable))).where(usable)
            )

    log10_lrs = np.full(len(lesson.problems), np.nan)
    for held_out, rows in enumerate(tested):
        nudged = _nudge(shipped, parts[:held_out] + parts[held_out + 1 :])
        log10_lrs[rows] = nudged.weigh(parts[held_out].table).log10_lr
    probabilities: Figures = 1 / (1 + 10**-log10_lrs)
    undecided = (shipped.limits.different < log10_lrs) & (log10_lrs < shipped.limits.same)

    arrays = {
        name: array for name, array in base.arrays.items() if not name.startswith("reference.")
    }
    arrays |= _nudge(shipped, parts).stored("folder")[1] | {"lexicon": lexicon.hashes}
    arrays |= pack_profiles(_profiles(lesson.problems, lesson.labels.tolist(), lexicon))
    return Learned(
        Parameters(base.values, arrays), probabilities, np.where(undecided, 0.5, probabilities)
    )


def _profiles(
    problems: Sequence[Problem], labels: Sequence[bool], lexicon: Lexicon
) -> list[Profile]:
    """People with several documents come first: they show how one author varies."""
    people = sorted(people_of(problems, labels).items(), key=lambda person: len(person[1]) < 2)
    # Few people with many documents each may still fill the reference.
    most = max(_MOST_OF_A_PERSON, _MOST_DOCUMENTS // len(people))
    documents = [
        ReferenceDocument(each, f"stored {name}")
        for name, theirs in people
        for each in theirs[:most]
    ]
    profiles = read_profiles(documents[:_MOST_DOCUMENTS], lexicon)
    common = authors_holding(profiles) >= _FEWEST_PEOPLE
    return [profile.restricted(common) for profile in profiles]


def _nudge(shipped: Calibration, parts: Sequence[Trials]) -> Calibration:
    """The most probable calibration, given the trials and that the shipped one is about right."""
    if len({label for part in parts for label in part.labels.tolist()}) < 2:
        return shipped
    trials, network = join_trials(parts), shipped.networks["authors"]
    deviations = np.full(network.output.shape, 1e-3)
    constant = len(network.conditions)
    deviations[constant], deviations[constant, -1] = _OFF_IN_WEIGHTS, _OFF_IN_OFFSET
    deviations[[network.conditions.index(name) for name in _NEIGHBOURS], -1] = _OFF_IN_NEIGHBOURS
    count = 1 / np.square(trials.balanced()).sum()
    nudged = refit(network, trials, 1 / (2 * count * np.square(deviations)))
    return replace(shipped, networks={**shipped.networks, "authors": nudged})
