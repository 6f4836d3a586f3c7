"""What cross-validation showed, for the user and the model's card."""

import math

import numpy as np
from numpy.typing import NDArray

from avd.evaluation import metrics
from avd.training.lesson import Learned

Figures = dict[str, float | None]


def held_out_figures(learned: Learned, labels: NDArray[np.bool_]) -> Figures:
    """The figures over the problems that a fold tested; None where they are undefined."""
    tested = ~np.isnan(learned.probabilities)
    labels, scores = labels[tested], learned.scores[tested]
    probabilities = learned.probabilities[tested]
    figures = {
        "tested": len(labels),
        "auc": metrics.auc(labels, probabilities),
        "c_at_1": metrics.c_at_1(labels, scores),
        "cllr": metrics.cllr(labels, probabilities),
        "decided": metrics.decided(labels, scores),
        "right_when_decided": metrics.right_when_decided(labels, scores),
    }
    return {name: None if math.isnan(value) else round(value, 3) for name, value in figures.items()}
