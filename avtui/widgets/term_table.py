"""The selected problem's terms."""

from textual.content import Content

from avd.results import Result, Term
from avtui.drawing.styles import MUTED
from avtui.drawing.text import BLANK, plain
from avtui.views.terms import TermColumns
from avtui.widgets.lines import CursorLines


class TermTable(CursorLines):
    _result: Result | None = None
    _terms: tuple[Term, ...] = ()
    _placeholder = ""
    _cursor = 0
    _columns: tuple[int, TermColumns] | None = None

    @property
    def cursor(self) -> int:
        return self._cursor if self.has_focus else -1

    @property
    def term(self) -> Term | None:
        return self._terms[self._cursor] if self._terms else None

    def select(self, index: int) -> None:
        self._cursor = index

    def show(self, result: Result | None, placeholder: str) -> None:
        """Show an explained result's terms, with the cursor on the same term as before."""
        if result is self._result and placeholder == self._placeholder:
            return
        before = self.term
        self._result, self._placeholder, self._columns = result, placeholder, None
        self._terms = result.explanation.terms if result and result.explanation else ()
        names = [(term.term, term.family) for term in self._terms]
        kept = before and (before.term, before.family)
        self._cursor = names.index(kept) if kept in names and self.has_focus else 0
        self.set_count(len(self._terms))
        self.reveal_cursor()

    def draw_heading(self, width: int) -> Content:
        columns = self._fitting(width)
        return " " + (columns.heading() if columns else plain(self._placeholder, MUTED))

    def draw(self, index: int, width: int) -> Content:
        columns = self._fitting(width)
        return self.pointer(index) + (columns.line(self._terms[index]) if columns else BLANK)

    def _fitting(self, width: int) -> TermColumns | None:
        if self._result is None or not self._terms:
            return None
        if self._columns is None or self._columns[0] != width:
            self._columns = width, TermColumns.fitting(self._result, self._terms, width - 1)
        return self._columns[1]
