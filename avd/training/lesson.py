"""What every method's training is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from avd.methods.interface import Parameters, Problem, Reference
from avd.training.folds import Fold


@dataclass(frozen=True)
class Lesson:
    """Labelled problems of one language. `advance(done, total)` reports progress."""

    problems: Sequence[Problem]
    labels: NDArray[np.bool_]
    folds: Sequence[Fold]
    reference: Reference
    advance: Callable[[int, int], None] = lambda done, total: None


@dataclass(frozen=True)
class Learned:
    """Parameters fitted on the whole lesson, and each problem's answer when it was held out.

    Both arrays are NaN for a problem that no fold tests.
    """

    parameters: Parameters
    probabilities: NDArray[np.float64]
    scores: NDArray[np.float64]
