"""Where a score falls among problems whose truth is known, and where else to look."""

from bisect import bisect_right

from textual.content import Content

from avd.errors import AvdError
from avd.results import Distribution, Lead, Leads, Result
from avd.sentences import percent
from avtui.drawing.figures import columns, gauge, signed
from avtui.drawing.styles import ACCENT, DIFFERENT, MUTED, NOTICE, SAME
from avtui.drawing.text import (
    counted,
    join,
    left,
    plain,
    prose,
    right,
    section,
    shorten,
    side_by_side,
)

_LABEL = 11


def standing(result: Result | None, leads: Leads | AvdError | None, width: int) -> list[Content]:
    if width < 120:
        return _place(result, width, 2) + _leads(leads, width)
    column = width // 2 - 2
    return side_by_side([_place(result, column, 5), _leads(leads, column)], column)


def _place(result: Result | None, width: int, height: int) -> list[Content]:
    title = "Among problems whose truth is known"
    if result is None or result.explanation is None:
        return section(title, [plain("working…", MUTED)])
    distribution = result.explanation.distribution
    if distribution is None or result.log10_lr is None:
        absent = "There are no calibration scores for this result. Only fusion has them."
        return section(title, prose(absent, width, MUTED))
    # Bounded scores pile up at their bounds, so this problem's own bin counts on both sides.
    own = _bin(distribution, result.log10_lr)
    same, different = sum(distribution.same[: own + 1]), sum(distribution.different[own:])
    reading = (
        f"In calibration, {percent(same)} of true authors scored about this low or lower, "
        f"and {percent(different)} of other authors about this high or higher."
    )
    both = [sum(pair) for pair in zip(distribution.same, distribution.different, strict=True)]
    if not (any(both[: own + 1]) and any(both[own:])):
        reading = "This score lies beyond all the calibration scores, so its rarity is unmeasured."
    chart = _chart(distribution, result.log10_lr, width - _LABEL, height)
    return section(title, chart + prose(reading, width))


def _bin(distribution: Distribution, score: float) -> int:
    return min(max(bisect_right(distribution.edges, score) - 1, 0), len(distribution.same) - 1)


def _chart(distribution: Distribution, score: float, room: int, height: int) -> list[Content]:
    edges, bins = distribution.edges, len(distribution.same)
    room = room // bins * bins or room
    largest = max(*distribution.same, *distribution.different)
    lines = []
    for name, shares, style in (
        ("same", distribution.same, SAME),
        ("different", distribution.different, DIFFERENT),
    ):
        chart = columns([shares[x * bins // room] for x in range(room)], largest, height)
        labels = [""] * (height - 1) + [name]
        lines += [
            left(label, _LABEL, style) + plain(line, style)
            for label, line in zip(labels, chart, strict=True)
        ]
    index = _bin(distribution, score)
    within = (score - edges[index]) / (edges[index + 1] - edges[index])
    x = min(max(int((index + within) * room / bins), 0), room - 1)
    axis = Content.assemble(("─" * x, MUTED), ("▲", "bold"), ("─" * (room - x - 1), MUTED))
    here = f"this problem, {signed(score)}"
    scale = signed(edges[0], 1).ljust(room - 4) + signed(edges[-1], 1)
    return [
        *lines,
        left("log10 LR", _LABEL, MUTED) + axis,
        plain(" " * (_LABEL + min(max(x - len(here) // 2, 0), room - len(here))) + here, "bold"),
        plain(" " * _LABEL + scale, MUTED),
    ]


def _leads(leads: Leads | AvdError | None, width: int) -> list[Content]:
    title = "Who else writes most like the unknown"
    if leads is None:
        return section(title, [plain("searching the workspace…", MUTED)])
    if isinstance(leads, AvdError):
        return section(title, prose(leads.message, width, NOTICE))
    name = min(width - 22, 36)
    caution = "A lead, not a verdict: among many people, somebody is always close by chance."
    similar = [*(_lead(lead, name) for lead in leads.similar), *prose(caution, width, MUTED)]
    copies = [
        join([left(shorten(copy.id, name), name), plain(f"about {counted(copy.words, 'word')}")])
        for copy in leads.copies
    ]
    return [
        *section(title, similar if leads.similar else [plain("Nobody to compare.", MUTED)]),
        *section("Unknowns that share passages with this one", copies or [plain("None.", MUTED)]),
    ]


def _lead(lead: Lead, name: int) -> Content:
    person = left(shorten(lead.person, name), name)
    return join([person, gauge(lead.probability, 12, ACCENT), right(percent(lead.probability), 6)])
