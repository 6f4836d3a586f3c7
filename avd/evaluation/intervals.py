"""Confidence intervals that allow for problems sharing their documents."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
# The keys of a problem's known documents and of its unknown: equal keys mean the same text.
Texts = tuple[Sequence[Hashable], Hashable]


def intervals(
    measure: Callable[[Rows], Sequence[float]], texts: Sequence[Texts], draws: int = 1000
) -> NDArray[np.float64]:
    """95% intervals, (figures, 2), of the figures that `measure` gives for some of the problems.

    A figure that is undefined in over half of the draws has an interval of NaN.
    """
    figures = np.array([measure(rows) for rows in resample(texts, draws) if len(rows)])
    bounds = np.full((figures.shape[1], 2), np.nan)
    for column, drawn in enumerate(figures.T):
        defined = np.sort(drawn[~np.isnan(drawn)])
        if 2 * len(defined) >= len(figures):
            tail = len(defined) // 40
            bounds[column] = defined[tail], defined[-1 - tail]
    return bounds


def resample(texts: Sequence[Texts], draws: int) -> Iterator[Rows]:
    """Seeded bootstrap samples of problem numbers, drawn by document.

    Each document is drawn a Poisson number of times, and a problem as often as the product for
    its unknown and its most widely shared known document. A document that no other problem holds
    adds no dependence and is passed over, so unrelated problems get the ordinary bootstrap.
    """
    uses = Counter(key for known, unknown in texts for key in dict.fromkeys((*known, unknown)))
    numbers = {key: number for number, key in enumerate(uses, 1)}
    factors = np.zeros((len(texts), 2), np.intp)
    for row, (known, unknown) in enumerate(texts):
        commonest = max(known, key=lambda key: (uses[key], numbers[key]), default=unknown)
        shared = {numbers[key] for key in (commonest, unknown) if uses[key] > 1}
        factors[row, : len(shared) or 1] = sorted(shared) or numbers[unknown]
    drawn, places = np.unique(factors, return_inverse=True)
    generator = np.random.default_rng(0)
    for _ in range(draws):
        times = np.where(drawn == 0, 1, generator.poisson(size=len(drawn)))[places]
        yield np.repeat(np.arange(len(texts)), times[:, 0] * times[:, 1])
