"""This window's side of the decision store: its writes, its undo, and other windows' writes."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from avd.results import Result
from avd.reviews.decisions import Decision, Reviews, State, Subject
from avd.reviews.store import ReviewStore
from avtui.state.board import Board
from avtui.state.row import Row

_ROWS_A_TURN = 100


class Ledger:
    """The store is used from threads, one call at a time, so that keys act in the order pressed."""

    def __init__(
        self, store: ReviewStore, folder: Path, board: Board, changed: Callable[[], None]
    ) -> None:
        self._store, self._folder, self._board, self._changed = store, folder, board, changed
        self._reviews = Reviews(folder)
        self._revision: object = None
        self._made: list[Decision] = []
        self._turn = asyncio.Lock()

    def reviewed(self, row: Row) -> Row:
        """The row with its review as the store has it."""
        review = self._reviews.of(row.subject) if row.subject else row.review
        return row if review == row.review else replace(row, review=review)

    async def record(
        self, subject: Subject, result: Result, state: State | None, note: str
    ) -> None:
        async with self._turn:
            decision = await asyncio.to_thread(
                self._store.record, self._folder, subject, result, state, note
            )
            self._made.append(decision)
            await self._load()
        self._update([subject.problem])

    async def undo(self) -> Decision | None:
        async with self._turn:
            if not self._made:
                return None
            await asyncio.to_thread(self._store.erase, self._made[-1:])
            decision = self._made.pop()
            await self._load()
        self._update([decision.subject.problem])
        return decision

    async def written(self) -> None:
        """Wait for the decisions that are on their way to the disk."""
        async with self._turn:
            pass

    async def catch_up(self) -> None:
        """Bring every row up to date, if the store has changed since the last call."""
        async with self._turn:
            revision = await asyncio.to_thread(self._store.revision)
            if revision == self._revision:
                return
            await self._load()
            self._revision = revision
        problems = list(self._board.rows)
        for start in range(0, len(problems), _ROWS_A_TURN):
            self._update(problems[start : start + _ROWS_A_TURN])
            await asyncio.sleep(0.001)

    async def _load(self) -> None:
        self._reviews = await asyncio.to_thread(self._store.load, self._folder)

    def _update(self, problems: list[str]) -> None:
        for row in filter(None, map(self._board.rows.get, problems)):
            if (reviewed := self.reviewed(row)) is not row:
                self._board.put(reviewed)
                self._changed()
