"""Trained `eer` models in the form of Halvani and Winter's Tables 2 to 11."""

from collections.abc import Iterator, Sequence

from avd.methods.eer.ensemble import read_ensemble
from avd.methods.eer.features import CATEGORIES
from avd.models.card import markdown_table
from avd.models.store import Model


def paper_tables(models: Sequence[Model]) -> Iterator[str]:
    """Lines of Markdown: a table for each category, then the ensembles; a row for each model."""
    ensembles = {model.name: read_ensemble(model.parameters("eer").values) for model in models}
    for place, (name, category) in enumerate(CATEGORIES.items()):
        rows = []
        for model, ensemble in ensembles.items():
            rule = ensemble.rules[place]
            cell = {letter: value for letter, value in (("n", rule.n), ("k", rule.k)) if value}
            accuracy = f"{rule.accuracy:.2%}"
            rows.append({"model": model, **cell, "threshold": rule.threshold, "accuracy": accuracy})
        yield f"Table {place + 2}: {name}, {category.description.format(n='n', k='k')}\n"
        yield from (*markdown_table(rows), "")
    yield "Table 11: the ensembles\n"
    yield from markdown_table(
        [
            {
                "model": model,
                "ensemble": ", ".join(each.members),
                "accuracy": f"{each.accuracy:.2%}",
            }
            for model, each in ensembles.items()
        ]
    )
