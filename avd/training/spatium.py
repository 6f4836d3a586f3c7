"""SPATIUM decides without training; labelled problems only set how sure its answers sound."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from avd.methods.interface import Parameters, Problem, Reference
from avd.methods.spatium.impostors import gather_impostors
from avd.methods.spatium.method import SpatiumVerifier
from avd.options import Options
from avd.training.lesson import Learned, Lesson
from avd.training.slopes import fit_slope, held_out_probabilities


def train(base: Parameters, lesson: Lesson) -> Learned:
    """Refit the slope for the lesson's kind of impostors. The model's own stay the base's."""
    ratios = measure_ratios(base, lesson.problems, lesson.reference)
    margins = -np.log(ratios)
    setting = "reference" if lesson.reference.documents else "model"
    slopes = {**base.values["slopes"], setting: fit_slope(margins, lesson.labels)}
    probabilities = held_out_probabilities(margins, lesson.labels, lesson.folds)
    undecided = (np.abs(ratios - 1) <= Options().spatium.band) & ~np.isnan(probabilities)
    parameters = Parameters({**base.values, "slopes": slopes}, base.arrays)
    return Learned(parameters, probabilities, np.where(undecided, 0.5, probabilities))


def measure_ratios(
    parameters: Parameters, problems: Sequence[Problem], reference: Reference
) -> NDArray[np.float64]:
    impostors = gather_impostors(reference, parameters)
    if not len(impostors):
        return np.ones(len(problems))
    verifier = SpatiumVerifier(impostors, {}, Options().spatium)
    return np.concatenate([comparison.ratios for comparison in verifier.compare(problems)])
