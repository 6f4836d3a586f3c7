"""How steeply a published method's margin turns into a probability."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from avd.methods.margins import probability
from avd.training.folds import Fold

_SLOPES = np.geomspace(0.02, 50, 160)


def fit_slope(margins: NDArray[np.float64], labels: NDArray[np.bool_]) -> float:
    """The slope of least log loss, with both labels weighed alike. NaN margins are passed over.

    The targets are Platt's, which keep a few problems, all of them right, from claiming certainty.
    """
    measured = ~np.isnan(margins)
    signed = np.where(labels, margins, -margins)[measured]
    kinds = labels[measured].astype(np.intp)
    sizes = np.bincount(kinds, minlength=2)[kinds]
    targets = (sizes + 1) / (sizes + 2)
    right = probability(_SLOPES[:, None] * signed, 1)
    losses = -(targets * np.log(right) + (1 - targets) * np.log1p(-right)) / sizes
    return round(float(_SLOPES[losses.sum(1).argmin()]), 4)


def held_out_probabilities(
    margins: NDArray[np.float64], labels: NDArray[np.bool_], folds: Sequence[Fold]
) -> NDArray[np.float64]:
    """Each fold's probabilities by the slope of the others; NaN for an example in no fold."""
    probabilities = np.full(len(labels), np.nan)
    for fold in folds:
        slope = fit_slope(margins[fold.train], labels[fold.train])
        probabilities[fold.test] = probability(margins[fold.test], slope)
    return probabilities
