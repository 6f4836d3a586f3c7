import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from avd.methods.eer.features import GRID
from avd.methods.eer.method import Eer
from avd.methods.interface import Reference
from avd.training import eer
from avd.training.examples import labels_of
from avd.training.folds import split_folds
from avd.training.lesson import Lesson
from avd.training.slopes import fit_slope
from tests.methods import readings
from tests.methods.samples import examples

coarse = st.integers(0, 12).map(lambda twelfths: twelfths / 12)


def threshold(yes, no):
    labels = np.array([True] * len(yes) + [False] * len(no))
    return eer.equal_error_thresholds(np.array([*yes, *no], float)[:, None], labels)[0]


@given(st.lists(st.tuples(coarse, coarse), min_size=1, max_size=12))
def test_balanced_thresholds_are_algorithm_5s_ties_included(pairs):
    yes, no = zip(*pairs, strict=True)
    assert threshold(yes, no) == readings.eer_threshold(yes, no)


@given(st.lists(st.integers(0, 999), min_size=2, max_size=30, unique=True), st.integers(1, 29))
def test_no_other_threshold_makes_unbalanced_errors_more_equal(values, split):
    split = min(split, len(values) - 1)
    yes, no = np.array(values[:split]), np.array(values[split:])

    def imbalance(at):
        return abs((yes < at).mean() - (no > at).mean())

    best = min(imbalance(value + 0.5) for value in values)
    assert imbalance(threshold(yes, no)) == pytest.approx(best)


def test_repeating_one_label_does_not_move_the_threshold():
    yes, no = [0.4, 0.6, 0.7, 0.8], [0.1, 0.2, 0.3, 0.65]
    assert threshold(yes * 5, no) == threshold(yes, no) == 0.5


def test_problems_without_the_feature_do_not_move_the_threshold():
    assert threshold([0.8, np.nan, np.nan], [0.4, np.nan]) == pytest.approx(0.6)
    assert threshold([np.nan], [0.4]) == 0.5


@pytest.mark.parametrize("seed", range(4))
def test_both_models_agree_with_the_plain_reading(seed):
    labels = np.arange(24) % 2 == 0
    table = np.random.default_rng(seed).integers(0, 30, (24, len(GRID))) / 32 + labels[:, None] / 16
    columns = dict(zip(GRID, table.T.tolist(), strict=True))
    chosen, members, right = readings.eer_models(columns, labels.tolist())
    ensemble = eer.fit(table, labels)
    assert [(rule.cell, rule.threshold, rule.accuracy) for rule in ensemble.rules] == [
        (rule["cell"], rule["threshold"], rule["right"] / 24) for rule in chosen.values()
    ]
    assert (ensemble.members, ensemble.accuracy) == (members, right / 24)
    assert (np.sign(eer.apply(ensemble, table)) == np.where(labels, 1, -1)).sum() == right


def learn(labelled, labels):
    problems = [example.problem for example in labelled]
    return eer.train(Lesson(problems, labels, split_folds(labelled), Reference()))


def test_a_trained_model_tells_new_writers_apart():
    labelled = examples(50)
    learned = learn(labelled[:30], labels_of(labelled[:30]))
    findings = Eer(learned.parameters).verify([example.problem for example in labelled[30:]])
    said = np.array([finding.verdict == "same" for finding in findings])
    assert (said == labels_of(labelled[30:])).mean() >= 0.8


def test_meaningless_labels_look_learnable_in_training_but_not_when_held_out():
    labelled = examples(60, words=80)
    labels = np.random.default_rng(0).permutation(labels_of(labelled))
    learned = learn(labelled, labels)
    assert learned.parameters.values["ensemble"]["accuracy"] > 0.6
    assert ((learned.scores > 0.5) == labels).mean() < 0.6
    assert np.abs(learned.probabilities - 0.5).mean() < 0.1


def test_the_slope_that_made_the_labels_is_found():
    generator = np.random.default_rng(0)
    margins = generator.normal(size=4000)
    labels = generator.random(4000) < 1 / (1 + np.exp(-2 * margins))
    assert fit_slope(margins, labels) == pytest.approx(2, rel=0.15)


def test_a_few_right_answers_do_not_make_it_certain():
    assert fit_slope(np.array([1.0, 1, -1, -1]), np.array([True, True, False, False])) < 1.3
