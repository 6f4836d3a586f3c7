"""A model's card, generated from the facts that each method recorded about its training."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any


def render_card(language: str, digest: str, cards: Mapping[str, Mapping[str, Any]]) -> str:
    """Markdown with a section a method. A list of maps becomes a table; other facts, a list."""
    lines = [f"# Model `{language}@{digest}`", "", "Generated with the model; edits will be lost."]
    for method, facts in cards.items():
        lines += ["", f"## {method}"]
        for name, fact in facts.items():
            lines += ["", *_describe(name.replace("_", " ").capitalize(), fact)]
    return "\n".join(lines) + "\n"


def markdown_table(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """Lines of a table that is also aligned as plain text. The rows' keys are its headings."""
    headings = list(dict.fromkeys(key for row in rows for key in row))
    cells = [headings, *([_show(row.get(key)) for key in headings] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells]


def _describe(title: str, fact: Any) -> Iterator[str]:
    if not isinstance(fact, list | dict):
        yield f"**{title}:** {_show(fact)}"
        return
    yield from (f"**{title}**", "")
    if isinstance(fact, dict) and all(isinstance(row, dict) for row in fact.values()):
        fact = [{"": name, **row} for name, row in fact.items()]
    if isinstance(fact, dict):
        yield from (f"- {name}: {_show(value)}" for name, value in fact.items())
    elif fact and all(isinstance(row, dict) for row in fact):
        yield from markdown_table(fact)
    else:
        yield from (f"- {_show(value)}" for value in fact)


def _show(value: Any) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if isinstance(value, float) else str(value)
