"""The unknown beside the known, under the legend and the strip of scores."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from avd.report import highlights
from avd.results import Explanation, Result
from avtui.drawing.text import counted, plain
from avtui.views.texts import file_name, legend, strip
from avtui.widgets.lines import Banner
from avtui.widgets.text_pane import TextPane


class Texts(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.unknown, self.known = TextPane(), TextPane()
        self._legend = Banner(id="legend")
        self._explanation: Explanation | None = None
        self._weighed = False
        self._passage = self._stretch = -1

    def compose(self) -> ComposeResult:
        yield self._legend
        yield Horizontal(self.unknown, self.known)

    def show(self, result: Result | None) -> None:
        explanation = result.explanation if result else None
        if explanation is self._explanation:
            return
        self._explanation = explanation
        self._weighed = result is not None and result.log10_lr is not None
        self._passage = self._stretch = -1
        texts = explanation.texts if explanation else ()
        marks = []
        if result and explanation:
            terms = highlights.shown_terms(result, explanation)
            marks = [highlights.marks(explanation, number, terms) for number in range(len(texts))]
        self.unknown.show(texts, marks, range(min(len(texts), 1)))
        self.known.show(texts, marks, range(1, len(texts)))
        known = file_name(texts[1]) if len(texts) == 2 else counted(len(texts) - 1, "document")
        self.unknown.border_title = plain(f"Unknown: {file_name(texts[0])}" if texts else "")
        self.known.border_title = plain(f"Known: {known}" if texts else "")
        self._legend.show(self._draw_legend)

    def next_passage(self) -> bool:
        shared = self._explanation.shared if self._explanation else ()
        if shared:
            self._passage = (self._passage + 1) % len(shared)
            passage = shared[self._passage]
            self.unknown.go_to(0, passage.unknown.start)
            self.known.go_to(passage.known.document, passage.known.start)
        return bool(shared)

    def next_stretch(self) -> bool:
        windows = self._explanation.windows if self._explanation else ()
        if windows:
            self._stretch = (self._stretch_in_view() + 1) % len(windows)
            self.unknown.go_to(0, windows[self._stretch].span.start)
            self._legend.show(self._draw_legend)
        return bool(windows)

    def on_text_pane_scrolled(self) -> None:
        self._legend.show(self._draw_legend)

    def _stretch_in_view(self) -> int:
        """The one last jumped to while its start shows, and otherwise the one at the top."""
        windows = self._explanation.windows if self._explanation else ()
        lines = [
            self.unknown.line_of(0, window.span.start) - self.unknown.top for window in windows
        ]
        if self._stretch >= 0 and 0 <= lines[self._stretch] < self.unknown.page:
            return self._stretch
        return max(sum(line <= 0 for line in lines) - 1, 0)

    def _draw_legend(self, width: int) -> list[Content]:
        if self._explanation is None:
            return []
        windows = self._explanation.windows
        scores = strip(windows, self._stretch_in_view(), width) if windows else []
        return scores + legend(self._explanation, self._weighed, width)
