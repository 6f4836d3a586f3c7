"""Where a score falls among problems whose truth is known, and where else to look."""

from bisect import bisect_right

from textual.content import Content

from avd.errors import AvdError
from avd.report.plots import Plot, Tick, among_calibration
from avd.results import Distribution, Lead, Leads, Result
from avd.sentences import percent
from avtui.drawing.figures import columns, gauge
from avtui.drawing.styles import ACCENT, DIFFERENT, MUTED, NOTICE, SAME
from avtui.drawing.text import (
    BLANK,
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
    return side_by_side([_place(result, column, 6), _leads(leads, column)], column)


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
    chart = _chart(among_calibration(distribution, result.log10_lr), width - _LABEL, height)
    return section(title, [*chart, *[BLANK] * (height > 2), *prose(reading, width)])


def _bin(distribution: Distribution, score: float) -> int:
    return min(max(bisect_right(distribution.edges, score) - 1, 0), len(distribution.same) - 1)


def _chart(plot: Plot, room: int, height: int) -> list[Content]:
    middles = [100 * (x + 0.5) / room for x in range(room)]
    lines = []
    for name, kind, style in (("same", "for", SAME), ("different", "against", DIFFERENT)):
        bars = [bar for bar in plot.bars if bar.kind == kind]
        sizes = [sum(abs(b.size) for b in bars if b.x <= x < b.x + b.width) for x in middles]
        labels = [""] * (height - 1) + [name]
        lines += [
            left(label, _LABEL, style) + plain(line, style)
            for label, line in zip(labels, columns(sizes, 100, height), strict=True)
        ]
    return [
        *lines,
        left("evidence", _LABEL, MUTED) + plain(_axis(plot.ticks, room), MUTED),
        left("", _LABEL) + plain(_pointer(plot.marker or 0, room), "bold"),
    ]


def _axis(ticks: list[Tick], room: int) -> str:
    line = "─" * room
    for x, times in ticks:
        label = {0: f"≠ {times} ", 100: f" {times} ="}.get(round(x), f" {times} ")
        start = min(max(round(x / 100 * room - len(label) / 2), 0), room - len(label))
        line = line[:start] + label + line[start + len(label) :]
    return line


def _pointer(place: float, room: int) -> str:
    x = min(int(place / 100 * room), room - 1)
    return " " * x + "▲ this problem" if place < 50 else "this problem ▲".rjust(x + 1)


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
    alike = section(title, similar if leads.similar else [plain("Nobody to compare.", MUTED)])
    copied = section(
        "Unknowns that share passages with this one", copies or [plain("None.", MUTED)]
    )
    return copied + alike if copies else alike + copied


def _lead(lead: Lead, name: int) -> Content:
    person = left(shorten(lead.person, name), name)
    return join([person, gauge(lead.probability, 12, ACCENT), right(percent(lead.probability), 6)])
