"""One problem: its finding, and the evidence in five tabs."""

from functools import partial
from typing import ClassVar, get_args

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from avd.options import MethodName
from avd.results import Result
from avtui import keys
from avtui.drawing.styles import HEADING, KEY, MUTED, NOTICE
from avtui.drawing.text import BLANK, join, plain, prose
from avtui.screens.reviewing import ReviewingScreen
from avtui.state.desk import Desk
from avtui.state.row import Row
from avtui.views.finding import figures, finding
from avtui.views.header import clickable, key_hints, title, troubles
from avtui.views.methods import compare
from avtui.views.record import record
from avtui.views.standing import standing
from avtui.views.terms import totals_panel, totals_summary
from avtui.widgets.lines import Banner, Page
from avtui.widgets.texts import Texts

_TABS = ("Terms", "Texts", "Methods", "Standing", "Record")
_TERMS, _TEXTS, _METHODS, _STANDING, _RECORD = range(5)
_GONE = "This problem is no longer in the workspace. Its decisions are kept."


class ProblemScreen(ReviewingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.PROBLEM]
    AUTO_FOCUS = "TermTable"

    def __init__(self, desk: Desk, problem: str) -> None:
        super().__init__(desk)
        self._tab = _TERMS
        self._header = Banner(id="header")
        self._finding = Banner(id="finding")
        self._totals = Banner(id="totals")
        self._texts = Texts()
        self._page = Page(id="page")
        self._term_tab = Horizontal(self.terms, self._totals, id="terms")
        self._take_up(problem)

    def compose(self) -> ComposeResult:
        self._texts.display = self._page.display = False
        yield from (self._header, self._finding, self._term_tab, self._texts, self._page)
        yield self.key_bar

    @property
    def row(self) -> Row | None:
        return self.desk.board.rows.get(self.problem)

    def commands(self) -> list[Binding]:
        return [*keys.PROBLEM, *super().commands()]

    def _take_up(self, problem: str) -> None:
        self.problem = problem
        self.desk.board.select(problem)
        self.desk.board.pass_over(problem)
        self.desk.see(problem)

    def go_to(self, problem: str) -> None:
        self._take_up(problem)
        self._page.scroll_to_line(0)
        self.redraw()

    def redraw(self) -> None:
        desk, row = self.desk, self.row
        self._header.show(lambda width: [title(desk, self.problem, width), *troubles(desk, width)])
        result = self.show_terms()
        own = []
        if self._tab == _TERMS:
            self._totals.show(partial(self._draw_totals, result), unless=(id(result), self.size))
            own = ["context"]
        elif self._tab == _TEXTS:
            self._texts.show(result)
            if result and (explanation := result.explanation):
                own = ["passage"] * bool(explanation.shared) + ["stretch"] * bool(
                    explanation.windows
                )
            own.append("pane")
        else:
            self._show_page(row, result)
        self._finding.show(partial(self._top, own), unless=(row, self._tab, own, self.size))
        always = "help quit" if self.has_class("-wide") else "help"
        self.show_keys("back next confirm flag dismiss note report undo bundle method", always)

    def _show_page(self, row: Row | None, result: Result | None) -> None:
        link = self.app.link
        if row and self._tab == _RECORD:
            self._page.show(partial(record, row))
        elif row is None or row.answer is None or (self._tab == _STANDING and not row.result):
            self._page.show(lambda _: [])
        elif self._tab == _METHODS:
            answers = {method: link.explained(row, method) for method in get_args(MethodName)}
            self._page.show(partial(compare, answers, row.result.warnings if row.result else ()))
        else:
            self._page.show(partial(standing, result, link.leads(row)))

    def _top(self, own: list[str], width: int) -> list[Content]:
        """The finding, and the tabs with the keys that are the open one's `own`."""
        row, tall = self.row, self.size.height >= 32
        gap = [BLANK] * tall
        if row is None:
            return prose(_GONE, width, NOTICE)
        tabs = [
            clickable(
                plain(f" {index + 1} {name} ", f"reverse {HEADING}")
                if index == self._tab
                else Content.assemble((f" {index + 1} ", KEY), f"{name} "),
                f"tab({index})",
            )
            for index, name in enumerate(_TABS)
        ]
        bar = join(tabs)
        hints = key_hints(self.bindings_of(own), width - bar.cell_length - 2)
        rule = "─" * (width - bar.cell_length - hints.cell_length - 1 - bool(hints))
        bar = join([bar, plain(rule, MUTED), hints])
        return [
            *gap,
            *finding(row, width, 8 if tall else 5),
            *gap,
            *figures(row, width),
            *gap,
            bar,
            *gap,
        ]

    def _draw_totals(self, result: Result | None, width: int) -> list[Content]:
        if result is None or result.explanation is None:
            return []
        if self.has_class("-wide"):
            return totals_panel(result, result.explanation, width)
        return totals_summary(result.explanation, width)

    def action_tab(self, tab: int) -> None:
        self._tab = tab
        self._term_tab.display = tab == _TERMS
        self._texts.display = tab == _TEXTS
        self._page.display = tab > _TEXTS
        self._page.scroll_to_line(0)
        first: dict[int, Widget] = {_TERMS: self.terms, _TEXTS: self._texts.unknown}
        self.set_focus(first.get(tab, self._page))
        self.redraw()

    def action_next_tab(self, step: int) -> None:
        self.action_tab((self._tab + step) % len(_TABS))

    async def on_cursor_lines_opened(self) -> None:
        await self.action_open()

    async def action_open(self) -> None:
        if self._tab == _TERMS:
            await self.open_term(self.terms.term)

    def action_passage(self) -> None:
        self._show_texts()
        if not self._texts.next_passage():
            self.app.say("These texts share no passage.")

    def action_stretch(self) -> None:
        self._show_texts()
        if not self._texts.next_stretch():
            self.app.say("This unknown is not scored in stretches.")

    def _show_texts(self) -> None:
        if self._tab != _TEXTS:
            self.action_tab(_TEXTS)

    def action_step(self, step: int) -> None:
        board = self.desk.board
        # Once a problem has left the table, the cursor is already on the one that followed it.
        left = board.selected is not self.row
        index = board.cursor + (0 if left and step > 0 else step)
        if 0 <= index < len(board):
            self.go_to(board[index].id)

    def action_back(self) -> None:
        self.dismiss()
