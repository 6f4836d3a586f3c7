"""Fitting, on trials whose true likelihood ratio is known."""

from dataclasses import replace

import numpy as np
import pytest

from avd.methods.fusion.calibration import LN10, Calibration
from avd.training.fusion.limits import distribution, fit_limits
from avd.training.fusion.network import Trials, fit_network


def normal_trials(count, same=0.5, seed=0):
    """Scores of N(d, 1) or N(0, 1), where d grows with the length, and their log10 ratios."""
    generator = np.random.default_rng(seed)
    labels, length = generator.random(count) < same, generator.random(count)
    distance = 0.2 + 1.5 * length
    score = generator.normal(distance * labels)
    trials = Trials({"score": score, "length": length}, labels, np.ones(count))
    return trials, (distance * score - distance**2 / 2) / LN10


def long_texts(count):
    lengths = np.full(count, np.log(100_000))
    return {"length": np.ones(count), "known length": lengths, "unknown length": lengths}


@pytest.mark.parametrize("same", [0.5, 0.1])
def test_a_network_learns_the_true_ratio_whatever_the_share_of_each_label(same):
    network = fit_network(normal_trials(20_000, same)[0], ["score"], ["length"])
    unseen, true = normal_trials(2000, seed=1)
    assert np.abs(network.run(unseen.table).log_lr / LN10 - true).mean() < 0.1


def test_a_likely_change_of_genre_weakens_only_the_evidence_against():
    trials, _ = normal_trials(4000)
    authors = fit_network(trials, ["score"], ["length"])
    gaps = np.random.default_rng(2).normal(6.0 * trials.labels)
    genres = fit_network(replace(trials, table=trials.table | {"gap": gaps}), ["gap"], ["length"])
    table = {"score": np.array([-2.0, -2, 3, 3]), "gap": np.array([0.0, 7, 0, 7])}
    weighing = Calibration({"authors": authors, "genres": genres}).weigh(table | long_texts(4))
    against, crossed, same, same_crossed = weighing.log10_lr
    assert against < -1 < -0.6 < crossed < 0
    assert same == same_crossed > 1
    assert (weighing.crossing > 0.5).tolist() == [False, True, False, True]


def test_under_a_wrong_reference_only_the_direct_scores_count():
    trials, _ = normal_trials(4000)
    generator = np.random.default_rng(2)
    far, near = (generator.normal(distance * trials.labels) for distance in (8.0, 2.0))
    trials = replace(trials, table=trials.table | {"far": far, "relative": near})
    gate = fit_network(trials, ["far"], ["length"])
    direct = fit_network(trials, ["score"], ["length"])
    authors = fit_network(trials, ["score", "relative"], ["length"])
    networks = {"authors": authors, "direct": direct, "cover": gate}
    calibration = Calibration(networks | {"genres": replace(gate, scores=("gap",))})
    table = {"score": np.zeros(3), "relative": np.full(3, 4.0), "far": np.array([0.0, 4, 9])}
    table |= {"gap": np.zeros(3)} | long_texts(3)
    weighing = calibration.weigh(table)
    covered, doubtful, uncovered = weighing.log10_lr
    assert covered > 1 > doubtful > 0 > uncovered
    assert uncovered == pytest.approx(direct.run(table).log_lr[2] / LN10, abs=0.05)
    assert weighing.weights[2, 1] < 0.02 * weighing.weights[0, 1]
    assert calibration.weigh(table, given=True).log10_lr[1] < doubtful


def test_the_careful_band_keeps_to_its_error_rates_on_new_trials():
    (trials, ratios), (unseen, found) = normal_trials(50_000), normal_trials(50_000, seed=1)
    limits = fit_limits(trials.labels, ratios, trials.weights)
    assert 0.005 < (found[unseen.labels] <= limits.different).mean() <= 0.02
    assert 0.01 < (found[~unseen.labels] >= limits.same).mean() <= 0.055
    assert limits.lowest < limits.different < limits.same < limits.highest


def test_few_or_overconfident_trials_support_only_a_low_ratio():
    def highest(count, exaggeration=1):
        trials, ratios = normal_trials(count)
        return fit_limits(trials.labels, exaggeration * ratios, trials.weights).highest

    assert highest(100) + 0.3 < highest(50_000)
    assert highest(50_000, exaggeration=2) < highest(50_000)


def test_a_distribution_holds_every_trial():
    trials, ratios = normal_trials(1000)
    shares = distribution(trials.labels, 5 * ratios, trials.weights)
    assert [sum(shares["same"]), sum(shares["different"])] == pytest.approx([1, 1])
    assert sum(shares["same"][12:]) > 0.6 > 0.4 > sum(shares["different"][12:])
