"""A problem's decisions and notes, and what its result rests on."""

from textual.content import Content

from avd.report.wording import limits, signed
from avd.results import Result
from avd.reviews.decisions import Decision, Review
from avd.sentences import likelihood_ratio, percent
from avtui.drawing.figures import verdict_label
from avtui.drawing.styles import ACCENT, MUTED, NOTICE
from avtui.drawing.text import flow, left, plain, prose, section, wrap
from avtui.state.row import Row
from avtui.views.finding import cautions, why_no_result
from avtui.views.rows import review_label


def record(row: Row, width: int) -> list[Content]:
    decisions = [
        line for made in reversed(row.review.decisions) for line in _decision(made, row, width)
    ]
    none = prose("None yet: c confirms, f flags, d dismisses and a adds a note.", width, MUTED)
    lines = section("Decisions", decisions or none)
    if result := row.result:
        if told := limits(result):
            lines += section("Limits", cautions(told, width))
        lines += section("The result rests on", _basis(result, width))
    else:
        lines += section("Why there is no result", prose(why_no_result(row), width))
    return lines


def _decision(decision: Decision, row: Row, width: int) -> list[Content]:
    result = decision.result
    then = verdict_label(result.verdict) + f" {percent(result.probability)} by {result.method}"
    items = [
        plain(f"{decision.time.astimezone():%Y-%m-%d %H:%M}", MUTED),
        review_label(Review(decision.state)) or plain("✎ note", ACCENT),
        plain(decision.reviewer),
        plain("then ", MUTED) + then,
    ]
    if row.subject and decision.subject.texts != row.subject.texts:
        items.append(plain("on earlier texts", NOTICE))
    note = wrap(plain(decision.note), width, plain("  │ ", MUTED)) if decision.note else []
    return flow(items, width, "  ") + note


def _basis(result: Result, width: int) -> list[Content]:
    words = result.words
    facts = {
        "method": result.method,
        "language": result.language,
        "words": f"{words.unknown:,} unknown, {words.known:,} known, {words.left_out:,} left out",
        "model": result.model,
        "reference": result.reference,
    }
    if result.log10_lr is not None:
        ratio = likelihood_ratio(result.log10_lr)
        facts["log10 LR"] = f"{signed(result.log10_lr)}: the evidence is {ratio}"
    return [
        line
        for name, fact in facts.items()
        for line in wrap(plain(fact), width, left(name, 11, MUTED))
    ]
