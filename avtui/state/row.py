"""A line of the problem table."""

import re
from dataclasses import dataclass, field
from typing import Literal

from avd.results import Answer, Result
from avd.reviews.decisions import Review, Subject

Activity = Literal["queued", "working", "waiting"]
Freshness = Literal["new", "changed"]

_DIGITS = re.compile(r"\d+")
_UNREVIEWED = Review()


@dataclass(frozen=True, slots=True)
class Row:
    """While a problem is worked on again, it keeps its last answer and so its place."""

    id: str
    activity: Activity | None = None
    answer: Answer | None = None
    review: Review = field(default=_UNREVIEWED)

    @property
    def result(self) -> Result | None:
        return self.answer.result if self.answer else None

    @property
    def outcome(self) -> str:
        """The verdict, "failed", or what the problem is doing before its first answer."""
        if self.answer is None:
            return self.activity or "queued"
        return self.answer.result.verdict if self.answer.result else "failed"

    @property
    def subject(self) -> Subject | None:
        answer = self.answer
        if answer is None or answer.unknown is None:
            return None
        return Subject(answer.id, answer.person, answer.unknown, answer.known)

    @property
    def review_state(self) -> str:
        if self.review.outdated:
            return "outdated"
        return self.review.state or "unreviewed"

    @property
    def needs_review(self) -> bool:
        return self.result is not None and (self.review.outdated or not self.review.state)

    @property
    def natural_name(self) -> str:
        """Sorts "Student 2" before "student 10"."""
        return _DIGITS.sub(lambda number: number[0].zfill(12), self.id.casefold())

    def is_mistake(self, same: bool | None) -> bool:
        return same is not None and self.outcome == ("different" if same else "same")
