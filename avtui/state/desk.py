"""All that the screens show of one workspace, and how news changes it."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from avd.options import Options
from avd.results import Answer, Verdict
from avd.reviews.store import ReviewStore
from avd.sentences import percent
from avtui.state.board import Board
from avtui.state.ledger import Ledger
from avtui.state.row import Activity, Freshness, Row

Source = Literal["daemon", "workspace", "store"]

_EVENTS_KEPT = 500


@dataclass(frozen=True)
class Event:
    time: float
    problem: str
    text: str
    tone: Verdict | Literal["trouble", "plain"]


class Desk:
    """`changed` is called after every change; the screens draw them in batches."""

    def __init__(
        self, folder: Path | None, options: Options, store: ReviewStore, changed: Callable[[], None]
    ) -> None:
        self.folder, self.options, self.store, self.changed = folder, options, store, changed
        self.board = Board()
        self.ledger = Ledger(store, folder or Path(), self.board, changed)
        self.events: deque[Event] = deque(maxlen=_EVENTS_KEPT)
        self.daemon: Literal["starting", "ready", "lost"] = "starting"
        self.unplaced: tuple[str, ...] = ()
        self.troubles: dict[Source, str] = {}
        self.scores: tuple[float | None, float | None] | None = None
        self.truth_shown = False
        self.following = False
        self.bell = False
        self.hint = ""
        self.reading: tuple[int, int] | None = None
        self.arrival: str | None = None
        """Where follow mode is yet to go."""
        self.arrived = False
        """Whether the bell is yet to ring."""
        self.rounds = 0
        """How often the workspace has come to rest. Until then, only saved files are news."""
        self._last: dict[str, Answer] = {}
        self._waiting: set[str] = set()

    @property
    def problems(self) -> set[str]:
        return self.board.rows.keys() - self._waiting

    def set_connected(self) -> None:
        if self.daemon == "lost":
            self.tell("", "the daemon is back")
        self.daemon = "ready"
        self.set_trouble("daemon", "")
        self.changed()

    def set_lost(self, reason: str) -> None:
        if self.daemon == "ready":
            self.tell("", "the daemon has gone", trouble=True)
        self.daemon = "lost"
        self.set_trouble("daemon", reason)

    def set_trouble(self, source: Source, message: str) -> None:
        """A trouble stays on the screen until its source sets "" instead."""
        if self.troubles.get(source, "") != message:
            self.troubles[source] = message
            self.changed()

    def set_layout(self, waiting: Iterable[str], unplaced: tuple[str, ...]) -> None:
        # The slash keeps a person's row apart from the problem of the same name.
        people = {f"{person}/" for person in waiting}
        for person in self._waiting - people:
            self.board.remove(person)
        for person in people - self._waiting:
            self.board.put(Row(person, "waiting"))
        self._waiting, self.unplaced = people, unplaced
        self.changed()

    def set_activity(self, problem: str, activity: Activity) -> None:
        self.board.put(replace(self.board.rows.get(problem) or Row(problem), activity=activity))
        self.changed()

    def set_answer(self, answer: Answer) -> None:
        row = self.ledger.reviewed(Row(answer.id, None, answer))
        before = self._last.get(answer.id)
        self._last[answer.id] = answer
        saved = self.board.rows.get(row.id, row).activity == "working"
        freshness = self._announce(before, row) if self.rounds or saved else None
        self.board.put(row, freshness)
        if freshness:
            self.arrival, self.arrived = row.id, True
        self.changed()

    def remove(self, problem: str) -> None:
        if problem in self.board.rows:
            self.board.remove(problem)
            if self._last.pop(problem, None):
                self.tell(problem, "removed")
            self.changed()

    def come_to_rest(self) -> None:
        if not self.rounds:
            self.tell("", f"opened, with {len(self._last):,} answered")
        self.rounds += 1
        self.reading = None
        self.board.hold_cursor()
        self.changed()

    def switch(self, options: Options) -> None:
        """One method's figures never stand under another's name: every row is queued afresh."""
        self.options = options
        self.board.hold_cursor()
        for problem in self._last:
            self.board.put(Row(problem, "queued"))
        self.scores = None
        self.tell("", f"method {options.method}")

    def tell(self, problem: str, text: str, trouble: bool = False) -> None:
        self.events.append(Event(time.time(), problem, text, "trouble" if trouble else "plain"))
        self.changed()

    def see(self, problem: str) -> None:
        """A row that the user has looked at stops standing out."""
        if self.board.fresh.pop(problem, None):
            self.changed()

    def _announce(self, before: Answer | None, row: Row) -> Freshness | None:
        """Tell of new texts, and of a verdict that moved because the reference did."""
        old, result = Row(row.id, None, before), row.result
        switched = self.board.rows.get(row.id, old).answer is None
        if before and old.subject == row.subject and (switched or old.outcome == row.outcome):
            return None
        text = f"{old.outcome if before else 'new'} → {row.outcome}"
        if result:
            text += f", {percent(result.probability)}"
        tone = result.verdict if result else "trouble"
        self.events.append(Event(time.time(), row.id, text, tone))
        return "changed" if before else "new"
