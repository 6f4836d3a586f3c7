"""Texts with their evidence marked, and the strip of scores along a long unknown."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rich.cells import cell_len
from textual.content import Content

from avd.report.highlights import Mark, by_name, runs
from avd.report.wording import rate, signed, term_label
from avd.results import Explanation, Span, Term, Text, Window
from avd.sentences import printable
from avtui.drawing.styles import HEADING, MARK_TERM, MARKS, MUTED, leaning
from avtui.drawing.text import BLANK, counted, flow, join, plain, prose, tail

_MOST_OCCURRENCES = 200

Marks = Sequence[Sequence[Mark | None]]


def legend(explanation: Explanation, weighed: bool, width: int) -> list[Content]:
    items = [plain("adds most to the distance", MARKS["gap"])]
    if weighed:
        items = [plain("for same", MARKS["for"]), plain("for different", MARKS["against"])]
    if explanation.shared:
        items.append(plain(counted(len(explanation.shared), "shared passage"), MARKS["shared"]))
    if reasons := sorted({part.reason for text in explanation.texts for part in text.left_out}):
        items.append(plain("left out", MARKS["left-out"]) + plain(f" {', '.join(reasons)}", MUTED))
    return flow(items, width)


class WrappedTexts:
    """Documents by name, one below the other, broken into lines. A line is styled as it shows."""

    def __init__(self, texts: Sequence[Text], documents: range, width: int) -> None:
        self._texts = texts
        self._lines: list[tuple[int, int, int]] = []
        self._order = by_name(texts, documents)
        for document in self._order:
            if len(documents) > 1:
                self._lines += [(document, -2, -2)] * bool(self._lines) + [(document, -1, -1)]
            self._lines += ((document, *line) for line in line_breaks(texts[document].text, width))

    def __len__(self) -> int:
        return len(self._lines)

    def draw(self, index: int, marks: Marks) -> Content:
        document, start, end = self._lines[index]
        text = self._texts[document]
        if start < 0:
            return plain(f"── {file_name(text)}", HEADING) if start == -1 else BLANK
        parts = runs(text.text[start:end], marks[document][start:end])
        return Content.assemble(
            *(plain(run, MARKS[mark.kind] if mark else "") for run, mark in parts)
        )

    def line_of(self, document: int, offset: int) -> int:
        if document not in self._order:
            return 0
        rank = self._order.index
        after = bisect_right(
            self._lines, (rank(document), offset), key=lambda line: (rank(line[0]), line[1])
        )
        return max(after - 1, 0)

    def place_of(self, index: int) -> tuple[int, int]:
        """The document and offset at which a line starts."""
        return self._lines[min(index, len(self._lines) - 1)][:2]


def line_breaks(text: str, width: int) -> Iterator[tuple[int, int]]:
    """The start and end of each line, broken at a space where there is one."""
    start = 0
    while start < len(text):
        end = min(start + width, len(text))
        if (newline := text.find("\n", start, end + 1)) >= 0:
            end = newline
        while (excess := cell_len(printable(text[start:end])) - width) > 0 and end > start + 1:
            end = max(end - (excess + 1) // 2, start + 1)
        mid_word = end < len(text) and text[end] not in " \n"
        if mid_word and (space := text.rfind(" ", start, end)) > start:
            end = space
        yield start, end
        start = end + (text[end : end + 1] in (" ", "\n"))


def file_name(text: Text) -> str:
    return text.name.rpartition("/")[2]


def strip(windows: Sequence[Window], here: int, width: int) -> list[Content]:
    """Each stretch's own score, with the one at index `here` picked out."""
    label = f" stretch {here + 1} of {len(windows)}: {signed(windows[here].log10_lr)}"
    room = max(min(width - 26, 12 * len(windows)), 1)
    # The scale is fixed at a likelihood ratio of 10, so that weak stretches look weak.
    cells = []
    for column in range(room):
        index = column * len(windows) // room
        value = windows[index].log10_lr
        sign = "·" if abs(value) < 0.25 else "+−"[value < 0] if abs(value) < 1 else "▲▼"[value < 0]
        style = MUTED if sign == "·" else leaning(value)
        last = (column + 1) * len(windows) // room > index and room >= 3 * len(windows)
        cells.append((" ", "") if last else (sign, f"{style} reverse" if index == here else style))
    caution = "+ ▲ lean to same, − ▼ to different. One stretch is too short to judge alone."
    return [Content.assemble(*cells, label), *prose(caution, width, MUTED)]


def in_context(term: Term, texts: Sequence[Text]) -> dict[str, Callable[[int], list[Content]]]:
    """A titled view for each side, of the places where a term occurs."""
    views: dict[str, Callable[[int], list[Content]]] = {}
    for side, frequency in (("unknown", term.unknown), ("known", term.known)):
        spans = [span for span in term.spans if (span.document == 0) == (side == "unknown")]
        title = f"“{term_label(term)}” in the {side}: {rate(frequency)} per 1,000"
        views[title] = partial(_occurrences, spans, texts)
    return views


def _occurrences(spans: Sequence[Span], texts: Sequence[Text], width: int) -> list[Content]:
    lines = [_occurrence(span, texts, width) for span in spans[:_MOST_OCCURRENCES]]
    if len(spans) > len(lines):
        lines.append(plain(f"and {len(spans) - len(lines):,} more", MUTED))
    return lines or [plain("It does not occur.", MUTED)]


def _occurrence(span: Span, texts: Sequence[Text], width: int) -> Content:
    text, side = texts[span.document].text, max(width // 2 - 4, 1)
    before = tail(text[max(span.start - side, 0) : span.start], side)
    parts = [
        plain(" " * (side - cell_len(before)) + before),
        plain(text[span.start : span.end], MARK_TERM),
        plain(text[span.end : span.end + width]),
    ]
    return join(parts, "").truncate(width)
