"""Halvani and Winter's training, Algorithms 1, 2 and 5 to 8, on a table of similarities.

Where the labels are unbalanced, which the paper rules out, each label gets half the weight.
"""

from collections.abc import Callable, Sequence
from itertools import combinations

import msgspec
import numpy as np
from numpy.typing import NDArray

from avd.methods.eer.ensemble import Ensemble, Rule, rule_margins
from avd.methods.eer.features import CATEGORIES, GRID
from avd.methods.eer.similarity import similarities
from avd.methods.interface import Parameters, Problem
from avd.training.lesson import Learned, Lesson
from avd.training.slopes import fit_slope, held_out_probabilities

Table = NDArray[np.float64]
Labels = NDArray[np.bool_]

_SMALLEST_SPREAD = 1e-6
# The smallest first, so that they win a tie.
_ENSEMBLES = [
    members
    for size in range(1, len(CATEGORIES) + 1, 2)
    for members in combinations(CATEGORIES, size)
]
_MEMBERSHIP = np.array([[name in members for members in _ENSEMBLES] for name in CATEGORIES], float)


def train(lesson: Lesson) -> Learned:
    """Learn the paper's two models, and a slope from the margins of held-out problems."""
    table, labels = similarity_table(lesson.problems, lesson.advance), lesson.labels
    margins = np.full(len(labels), np.nan)
    for fold in lesson.folds:
        margins[fold.test] = apply(fit(table[fold.train], labels[fold.train]), table[fold.test])
    words = sorted(
        min(problem.unknown.words, sum(known.words for known in problem.known))
        for problem in lesson.problems
    )
    values = {
        "ensemble": msgspec.to_builtins(fit(table, labels)),
        "slope": fit_slope(margins, labels),
        "fewest_words": words[len(words) // 10],
    }
    probabilities = held_out_probabilities(margins, labels, lesson.folds)
    return Learned(Parameters(values), probabilities, probabilities)


def similarity_table(
    problems: Sequence[Problem], advance: Callable[[int, int], None] = lambda done, total: None
) -> Table:
    """Algorithm 3 for every cell: (problems, cells of GRID)."""
    rows = []
    for problem in problems:
        rows.append(similarities(problem, GRID))
        advance(len(rows), len(problems))
    return np.array(rows)


def fit(table: Table, labels: Labels) -> Ensemble:
    """Algorithms 1 and 7: each category's most accurate cell, then the most accurate ensemble."""
    thresholds = equal_error_thresholds(table, labels)
    accuracies = _accuracies(table > thresholds, table < thresholds, labels)
    rules = []
    for name in CATEGORIES:
        columns = [column for column, cell in enumerate(GRID) if cell.category == name]
        best = max(columns, key=lambda column: accuracies[column])
        measured = table[~np.isnan(table[:, best]), best]
        spread = max(float(measured.std()) if len(measured) else 0, _SMALLEST_SPREAD)
        rules.append(Rule(*GRID[best], float(thresholds[best]), float(accuracies[best]), spread))

    votes = rule_margins(rules, _columns(table, rules))
    majority = _MEMBERSHIP.sum(0) / 2
    same, different = (votes > 0) @ _MEMBERSHIP > majority, (votes < 0) @ _MEMBERSHIP > majority
    accuracies = _accuracies(same, different, labels)
    return Ensemble(tuple(rules), _ENSEMBLES[accuracies.argmax()], float(accuracies.max()))


def apply(ensemble: Ensemble, table: Table) -> NDArray[np.float64]:
    """Algorithms 8 and 9: each problem's margin, positive for "same"."""
    return ensemble.margins(_columns(table, ensemble.voters))


def equal_error_thresholds(table: Table, labels: Labels) -> NDArray[np.float64]:
    """Algorithm 5 for each column: the middle of the gap where the two error rates meet.

    A threshold rejects the share of Y below it and accepts the share of N above it. These are
    equal where the shares of Y and of N below it add up to 1. A column with no similarity for one
    of the labels gets the paper's default of 0.5.
    """
    # Equal similarities are ordered by label, so that the order of the problems cannot matter.
    by_label = labels.argsort()
    order = by_label[table[by_label].argsort(0, kind="stable")]
    ordered = np.take_along_axis(table, order, 0)
    measured = ~np.isnan(ordered)
    same, different = (measured & labels[order]).cumsum(0), (measured & ~labels[order]).cumsum(0)
    imbalance = np.abs(same * different[-1] + different * same[-1] - same[-1] * different[-1])
    gaps, columns = imbalance[:-1].argmin(0), np.arange(table.shape[1])
    middles = (ordered[gaps, columns] + ordered[gaps + 1, columns]) / 2
    return np.where(same[-1] * different[-1] > 0, middles, 0.5)


def _accuracies(same: Labels, different: Labels, labels: Labels) -> NDArray[np.float64]:
    """Algorithm 6 for each column of verdicts. Whole numbers keep ties exact."""
    yes, no = int(labels.sum()), int((~labels).sum())
    return np.asarray((same[labels].sum(0) * no + different[~labels].sum(0) * yes) / (2 * yes * no))


def _columns(table: Table, rules: Sequence[Rule]) -> Table:
    return table[:, [GRID.index(rule.cell) for rule in rules]]
