"""The orders of the table, and its filter."""

import unicodedata
from collections.abc import Callable

from avtui.state.row import Row

_OUTCOMES = ("different", "failed", "undecided", "same", "working", "queued", "waiting")
_REVIEW_STATES = ("flagged", "outdated", "unreviewed", "confirmed", "dismissed")
STATE_WORDS = frozenset([*_OUTCOMES, *_REVIEW_STATES, "new", "noted", "mistake"])

Rank = tuple[float, float]


def doubt(row: Row) -> Rank:
    return _OUTCOMES.index(row.outcome), row.result.probability if row.result else 0


ORDERS: dict[str, Callable[[Row], Rank]] = {
    "doubt": doubt,
    "name": lambda row: (0, 0),
    "age": lambda row: (0, -((row.answer and row.answer.modified) or 0)),
    "words": lambda row: (not row.result, row.result.words.unknown if row.result else 0),
    "review": lambda row: (_REVIEW_STATES.index(row.review_state), sum(doubt(row))),
}


class Filter:
    """Words that must all match, in the name or as the start of a state. `!` negates a word."""

    def __init__(self, text: str = "") -> None:
        self.text = text.strip()
        words = [(word.removeprefix("!"), word.startswith("!")) for word in _fold(text).split()]
        self._tests = [
            (word, {state for state in STATE_WORDS if len(word) > 2 and state.startswith(word)}, no)
            for word, no in words
            if word
        ]

    def accepts(self, row: Row, fresh: bool, label: bool | None) -> bool:
        if not self._tests:
            return True
        name = _fold(row.id)
        states = {row.outcome, row.activity, row.review_state, row.review.state}
        states |= {"new"} if fresh else set()
        states |= {"noted"} if row.review.decisions and row.review.notes else set()
        states |= {"mistake"} if row.is_mistake(label) else set()
        # A state spelled out means the state: "same" must not bring up "Osame/essay".
        return all(
            (bool(wanted & states) or (word not in wanted and word in name)) != negated
            for word, wanted, negated in self._tests
        )


def _fold(text: str) -> str:
    """Without case or accents, so that "jose" finds "José"."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
