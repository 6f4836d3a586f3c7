"""The problem table's lines."""

from dataclasses import dataclass

from textual.content import Content

from avd.reviews.decisions import Review
from avd.sentences import percent
from avtui.drawing.figures import gauge, verdict_label
from avtui.drawing.styles import ACCENT, FRESH, MUTED, NOTICE, SAME, TROUBLE, VERDICT_STYLES
from avtui.drawing.text import BLANK, fit, join, left, plain, right, shorten
from avtui.state.row import Freshness, Row

WAITING = "no unknown document yet"

_VERDICT, _PERCENT, _WORDS, _LANGUAGE, _AGE, _REVIEW, _TRUTH = 11, 6, 6, 4, 4, 13, 8
_REVIEW_SIGNS = 8
# One long name is shortened, and does not squeeze every row's bar and review.
_NAME = 30
_DETAILS = _WORDS + _LANGUAGE + _AGE + 4
_FRESH_SIGNS = {"new": "+", "changed": "~", None: " "}
_STATES = {
    "confirmed": ("✓", SAME),
    "flagged": ("⚑", TROUBLE),
    "dismissed": ("–", MUTED),
}
_ACTIVITIES = {
    "queued": plain("· queued", MUTED),
    "working": plain("» working", ACCENT),
    "waiting": plain("○ waiting", MUTED),
}


@dataclass(frozen=True)
class RowColumns:
    """Where names need the room, reviews shrink to their signs and the bar to four cells."""

    name: int
    gauge: int
    details: bool
    truth: bool
    worded: bool

    @classmethod
    def fitting(cls, width: int, longest_name: int, truth: bool) -> "RowColumns":
        room = width - _VERDICT - _PERCENT - _REVIEW_SIGNS - 5 - truth * (_TRUTH + 1)
        name = min(max(longest_name + 1, 10), _NAME)
        details = room - _DETAILS - 4 >= min(name, 20)
        room -= details * _DETAILS
        worded = room - (_REVIEW - _REVIEW_SIGNS) - 4 >= name
        room -= worded * (_REVIEW - _REVIEW_SIGNS)
        bar = min(max(room - name, 4), 20)
        return cls(max(room - bar, 6), bar, details, truth, worded)

    def heading(self) -> Content:
        details = [right("words", _WORDS), left(" lang", _LANGUAGE + 1), right("age", _AGE)]
        cells = [
            left(" problem", self.name + 1),
            left("verdict", _VERDICT),
            right("same author", self.gauge + _PERCENT + 1),
            *(details if self.details else ()),
            left(" truth", _TRUTH) if self.truth else BLANK,
            plain(" review"),
        ]
        return join(cells).stylize("bold")

    def line(self, row: Row, freshness: Freshness | None, label: bool | None, age: str) -> Content:
        name = left(shorten(row.id, self.name), self.name, FRESH if freshness else "")
        start = [plain(_FRESH_SIGNS[freshness], FRESH) + name, fit(state_label(row), _VERDICT)]
        answer, result = row.answer, row.result
        if answer is None or result is None:
            cause = WAITING * (row.activity == "waiting")
            if answer and answer.error:
                cause = answer.error.message.removeprefix(f"{answer.person}/")
            return join([*start, plain(cause, MUTED)])
        style = MUTED if row.activity else VERDICT_STYLES[result.verdict]
        details = [
            right(_thousands(result.words.unknown), _WORDS, MUTED),
            left(f" {result.language}", _LANGUAGE + 1, MUTED),
            right(age, _AGE, MUTED),
        ]
        return join(
            [
                *start,
                gauge(result.probability, self.gauge, style),
                right(percent(result.probability), _PERCENT),
                *(details if self.details else ()),
                fit(" " + _truth(row, label), _TRUTH) if self.truth else BLANK,
                " " + review_label(row.review, self.worded),
            ]
        )


def state_label(row: Row) -> Content:
    if row.activity:
        return _ACTIVITIES[row.activity]
    return verdict_label(row.result.verdict) if row.result else plain("! failed", TROUBLE)


def review_label(review: Review, worded: bool = True) -> Content:
    noted = plain("✎", ACCENT) if review.notes else BLANK
    if review.state is None:
        return noted
    sign, style = _STATES[review.state]
    if review.outdated:
        return plain(f"{sign} {'outdated' if worded else 'old'}", f"italic {NOTICE}") + noted
    return plain(f"{sign} {review.state if worded else review.state[:4]}", style) + noted


def _truth(row: Row, label: bool | None) -> Content:
    if label is None:
        return BLANK
    letter = "Y" if label else "N"
    return plain(f"{letter} wrong", TROUBLE) if row.is_mistake(label) else plain(letter, MUTED)


def _thousands(words: int) -> str:
    return f"{words:,}" if words < 100_000 else f"{words // 1000}k"
