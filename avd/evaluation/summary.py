"""Every figure of an evaluation, with its interval, and the reliability table."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from avd.evaluation import metrics
from avd.evaluation.intervals import Rows, Texts, intervals

_OF_SCORES = (
    *metrics.PAN_METRICS,
    metrics.final,
    metrics.overall,
    metrics.decided,
    metrics.right_when_decided,
    metrics.false_different,
    metrics.false_same,
    metrics.wrong_among_different,
    metrics.wrong_among_same,
)
_EDGES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
# Large evaluations have narrow intervals, which fewer draws place well enough.
_MOST_DRAWS, _FEWEST_DRAWS, _PROBLEMS_DRAWN = 1000, 200, 1_000_000


class Outcome(Struct, frozen=True, gc=False):
    """One labelled problem and its answer."""

    same: bool
    score: float
    probability: float
    texts: Texts


class Bin(Struct, frozen=True):
    """The problems whose probability is from `low` up to `high`, and the share that were same.

    Probabilities assume even odds, so both means give each label half of the whole weight.
    """

    low: float
    high: float
    problems: int
    probability: float
    same: float


class Summary(Struct, frozen=True):
    """A figure that the labels leave undefined is None, and has no interval."""

    problems: int
    same: int
    figures: dict[str, float | None]
    intervals: dict[str, tuple[float, float]]
    reliability: list[Bin]


def summarise(outcomes: Sequence[Outcome]) -> Summary:
    labels = np.array([outcome.same for outcome in outcomes], bool)
    scores = np.array([outcome.score for outcome in outcomes], float)
    probabilities = np.array([outcome.probability for outcome in outcomes], float)

    def measure(rows: Rows) -> list[float]:
        return list(_figures(labels[rows], scores[rows], probabilities[rows]).values())

    figures = _figures(labels, scores, probabilities)
    draws = min(max(_PROBLEMS_DRAWN // len(outcomes), _FEWEST_DRAWS), _MOST_DRAWS)
    bounds = intervals(measure, [outcome.texts for outcome in outcomes], draws).tolist()
    return Summary(
        problems=len(outcomes),
        same=int(labels.sum()),
        figures={name: None if math.isnan(value) else value for name, value in figures.items()},
        intervals={
            name: (low, high)
            for name, (low, high) in zip(figures, bounds, strict=True)
            # Where every draw agrees, as with no errors at all, resampling has measured nothing.
            if low < high and not math.isclose(low, high)
        },
        reliability=_reliability(labels, probabilities),
    )


def _figures(
    labels: NDArray[np.bool_], scores: NDArray[np.float64], probabilities: NDArray[np.float64]
) -> dict[str, float]:
    figures = {metric.__name__: metric(labels, scores) for metric in _OF_SCORES}
    figures["probability_auc"] = metrics.auc(labels, probabilities)
    figures["cllr"] = metrics.cllr(labels, probabilities)
    return figures


def _reliability(labels: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> list[Bin]:
    weights = 1 / np.where(labels, labels.sum(), (~labels).sum())
    places = np.searchsorted(_EDGES[1:-1], probabilities, "right")
    bins = []
    for place in sorted(set(places.tolist())):
        rows = places == place
        said, true = (np.average(x[rows], weights=weights[rows]) for x in (probabilities, labels))
        bins.append(
            Bin(_EDGES[place], _EDGES[place + 1], int(rows.sum()), float(said), float(true))
        )
    return bins
