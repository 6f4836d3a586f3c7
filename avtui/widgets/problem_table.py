"""The table of problems."""

from textual.content import Content
from textual.message import Message

from avtui.drawing.text import fit
from avtui.state.board import Board
from avtui.views.rows import RowColumns
from avtui.widgets.lines import CursorLines


class ProblemTable(CursorLines):
    class Moved(Message):
        """The user moved the cursor away from a problem."""

        def __init__(self, left: str) -> None:
            super().__init__()
            self.left = left

    def __init__(self, board: Board) -> None:
        super().__init__()
        self._board = board
        self._drawn_cursor = 0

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
        self.refresh()

    def action_move(self, lines: int) -> None:
        self.catch_up()
        super().action_move(lines)

    def draw_heading(self, width: int) -> Content:
        return " " + self._columns(width).heading()

    def draw(self, index: int, width: int) -> Content:
        board = self._board
        # Rows may have gone since the last `catch_up`.
        if index >= len(board):
            return Content()
        row = board[index]
        line = self._columns(width).line(row, board.fresh.get(row.id), board.labels.get(row.id))
        return self.pointer(index) + fit(line, width - 1)

    def _columns(self, width: int) -> RowColumns:
        return RowColumns.fitting(width - 1, truth=bool(self._board.labels))
