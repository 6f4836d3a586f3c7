"""PAN's metrics and Cllr.

`labels` are true for same authorship. A score of exactly 0.5 is unanswered. A metric that the
labels leave undefined, such as the AUC of one class, is NaN.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Keeps the loss of a wrong answer of 0 or 1 finite: about 20 bits.
_SMALLEST_PROBABILITY = 1e-6


def auc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a same-author problem outscores a different-author one; a tie is half."""
    same, different = map(np.sort, _by_class(labels, scores))
    doubled = different.searchsorted(same, "left") + different.searchsorted(same, "right")
    return _ratio(doubled.sum() / 2, len(same) * len(different))


def c_at_1(labels: ArrayLike, scores: ArrayLike) -> float:
    """Accuracy, with each unanswered problem credited at the rate of correct answers."""
    tp, fp, fn, tn, unanswered = _outcomes(labels, scores)
    total = tp + fp + fn + tn + unanswered
    return _ratio((tp + tn) * (total + unanswered), total * total)


def final(labels: ArrayLike, scores: ArrayLike) -> float:
    return auc(labels, scores) * c_at_1(labels, scores)


def f05u(labels: ArrayLike, scores: ArrayLike) -> float:
    """F0.5, with the unanswered counted as false negatives."""
    tp, fp, fn, _, unanswered = _outcomes(labels, scores)
    return 1.25 * tp / (1.25 * tp + 0.25 * (fn + unanswered) + fp) if tp else 0.0


def f1(labels: ArrayLike, scores: ArrayLike) -> float:
    """F1 over the answered problems."""
    tp, fp, fn, _, _ = _outcomes(labels, scores)
    return 2 * tp / (2 * tp + fp + fn) if tp else 0.0


def brier(labels: ArrayLike, scores: ArrayLike) -> float:
    """One less the mean squared error, so that higher is better."""
    errors = np.asarray(scores, float) - np.asarray(labels, bool)
    return 1 - _ratio((errors**2).sum(), len(errors))


PAN_METRICS = (auc, c_at_1, f05u, f1, brier)


def overall(labels: ArrayLike, scores: ArrayLike) -> float:
    return sum(metric(labels, scores) for metric in PAN_METRICS) / len(PAN_METRICS)


def cllr(labels: ArrayLike, probabilities: ArrayLike) -> float:
    """Log loss in bits, averaged over the classes present. Always answering 0.5 costs 1."""
    same, different = _by_class(labels, probabilities)
    losses = [
        -np.log2(np.maximum(given, _SMALLEST_PROBABILITY)).mean()
        for given in (same, 1 - different)
        if len(given)
    ]
    return _ratio(sum(losses), len(losses))


def decided(labels: ArrayLike, scores: ArrayLike) -> float:
    """The share of problems that were answered."""
    *answered, unanswered = _outcomes(labels, scores)
    return _ratio(sum(answered), sum(answered) + unanswered)


def right_when_decided(labels: ArrayLike, scores: ArrayLike) -> float:
    tp, fp, fn, tn, _ = _outcomes(labels, scores)
    return _ratio(tp + tn, tp + fp + fn + tn)


def false_different(labels: ArrayLike, scores: ArrayLike) -> float:
    """The share of all same-author problems that were called "different"."""
    same, _ = _by_class(labels, scores)
    return _ratio((same < 0.5).sum(), len(same))


def false_same(labels: ArrayLike, scores: ArrayLike) -> float:
    """The share of all different-author problems that were called "same"."""
    _, different = _by_class(labels, scores)
    return _ratio((different > 0.5).sum(), len(different))


def wrong_among_same(labels: ArrayLike, scores: ArrayLike) -> float:
    """The share of "same" verdicts that were wrong."""
    tp, fp, _, _, _ = _outcomes(labels, scores)
    return _ratio(fp, tp + fp)


def wrong_among_different(labels: ArrayLike, scores: ArrayLike) -> float:
    """The share of "different" verdicts that were wrong."""
    _, _, fn, tn, _ = _outcomes(labels, scores)
    return _ratio(fn, fn + tn)


def _by_class(
    labels: ArrayLike, scores: ArrayLike
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    same, values = np.asarray(labels, bool), np.asarray(scores, float)
    return values.compress(same), values.compress(~same)


def _outcomes(labels: ArrayLike, scores: ArrayLike) -> tuple[int, int, int, int, int]:
    """True and false positives, false and true negatives, and the unanswered."""
    same, different = _by_class(labels, scores)
    tp, fp, fn, tn = (
        int(np.count_nonzero(called))
        for called in (same > 0.5, different > 0.5, same < 0.5, different < 0.5)
    )
    return tp, fp, fn, tn, len(same) + len(different) - tp - fp - fn - tn


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
