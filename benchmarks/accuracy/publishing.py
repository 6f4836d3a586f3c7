"""Writing one run's figures into docs/accuracy.md and the shipped models' cards."""

import re
from collections.abc import Sequence
from typing import Any

from avd.evaluation import metrics
from avd.methods.fusion.calibration import SETTINGS
from avd.methods.interface import Parameters
from avd.models.catalogue import ANY_LANGUAGE, list_models
from avd.models.store import save_model
from benchmarks.accuracy import tables
from benchmarks.accuracy.rows import Row, pool
from benchmarks.accuracy.targets import select
from recipes.corpora import Corpus
from recipes.fusion.shipping import ROOT

_RATES = metrics.decided, metrics.false_different, metrics.false_same
_METHOD = (
    "With the careful band, on problems from the {} of docs/accuracy.md, each answered by a model "
    "that was built in the same way but without it."
)


def write_page(rows: Sequence[Row]) -> None:
    page = ROOT / "docs" / "accuracy.md"
    text = page.read_text("utf-8")
    for name, table in (("summary", tables.summary(rows)), ("details", tables.details(rows))):
        opening = f"<!-- generated: {name} -->"
        text = re.sub(f"(?s){opening}.*?(?=<!-- end)", f"{opening}\n\n{table}\n\n", text)
    page.write_text(text, "utf-8")


def write_cards(rows: Sequence[Row]) -> None:
    for model in list_models():
        parameters = model.parameters("fusion")
        card = parameters.values["card"] | _measured(model.language, rows)
        stamped = Parameters({**parameters.values, "card": card}, parameters.arrays)
        save_model(model.folder, model.language, {"fusion": stamped})


def _measured(language: str, rows: Sequence[Row]) -> dict[str, Any]:
    """One language has too few corpora for error rates of its own, so all share the pooled ones."""
    generic = language == ANY_LANGUAGE
    group, title = ("language", "left-out languages") if generic else ("corpus", "left-out corpora")
    facts: dict[str, Any] = {"error_rates": {}, "how they were measured": _METHOD.format(title)}
    for setting in SETTINGS:
        found = select(rows, group, setting)
        whole = pool(found, title)
        facts["error_rates"][setting] = {"problems": len(whole.labels)} | {
            rate.__name__: round(whole.of_scores(rate), 4) for rate in _RATES
        }
        if ours := [row for row in found if generic or Corpus(row.name).language == language]:
            facts[f"{title}, {setting}"] = [tables.row_figures(row, rows) for row in ours]
    return facts
