"""The lines above the table, the feed below it, and the key bar."""

import time
from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.style import Style

from avtui import keys
from avtui.drawing import styles
from avtui.drawing.figures import columns, gauge
from avtui.drawing.styles import ACCENT, KEY, MUTED, NOTICE, SAME, TROUBLE
from avtui.drawing.text import BLANK, counted, flow, join, plain, shorten, spread, wrap
from avtui.state.desk import Desk, Event

_TONES = styles.VERDICT_STYLES | {"trouble": TROUBLE, "plain": MUTED}


def clickable(text: Content, action: str) -> Content:
    """A `Page` runs `action` when `text` is clicked."""
    return text.stylize(Style.from_meta({"action": action}))


def title(desk: Desk, name: str, width: int) -> Content:
    method = clickable(plain(desk.options.method, f"bold {ACCENT}"), "app.method")
    end = join([method, _daemon(desk)] if desk.folder else [], "  ")
    name = shorten(name, width - end.cell_length - 10)
    return spread(
        plain(" avtui ", f"bold reverse {ACCENT}") + " " + plain(name, "bold"), end, width
    )


def header(desk: Desk, width: int) -> list[Content]:
    lines = [title(desk, str(desk.folder or "authorship verification"), width)]
    if desk.hint:
        lines.append(plain(desk.hint, MUTED))
    if desk.board.rows:
        lines.append(_counts(desk, width))
    if desk.truth_shown:
        lines.append(_truth(desk))
    return lines + troubles(desk, width)


def troubles(desk: Desk, width: int) -> list[Content]:
    lead = plain("! ", TROUBLE)
    texts = filter(None, desk.troubles.values())
    paragraphs = (wrap(plain(text, NOTICE), width, lead) for text in texts)
    return [line for paragraph in paragraphs for line in paragraph[:4]]


def event_line(event: Event, width: int) -> Content:
    clock = plain(time.strftime("%H:%M:%S", time.localtime(event.time)), MUTED)
    name = plain(shorten(event.problem, max(width - len(event.text) - 10, 16)))
    return join([clock, name, plain(event.text, _TONES[event.tone])])


def key_hints(bindings: Sequence[Binding], width: int) -> Content:
    """As many of `bindings` as fit."""
    hints = [
        clickable(plain(keys.names(key)[0], KEY) + plain(f" {key.description}"), key.action)
        for key in bindings
    ]
    fitting = flow(hints, width, "  ")
    return fitting[0] if fitting else BLANK


def key_bar(bindings: Sequence[Binding], always: Sequence[Binding], width: int) -> list[Content]:
    end = key_hints(always, width)
    return [spread(key_hints(bindings, width - end.cell_length - 2), end, width)]


def filter_keys(width: int) -> list[Content]:
    keep, clear = ("enter", KEY), ("esc", KEY)
    hint = ("every word must match, and ! negates one", MUTED)
    return [Content.assemble(keep, " keep the filter  ", clear, " clear it  ", hint)]


def _daemon(desk: Desk) -> Content:
    if desk.daemon == "lost":
        return plain("○ daemon lost", TROUBLE)
    if desk.daemon == "starting":
        return plain("◌ daemon starting", NOTICE)
    if desk.reading and desk.reading[0] < desk.reading[1]:
        return plain("◌ reading {:,}/{:,}".format(*desk.reading), NOTICE)
    total = len(desk.board.rows) - desk.board.counts["waiting"]
    if busy := desk.board.counts["busy"]:
        return gauge(1 - busy / total, 10, ACCENT) + f" {total - busy:,}/{total:,}"
    return plain("● daemon ready", SAME) if desk.rounds else plain("◌ reading", NOTICE)


def _counts(desk: Desk, width: int) -> Content:
    counts = desk.board.counts
    kinds = [
        (styles.VERDICT_SIGNS[verdict], verdict, styles.VERDICT_STYLES[verdict])
        for verdict in ("different", "undecided", "same")
    ]
    others = [("!", "failed", TROUBLE), ("○", "waiting", MUTED), ("⚑", "flagged", TROUBLE)]
    shown = [*kinds, *(kind for kind in others if counts[kind[1]])]
    histogram = _histogram(desk.board.histogram)
    line = BLANK
    # On a narrow screen the words go, from the right, and the signs and numbers stay.
    for worded in reversed(range(len(shown) + 1)):
        parts = [
            plain(f"{sign} {counts[name]:,}" + f" {name}" * (index < worded), style)
            for index, (sign, name, style) in enumerate(shown)
        ]
        line = join([*parts, plain(f"{counts['to review']:,} to review")], "  ")
        if line.cell_length + histogram.cell_length + 1 < width:
            break
    return spread(line, histogram, width)


def _histogram(bins: Sequence[int]) -> Content:
    (chart,) = columns(bins, max(bins))
    marks = (("_", MUTED) if mark == " " else (mark, ACCENT) for mark in chart)
    return Content.assemble(("0", MUTED), *marks, ("1", MUTED))


def _truth(desk: Desk) -> Content:
    board = desk.board
    if not board.labels:
        return plain("truth  reading the labels…", MUTED)
    auc, c_at_1 = desk.scores or (None, None)
    parts = [
        plain("truth", f"bold {ACCENT}"),
        plain("AUC –" if auc is None else f"AUC {auc:.3f}"),
        plain("c@1 –" if c_at_1 is None else f"c@1 {c_at_1:.3f}"),
        plain(counted(board.counts["mistake"], "mistake"), TROUBLE * bool(board.counts["mistake"])),
        plain("/mistake lists them", MUTED) if board.counts["mistake"] else BLANK,
    ]
    return join(parts, "  ")
