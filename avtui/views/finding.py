"""The plain words that come before any figure."""

from collections.abc import Iterable

from textual.content import Content

from avd.report.wording import limits
from avd.sentences import likelihood_ratio, percent, sentence
from avtui.drawing.figures import gauge
from avtui.drawing.styles import MUTED, NOTICE, VERDICT_STYLES
from avtui.drawing.text import flow, join, plain, prose, wrap
from avtui.state.row import Row
from avtui.views.rows import WAITING, review_label, state_label


def finding(row: Row, width: int, most: int) -> list[Content]:
    """What the evidence supports, then what limits it, in at most `most` lines."""
    result = row.result
    if result is None:
        return _cut(prose(why_no_result(row), width), most, width)
    lines = prose(sentence(result), width)
    if row.review.outdated:
        changed = f"The texts have changed since this was {row.review.state}. Decide again."
        lines += cautions([changed], width)
    return _cut(lines + cautions(limits(result), width), most, width)


def cautions(warnings: Iterable[str], width: int) -> list[Content]:
    lead = plain("! ", NOTICE)
    return [line for warning in warnings for line in wrap(plain(warning, NOTICE), width, lead)]


def figures(row: Row, width: int) -> list[Content]:
    """The verdict, its strength in numbers and its review."""
    items = [state_label(row).stylize("bold")]
    if result := row.result:
        bar = gauge(result.probability, 10, VERDICT_STYLES[result.verdict])
        odds = plain("same author, at even odds", MUTED)
        items.append(join([bar, plain(percent(result.probability), "bold"), odds]))
        if result.posterior is not None:
            items.append(plain(percent(result.posterior), "bold") + plain(" at your prior", MUTED))
        items += filter(None, [review_label(row.review)])
        if result.log10_lr is not None and width >= 100:
            items.append(plain(f"The evidence is {likelihood_ratio(result.log10_lr)}.", MUTED))
    return flow(items, width)


def why_no_result(row: Row) -> str:
    if row.answer and row.answer.error:
        return row.answer.error.message
    if row.activity == "waiting":
        return f"This person has {WAITING}. Their known documents still serve as reference."
    return "The daemon has not come to this problem yet."


def _cut(lines: list[Content], most: int, width: int) -> list[Content]:
    if len(lines) <= most:
        return lines
    more = plain(" more in Record", MUTED)
    last = lines[most - 1].wrap(max(width - more.cell_length - 1, 1))[0].rstrip()
    return [*lines[: most - 1], last + plain("…", NOTICE) + more]
