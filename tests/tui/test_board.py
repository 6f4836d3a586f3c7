"""The table's order, counts, cursor and filter, and the breaking of texts into lines."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from avd.reviews.decisions import Review
from avd.sentences import printable
from avtui.drawing.text import shorten
from avtui.state.board import Board
from avtui.state.ordering import ORDERS, Filter
from avtui.state.row import Row
from avtui.views.texts import line_breaks
from tests.tui.fixed import answer, result


def row(name, score, state=None, outdated=False):
    return Row(name, None, answer(name, result(score)), Review(state, outdated))


def board_of(*rows):
    board = Board()
    for each in rows:
        board.put(each)
    return board


def order(board):
    return [board[index].id for index in range(len(board))]


CHANGES = st.lists(st.tuples(st.sampled_from("abcdef"), st.none() | st.floats(-3, 3)), max_size=30)


@given(CHANGES, st.sampled_from(list(ORDERS)), st.booleans(), st.sampled_from(["", "!different"]))
def test_a_board_kept_row_by_row_equals_one_laid_out_afresh(changes, by, backwards, wanted):
    board = board_of(row("held", 1))
    board.order, board.reversed, board.filter = by, backwards, Filter(wanted)
    board.arrange()
    board.select("held")
    for name, score in changes:
        if score is not None:
            board.put(row(name, score))
        elif name in board.rows:
            board.remove(name)
        assert board.selected.id == "held"
    kept = order(board)
    board.arrange()
    assert kept == order(board)
    outcomes = Counter(each.outcome for each in board.rows.values())
    assert +board.counts == outcomes + Counter({"to review": len(board.rows)})
    assert sum(board.histogram) == len(board.rows)


@pytest.mark.parametrize(("backwards", "heir"), [(False, "c"), (True, "a")])
def test_the_cursor_of_a_removed_problem_goes_to_the_line_below(backwards, heir):
    board = board_of(row("a", 1), row("b", 2), row("c", 3))
    board.reversed = backwards
    board.select("b")
    board.remove("b")
    assert board.selected.id == heir


def test_names_sort_as_people_read_them():
    board = board_of(row("Student 10", 1), row("student 2", 1), row("Student 1", 1))
    assert order(board) == ["Student 1", "student 2", "Student 10"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("jose", ["José"]),
        ("same", ["José"]),
        ("diff", ["Osame", "Zoe"]),
        ("different unreviewed", ["Osame"]),
        ("!flagged", ["Osame", "José"]),
        ("OUTDATED", ["José"]),
        ("nobody", []),
    ],
)
def test_the_filter_takes_names_verdicts_and_review_states(text, names):
    board = board_of(row("José", 2, "confirmed", True), row("Osame", -2), row("Zoe", -1, "flagged"))
    board.filter = Filter(text)
    board.arrange()
    assert order(board) == names


def test_next_goes_round_the_unreviewed_and_puts_a_doubtful_arrival_first():
    board = board_of(
        row("a", -2, "flagged"), row("b", 0), row("c", 1), row("d", 2, "flagged", True)
    )
    assert board.next_unreviewed("b").id == "b"
    assert board.next_unreviewed("b").id == "c"
    board.put(row("late", -1), "new")
    assert board.next_unreviewed("c").id == "late"
    assert board.next_unreviewed("late").id == "d"
    assert board.next_unreviewed("d").id == "late"


@given(st.text("ab \n作é\u0301\x1b"), st.integers(2, 12))
def test_lines_fit_and_lose_only_the_space_at_a_break(text, width):
    lines = [text[start:end] for start, end in line_breaks(text, width)]
    assert all(cell_len(printable(line)) <= width and "\n" not in line for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())


@given(st.text("ab/作\x1b"), st.integers(1, 12))
def test_a_shortened_name_fits(name, width):
    assert cell_len(shorten(name, width)) <= width
