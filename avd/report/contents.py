"""What a report says, apart from how it looks."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Struct

from avd.options import Options
from avd.results import Answer, Result
from avd.reviews.decisions import Review, Subject
from avd.reviews.history import Entry

Setting = Literal["alone", "folder", "own reference"]


class ErrorRates(Struct, frozen=True):
    """Measured on problems that the model was not fitted on. The last three are shares."""

    problems: int
    decided: float
    false_different: float
    false_same: float


@dataclass(frozen=True)
class Evidence:
    """A result with its explanation."""

    result: Result
    setting: Setting


@dataclass(frozen=True)
class Record:
    """What was measured of one model in each setting, and the settings that it is used in here."""

    model: str
    settings: tuple[Setting, ...]
    error_rates: dict[str, ErrorRates]


@dataclass(frozen=True)
class Item:
    """One problem. Without `evidence` it is only a row of the overview."""

    answer: Answer
    subject: Subject
    review: Review
    entries: list[Entry]
    evidence: Evidence | None


@dataclass(frozen=True)
class Contents:
    """`items` are in the order shown. With `personal`, they are all one person's."""

    title: str
    personal: bool
    time: datetime
    options: Options
    items: list[Item]
    records: list[Record]
    waiting: tuple[str, ...] = ()
    unplaced: tuple[str, ...] = ()
