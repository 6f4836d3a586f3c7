"""Fitting a network to trials: problems whose evidence and answer are both known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from avd.methods.fusion.arrays import Figures, Flags
from avd.methods.fusion.network import Network, Pass

UNITS = 8
# Trials come from a few dozen corpora, and an unpenalised network learns to recognise them.
PENALTY = 1e-3
# The scores' weights and the floor do so more readily than the offset.
_ON_WEIGHTS, _ON_FLOOR = 12, 300


@dataclass(frozen=True)
class Trials:
    """`weights` say how much each trial counts. A fit gives both labels the same total."""

    table: Mapping[str, Figures]
    labels: Flags
    weights: Figures

    def where(self, chosen: Flags) -> "Trials":
        table = {name: column[chosen] for name, column in self.table.items()}
        return Trials(table, self.labels[chosen], self.weights[chosen])

    def balanced(self) -> Figures:
        totals = np.bincount(self.labels, self.weights, 2)
        weights: Figures = self.weights / (2 * totals[self.labels.astype(int)])
        return weights


def join_trials(parts: Sequence[Trials]) -> Trials:
    """Keeps the columns that every part has."""
    names = [name for name in parts[0].table if all(name in part.table for part in parts)]
    return Trials(
        {name: np.concatenate([part.table[name] for part in parts]) for name in names},
        np.concatenate([part.labels for part in parts]),
        np.concatenate([part.weights for part in parts]),
    )


def fit_network(
    trials: Trials, scores: Sequence[str], conditions: Sequence[str], stiffness: float = 2
) -> Network:
    """`stiffness` multiplies the penalty on the hidden layer."""
    seen = np.array([trials.table[name] for name in conditions])
    lowest, highest = np.quantile(seen, [0.001, 0.999], axis=1)
    ranges = np.array([lowest, highest, seen.mean(1), seen.std(1) + 1e-6])
    inputs = len(conditions) + 1
    hidden = np.random.default_rng(0).normal(0, 0.1, (inputs, UNITS))
    output = np.zeros((inputs + UNITS, len(scores) + 2))
    output[inputs - 1, -2] = 3
    start = Network(tuple(scores), tuple(conditions), ranges, hidden, output)
    penalties = np.full(output.shape, PENALTY)
    penalties[:, :-1] *= [_ON_WEIGHTS] * len(scores) + [_ON_FLOOR]
    penalties[inputs - 1] = PENALTY / 100
    return refit(start, trials, penalties, stiffness * PENALTY)


def refit(
    start: Network, trials: Trials, penalties: Figures, hidden_penalty: float | None = None
) -> Network:
    """Minimise the log loss, plus `penalties` times the squared changes to `output`.

    `hidden` moves only if it has a penalty, which pulls it towards 0.
    """
    from scipy.optimize import minimize  # 0.2 s to import, and `avd train --help` need not wait

    scores, conditions = (each.astype(np.float32) for each in start.inputs(trials.table))
    signs = np.where(trials.labels, 1, -1).astype(np.float32)
    weights = trials.balanced().astype(np.float32)
    # In these units every penalty is the same, which is what the optimiser assumes.
    steps = np.sqrt(PENALTY / np.maximum(penalties, PENALTY))

    def unpack(point: Figures) -> tuple[Figures, Figures]:
        output = start.output + steps * point[: steps.size].reshape(steps.shape)
        moving = hidden_penalty is not None
        return (point[steps.size :].reshape(start.hidden.shape) if moving else start.hidden), output

    def loss(point: Figures) -> tuple[float, Figures]:
        hidden, output = unpack(point)
        run = Pass(scores, conditions, hidden.astype(np.float32), output.astype(np.float32))
        odds = np.exp(-signs * run.log_lr)
        pull = -signs * weights * odds / (1 + odds)
        slope = pull * (1 - np.square(run.bent))
        outputs = np.empty((len(slope), output.shape[1]), np.float32)
        outputs[:, :-2] = slope[:, None] * scores * -np.expm1(-run.weights)
        deeper = (pull * run.bent - slope * run.total / run.bound) * (run.total <= 0)
        outputs[:, -2], outputs[:, -1] = deeper * -np.expm1(-run.floor), slope
        change = output - start.output
        value = np.sum(weights * np.log1p(odds), dtype=float) + np.sum(penalties * change**2)
        gradients = [steps * (run.layer.T @ outputs + 2 * penalties * change)]
        if hidden_penalty is not None:
            units = (
                outputs @ output[len(hidden) :].T.astype(np.float32) * (1 - np.square(run.units))
            )
            value += hidden_penalty * np.sum(hidden**2)
            gradients.append(conditions.T @ units + 2 * hidden_penalty * hidden)
        return float(value), np.concatenate([each.ravel() for each in gradients])

    point = np.append(np.zeros(steps.size), [] if hidden_penalty is None else start.hidden)
    found = minimize(
        loss, point, jac=True, method="L-BFGS-B", options={"maxiter": 200, "ftol": 1e-7}
    )
    hidden, output = unpack(found.x)
    return replace(start, hidden=hidden, output=output)
