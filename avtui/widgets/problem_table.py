"""The table of problems."""

import time

from textual.cache import LRUCache
from textual.content import Content
from textual.message import Message

from avtui.drawing.figures import age
from avtui.drawing.text import BLANK, fit
from avtui.state.board import Board
from avtui.state.row import Freshness, Row
from avtui.views.rows import RowColumns
from avtui.widgets.lines import CursorLines

_LINES_KEPT = 256

_Looks = tuple[Row, Freshness | None, bool | None, str, bool]


class ProblemTable(CursorLines):
    """Repaints only the lines that have changed, and keeps those that a scroll only moves."""

    class Moved(Message):
        """The user moved the cursor away from a problem."""

        def __init__(self, left: str) -> None:
            super().__init__()
            self.left = left

    def __init__(self, board: Board) -> None:
        super().__init__()
        self._board = board
        self._drawn_cursor = 0
        self._drawn_columns: RowColumns | None = None
        self._drawn: dict[int, _Looks | None] = {}
        self._lines: LRUCache[tuple[str, RowColumns], tuple[_Looks, Content]] = LRUCache(
            _LINES_KEPT
        )

    @property
    def cursor(self) -> int:
        return self._board.cursor

    def select(self, index: int) -> None:
        self.post_message(self.Moved(self._board[self.cursor].id))
        self._board.select(self._board[index].id)
        self._drawn_cursor = index

    def catch_up(self) -> None:
        """Keep the cursor in sight when rows have moved, unless the user scrolled away from it."""
        if self.count != len(self._board):
            self.set_count(len(self._board))
        if self._drawn_cursor != self.cursor:
            self._drawn_cursor = self.cursor
            self.reveal_cursor()
        columns = self._columns(self.line_width)
        if columns != self._drawn_columns:
            self._drawn_columns = columns
            self.refresh()
        for y, drawn in self._drawn.items():
            if drawn != self._looks(self.top + y):
                self.refresh_line(self.top + y + self.HEADINGS)

    def action_move(self, lines: int) -> None:
        self.catch_up()
        super().action_move(lines)

    def draw_heading(self, width: int) -> Content:
        return " " + self._columns(width).heading()

    def draw(self, index: int, width: int) -> Content:
        looks = self._drawn[index - self.top] = self._looks(index)
        if looks is None:
            return BLANK
        columns = self._columns(width)
        key = looks[0].id, columns
        held, line = self._lines.get(key, (None, BLANK))
        if held != looks:
            line = self.pointer(index) + fit(columns.line(*looks[:4]), width - 1)
            self._lines[key] = looks, line
        return line

    def _looks(self, index: int) -> _Looks | None:
        """All that a line depends on. Rows may have gone since the last `catch_up`."""
        board = self._board
        if index >= len(board):
            return None
        row = board[index]
        modified = row.answer and row.answer.modified
        old = age(time.time() - modified) if modified else ""
        return row, board.fresh.get(row.id), board.labels.get(row.id), old, index == self.cursor

    def _columns(self, width: int) -> RowColumns:
        return RowColumns.fitting(width - 1, self._board.longest_name, bool(self._board.labels))
