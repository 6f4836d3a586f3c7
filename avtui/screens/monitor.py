"""The table of problems, beside the selected one's finding and above the feed."""

from functools import partial
from itertools import islice
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.widgets import Input

from avtui import keys
from avtui.drawing.styles import FRESH, MUTED, NOTICE
from avtui.drawing.text import BLANK, counted, join, plain
from avtui.screens.reviewing import ReviewingScreen
from avtui.state.desk import Desk
from avtui.state.ordering import ORDERS, Filter
from avtui.state.row import Row
from avtui.views.finding import figures, finding
from avtui.views.guides import events_page, welcome
from avtui.views.header import event_line, filter_keys, header
from avtui.widgets.lines import Banner, label
from avtui.widgets.problem_table import ProblemTable

_FILTER_HINT = "a name, different, undecided, failed, unreviewed, flagged, new, !same …"


class MonitorScreen(ReviewingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.MONITOR]
    AUTO_FOCUS = "ProblemTable"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table = ProblemTable(desk.board)
        self._caption = Banner(id="caption")
        self._header = Banner(id="header")
        self._finding = Banner(id="finding")
        self._feed = Banner(id="feed")
        self._welcome = Banner(id="welcome")
        self._filter: Input | None = None

    def compose(self) -> ComposeResult:
        self._feed.border_title = Content("Events")
        yield self._header
        yield Container(
            Container(self._caption, self.table, classes="frame"),
            Container(self._finding, self.terms, id="preview", classes="frame"),
            self._feed,
            id="desk",
        )
        yield self._welcome
        yield self.key_bar

    @property
    def row(self) -> Row | None:
        return self.desk.board.selected

    @property
    def empty(self) -> bool:
        desk = self.desk
        looked = desk.folder is None or desk.rounds or desk.troubles.get("workspace")
        return bool(looked) and not desk.board.rows

    def commands(self) -> list[Binding]:
        return [*keys.MONITOR, *super().commands()]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self._filter and self.focused is self._filter:
            return action != "open"
        return self.empty if action == "demo" else True

    def go_to(self, problem: str) -> None:
        self._leave(self.row.id if self.row else "")
        self.desk.board.select(problem)
        self.redraw()

    def redraw(self) -> None:
        desk = self.desk
        if desk.following and desk.arrival:
            desk.board.select(desk.arrival)
        desk.arrival = None
        self.set_class(self.empty, "-empty")
        self._header.show(partial(header, desk))
        self.table.catch_up()
        self._label_table()
        last = desk.events[-1] if desk.events else None
        self._feed.show(self._events, unless=(last, desk.unplaced, self._feed.size))
        if self.empty:
            self._welcome.show(partial(welcome, desk))
            self.show_keys("demo")
            return
        self._show_selected()
        if self._filter and self.focused is self._filter:
            self.key_bar.show(filter_keys)
            return
        labels = (
            "open next confirm flag dismiss filter note undo report sort method follow commands"
        )
        self.show_keys("clear " * bool(desk.board.filter.text) + labels)

    def _show_selected(self) -> None:
        row, tall = self.row, self.size.height >= 32
        label(self._finding, plain(row.id if row else ""))

        def view(width: int) -> list[Content]:
            if row is None:
                return [plain("No problem matches the filter.", MUTED)] * bool(self.desk.board.rows)
            lines = finding(row, width, 10 if tall else 4)
            # Mostly the same height, so that the terms stand still while the cursor moves.
            lines += [BLANK] * (3 - len(lines))
            return [*lines, BLANK, *figures(row, width), BLANK] if tall else lines

        self._finding.show(view, unless=(row, tall, bool(self.desk.board.rows)))
        self.show_terms()

    def _label_table(self) -> None:
        desk, board = self.desk, self.desk.board
        total = f"{len(board.rows):,}"
        count = f"{len(board):,} of {total}: /{board.filter.text}" if board.filter.text else total
        states = [
            plain(f"Problems {count}", "bold"),
            plain(f"{len(board.fresh):,} new (F)", FRESH) if board.fresh else BLANK,
            plain("following", FRESH) if desk.following else BLANK,
            plain("bell") if desk.bell else BLANK,
            plain(f"{counted(len(desk.unplaced), 'file')} unused (e)", NOTICE)
            if desk.unplaced
            else BLANK,
            plain(f"by {board.order}{' reversed' * board.reversed}", MUTED),
        ]
        label(self._caption, join(states, " · "))

    def _events(self, width: int) -> list[Content]:
        newest = islice(reversed(self.desk.events), max(self._feed.size.height, 1))
        return [event_line(event, width) for event in newest]

    def _leave(self, problem: str) -> None:
        self.desk.following = False
        self.desk.see(problem)

    def on_problem_table_moved(self, moved: ProblemTable.Moved) -> None:
        self._leave(moved.left)
        self.redraw()

    async def on_cursor_lines_opened(self) -> None:
        await self.action_open()

    async def action_open(self) -> None:
        if self.terms.has_focus:
            await self.open_term(self.terms.term)
        elif row := self.row:
            await self.app.open_problem(row.id)

    async def action_filter(self) -> None:
        if self._filter is None:
            self._filter = Input(self.desk.board.filter.text, _FILTER_HINT, compact=True)
            self._filter.cursor_blink = False
            await self.mount(self._filter, before=self.key_bar)
        self.set_focus(self._filter)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._set_filter(event.value)

    def on_input_submitted(self) -> None:
        self._close_filter()

    def action_clear_filter(self) -> None:
        self._close_filter()
        self._set_filter("")

    def _close_filter(self) -> None:
        self.set_focus(self.table)
        if self._filter:
            self._filter.remove()
            self._filter = None

    def _set_filter(self, text: str) -> None:
        if text.strip() != self.desk.board.filter.text:
            self.desk.board.filter = Filter(text)
            self._arrange()

    def action_sort(self) -> None:
        board, orders = self.desk.board, list(ORDERS)
        board.order = orders[(orders.index(board.order) + 1) % len(orders)]
        board.reversed = False
        self._arrange()

    def action_reverse(self) -> None:
        self.desk.board.reversed ^= True
        self.redraw()

    def _arrange(self) -> None:
        self.desk.board.arrange()
        self.desk.board.hold_cursor()
        self.redraw()
        self.call_after_refresh(self.table.reveal_cursor)

    def action_follow(self) -> None:
        self.desk.following ^= True
        self.desk.arrival = next(reversed(self.desk.board.fresh), None)
        self.redraw()

    def action_bell(self) -> None:
        self.desk.bell ^= True
        self.redraw()

    async def action_events(self) -> None:
        await self.app.read({"Events": partial(events_page, self.desk)})

    def action_truth(self) -> None:
        self.app.toggle_truth()

    def action_demo(self) -> None:
        self.app.exit(True)
