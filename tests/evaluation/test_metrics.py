import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss, f1_score, roc_auc_score

from avd.evaluation import metrics
from avd.evaluation.intervals import intervals

# 3 true and 1 false "same", 2 true and 2 false "different", and 2 unanswered.
LABELS = [1, 1, 1, 0, 0, 0, 1, 1, 1, 0]
SCORES = [0.9, 0.8, 0.6, 0.7, 0.1, 0.2, 0.3, 0.4, 0.5, 0.5]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 10)), max_size=40))
def test_they_agree_with_scikit_learn_ties_included(rows):
    labels, tenths = map(np.array, zip((True, 7), (False, 3), *rows, strict=True))
    scores, answered = tenths / 10, tenths != 5
    assert metrics.auc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))
    assert metrics.brier(labels, scores) == pytest.approx(1 - brier_score_loss(labels, scores))
    expected = f1_score(labels[answered], scores[answered] > 0.5)
    assert metrics.f1(labels, scores) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metric", "value"),
    [
        (metrics.auc, 17.5 / 24),
        (metrics.c_at_1, (5 + 2 * 5 / 10) / 10),
        (metrics.final, 17.5 / 24 * 0.6),
        (metrics.f05u, 3.75 / (3.75 + 0.25 * 4 + 1)),
        (metrics.f1, 6 / 9),
        (metrics.brier, 0.79),
        (metrics.overall, (17.5 / 24 + 0.6 + 3.75 / 5.75 + 6 / 9 + 0.79) / 5),
        (metrics.decided, 0.8),
        (metrics.right_when_decided, 5 / 8),
        (metrics.false_same, 1 / 4),
        (metrics.false_different, 2 / 6),
        (metrics.wrong_among_same, 1 / 4),
        (metrics.wrong_among_different, 2 / 4),
    ],
)
def test_a_worked_example(metric, value):
    assert metric(LABELS, SCORES) == pytest.approx(value)


def test_cllr_weighs_the_classes_alike_and_stays_finite():
    assert metrics.cllr([1, 1, 1, 0], [0.5] * 4) == 1
    assert metrics.cllr([1, 1, 1, 0], [1, 1, 1, 0.75]) == 1
    assert metrics.cllr([1, 1], [0.25, 0.25]) == 2
    assert 10 < metrics.cllr([1, 0], [0, 1]) < 30


def test_what_the_labels_leave_undefined_is_nan():
    assert math.isnan(metrics.auc([1, 1], [0.2, 0.9]))
    assert math.isnan(metrics.right_when_decided([1, 0], [0.5, 0.5]))
    assert math.isnan(metrics.c_at_1([], []))


def width(values, texts):
    [[low, high]] = intervals(lambda rows: [values[rows].mean() if len(rows) else np.nan], texts)
    assert low < values.mean() < high
    return high - low


def test_unrelated_problems_get_the_ordinary_interval():
    values = np.arange(400) % 2
    texts = [([f"k{n}", f"l{n}"], f"u{n}") for n in range(400)]
    assert width(values, texts) == pytest.approx(2 * 1.96 * 0.5 / 20, rel=0.15)


@pytest.mark.parametrize("shared", ["known", "unknown"])
def test_problems_that_share_a_document_count_as_one(shared):
    groups = np.arange(400) // 16
    texts = [
        ([f"k{group}"], f"u{n}") if shared == "known" else ([f"k{n}"], f"u{group}")
        for n, group in enumerate(groups)
    ]
    assert width(groups % 2, texts) == pytest.approx(2 * 1.96 * 0.5 / 5, rel=0.15)
