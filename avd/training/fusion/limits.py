"""How far a likelihood ratio may go, and where verdicts begin, from cross-validated trials."""

import numpy as np

from avd.methods.fusion.arrays import Figures, Flags
from avd.methods.fusion.calibration import Limits

# The promise is 2% and 5%. The trials' narrow models favour "same", so only the first has a margin.
_FALSE_DIFFERENT, _FALSE_SAME = 0.013, 0.05
# However few errors there are, no verdict rests on less than 3 to 1.
_LEAST_EVIDENCE = float(np.log10(3))
_EDGES = np.linspace(-3, 3, 25)


def fit_limits(labels: Flags, log10_lrs: Figures, weights: Figures) -> Limits:
    def quantile(chosen: Flags, share: float) -> float:
        return float(
            np.quantile(log10_lrs[chosen], share, weights=weights[chosen], method="inverted_cdf")
        )

    different = min(-_LEAST_EVIDENCE, quantile(labels, _FALSE_DIFFERENT))
    same = max(_LEAST_EVIDENCE, quantile(~labels, 1 - _FALSE_SAME))
    # The error rates alone set the thresholds, so a bound never stops short of one.
    return Limits(
        lowest=min(different, -_bound(-log10_lrs, ~labels, weights)),
        different=different,
        same=same,
        highest=max(same, _bound(log10_lrs, labels, weights)),
    )


def distribution(labels: Flags, log10_lrs: Figures, weights: Figures) -> dict[str, list[float]]:
    """The fields of a `Distribution`."""
    inside = log10_lrs.clip(_EDGES[0], _EDGES[-1])
    shares = {"edges": _EDGES.tolist()}
    for name, chosen in (("same", labels), ("different", ~labels)):
        counts = np.histogram(inside[chosen], _EDGES, weights=weights[chosen])[0]
        shares[name] = (counts / counts.sum()).tolist()
    return shares


def _bound(log10_lrs: Figures, supported: Flags, weights: Figures) -> float:
    """The highest ratio at which acting on the evidence still beats ignoring it.

    One more misleading trial is assumed than was seen, so that a few trials give a low bound.
    """
    ours, theirs = (
        weights[supported] / weights[supported].sum(),
        weights[~supported] / weights[~supported].sum(),
    )
    unseen, bound = theirs @ theirs, 0.5
    for level in np.arange(0.5, 3.01, 0.05):
        missed = ours @ (log10_lrs[supported] <= level)
        misled = theirs @ (log10_lrs[~supported] > level) + unseen
        if missed + 10**level * misled >= 1:
            break
        bound = round(float(level), 2)
    return bound
