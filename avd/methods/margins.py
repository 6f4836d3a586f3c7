"""From a published method's margin, which is zero at its threshold, to a probability."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Neither paper's method supports odds of more than about 100 to 1.
_REACH = 0.49


def probability(margins: ArrayLike, slope: float) -> NDArray[np.float64]:
    """A logistic curve through 0.5, scaled to run from 0.01 to 0.99."""
    return np.asarray(0.5 + _REACH * np.tanh(slope * np.asarray(margins, float) / 2))
