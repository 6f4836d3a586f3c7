"""Decisions, and how they find their problem again after edits, renames and moves."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import datetime
from functools import cache
from os.path import lexists
from pathlib import Path
from typing import Literal

from msgspec import Struct

from avd.results import Result

State = Literal["confirmed", "flagged", "dismissed"]


class Subject(Struct, frozen=True):
    """What is judged: a problem's id and person in its workspace, and its documents' digests."""

    problem: str
    person: str
    unknown: str
    known: tuple[str, ...]

    @property
    def texts(self) -> tuple[str, frozenset[str]]:
        return self.unknown, frozenset(self.known)

    def shares_a_text(self, other: "Subject") -> bool:
        return not {self.unknown, *self.known}.isdisjoint((other.unknown, *other.known))


class Decision(Struct, frozen=True, kw_only=True):
    """A state, a note or both, with the result as it then stood."""

    id: int
    time: datetime
    reviewer: str
    workspace: str
    subject: Subject
    state: State | None
    note: str
    result: Result


class Review(Struct, frozen=True):
    """Where a problem stands. `outdated` says that `state` was decided on other texts."""

    state: State | None = None
    outdated: bool = False
    decisions: tuple[Decision, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(decision.note for decision in self.decisions if decision.note)


def _keys(workspace: Path, subject: Subject, moved: bool) -> Iterator[Hashable]:
    """A decision is about a problem when the two have one of these in common."""
    yield f"{workspace}/{subject.problem}"
    if subject.person == workspace.name:  # One person's folder, opened by itself.
        yield f"{workspace.parent}/{subject.problem}"
    yield subject.texts
    yield "unknown", subject.person, subject.unknown
    # Two classes may each have a "Student 01" with the same handout among the known documents,
    # so a known document only identifies a problem whose workspace has left its place.
    if moved:
        for digest in subject.known:
            yield "known", subject.problem, digest


class Reviews:
    """The stored decisions at one moment, as seen from one workspace. Look-ups do no I/O."""

    def __init__(self, workspace: Path, decisions: Iterable[Decision] = ()) -> None:
        self.workspace = workspace.resolve()
        self.decisions = tuple(decisions)
        self._index: defaultdict[Hashable, list[Decision]] = defaultdict(list)
        exists = cache(lexists)
        for decision in self.decisions:
            moved = not exists(decision.workspace)
            for key in _keys(Path(decision.workspace), decision.subject, moved):
                self._index[key].append(decision)

    def of(self, subject: Subject) -> Review:
        """The last state decided on these very texts, or else the last one, as outdated."""
        found = {
            decision.id: decision
            for key in _keys(self.workspace, subject, moved=True)
            for decision in self._index.get(key, ())
        }
        decisions = tuple(found[number] for number in sorted(found))
        stated = [decision for decision in decisions if decision.state]
        current = [decision for decision in stated if decision.subject.texts == subject.texts]
        if not stated:
            return Review(decisions=decisions)
        return Review((current or stated)[-1].state, not current, decisions)
