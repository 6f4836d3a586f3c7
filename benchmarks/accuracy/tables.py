"""The rows as Markdown tables, for the terminal, docs/accuracy.md and the models' cards."""

import math
from collections.abc import Iterator, Sequence

from avd.evaluation import metrics
from avd.methods.fusion.calibration import SETTINGS
from avd.models.card import markdown_table
from benchmarks.accuracy.batches import PAN
from benchmarks.accuracy.rows import CUTS, Row
from benchmarks.accuracy.targets import Target, harmful, rash, select, targets

_GROUPS = {
    "corpus": "Left-out corpora",
    "language": "Left-out languages",
    "odd folder": "Odd folders",
}
_BASELINES = ("spatium", "eer")


def summary(rows: Sequence[Row]) -> str:
    lines = markdown_table(list(map(_target, targets(rows))))
    faults = [
        f"- {_title(row)}: Cllr {row.of_probabilities(metrics.cllr):.2f} "
        "({:.2f} to {:.2f})".format(*row.cllr_interval)
        for row in harmful(rows)
    ] + ["- {}: {} of {} sure answers wrong".format(_title(row), *row.sure) for row in rash(rows)]
    if faults:
        lines += ["", "The rows that fall short:", "", *faults]
    return "\n".join(lines)


def details(rows: Sequence[Row]) -> str:
    return "\n\n".join(
        f"### {title}\n\n" + "\n".join(markdown_table(table))
        for title, table in _tables(rows)
        if table
    )


def row_figures(row: Row, rows: Sequence[Row]) -> dict[str, str]:
    """`rows` holds the same problems with shorter unknowns."""
    shorter = [
        each
        for cut in CUTS
        for each in select(rows, row.group, row.setting, cut)
        if each.name == row.name
    ]
    return {
        "": row.name,
        "Problems": f"{len(row.labels):,}",
        "AUC": _figure(row.of_probabilities(metrics.auc)),
        "c@1": _figure(row.of_scores(metrics.c_at_1, "pan")),
        "Cllr": _figure(row.of_probabilities(metrics.cllr)),
        "Decided": _figure(row.of_scores(metrics.decided), ".0%"),
        'False "different"': _figure(row.of_scores(metrics.false_different), ".1%"),
        'False "same"': _figure(row.of_scores(metrics.false_same), ".1%"),
        "Cllr, shorter": " ".join(_figure(each.of_probabilities(metrics.cllr)) for each in shorter),
        "Decided, shorter": " ".join(
            _figure(each.of_scores(metrics.decided), ".0%") for each in shorter
        ),
    } | {
        f"{run} AUC": _figure(row.of_probabilities(metrics.auc, run))
        for run in _BASELINES
        if run in row.answers
    }


def _tables(rows: Sequence[Row]) -> Iterator[tuple[str, list[dict[str, str]]]]:
    tests = sorted((row for row in rows if row.group == PAN), key=lambda row: row.setting)
    yield "PAN 2014's test sets", list(map(_test_figures, tests))
    for group, title in _GROUPS.items():
        for setting in reversed(SETTINGS):
            found = select(rows, group, setting)
            yield f"{title}, {setting}", [row_figures(row, rows) for row in found]


def _test_figures(row: Row) -> dict[str, str]:
    return {
        "": row.name,
        "Setting": row.setting,
        "Final": _figure(row.of_scores(metrics.final, "pan"), ".3f"),
        "Decided, pan": _figure(row.of_scores(metrics.decided, "pan"), ".0%"),
        "Decided, careful": _figure(row.of_scores(metrics.decided), ".0%"),
        "Right when decided": _figure(row.of_scores(metrics.right_when_decided), ".0%"),
        "Cllr": _figure(row.of_probabilities(metrics.cllr)),
    } | {f"{run} final": _figure(row.of_scores(metrics.final, run), ".3f") for run in _BASELINES}


def _target(target: Target) -> dict[str, str]:
    wanted = ""
    if target.bound is not None:
        wanted = f"{'at most' if target.at_most else 'at least'} {target.bound:{target.form}}"
        wanted += ": met" if target.met else ": **missed**"
    return {"": target.name, "fusion": format(target.measured, target.form), "Target": wanted} | {
        run: _figure(figure, target.form)
        for run, figure in zip(_BASELINES, target.published, strict=False)
    }


def _title(row: Row) -> str:
    return f"{row.name}, {row.setting}" + (f", {row.words} words" if row.words else "")


def _figure(value: float, form: str = ".2f") -> str:
    return "" if math.isnan(value) else format(value, form)
