"""The desk's link to the daemon: the stream of notices, and the questions that screens ask."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from avd.client.asynchronous import AsyncClient
from avd.client.exchange import REPEATABLE
from avd.client.following import Connected, Disconnected, Event, follow
from avd.errors import AvdError
from avd.options import MethodName
from avd.report.wording import from_workspace
from avd.results import Answer, Leads, Result
from avd.rpc.notices import Layout, Queued, Removed, Settled, Working
from avtui.state.desk import Desk
from avtui.state.lookups import Lookups
from avtui.state.row import Row

Value = TypeVar("Value")

# A flood of notices gets half of the time, in slices this long; the keyboard gets the rest.
_SLICE_SECONDS = 0.003
_RETRY_SECONDS = 3
_TRUTH_SECONDS = 0.5
_LOST = "The daemon has gone. What you see is the last that it said. Reconnecting…"


class Link:
    def __init__(self, desk: Desk, folder: Path) -> None:
        self._desk, self._folder = desk, folder
        self._client = AsyncClient()
        self._lookups: dict[str, Lookups[Any]] = defaultdict(lambda: Lookups(desk.changed))
        self._scores_moved = asyncio.Event()
        self._listing = False

    async def follow(self) -> None:
        """Keep the desk up to date with its options as they are now, until cancelled."""
        desk = self._desk
        while True:
            try:
                await self._listen()
            except AvdError as error:
                desk.set_lost(error.message)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self) -> None:
        rest_at = 0.0
        async with aclosing(follow(self._folder, self._desk.options)) as events:
            async for event in events:
                for _ in self.steps(event):
                    if time.perf_counter() > rest_at:
                        await asyncio.sleep(_SLICE_SECONDS)
                        rest_at = time.perf_counter() + _SLICE_SECONDS

    def steps(self, event: Event) -> Iterator[None]:
        """Apply an event to the desk, pausing after each row."""
        desk = self._desk
        match event:
            case Answer():
                desk.set_answer(from_workspace(event, str(self._folder)))
                self._scores_moved.set()
            case Queued():
                # The first one lists every problem; later ones are answered ahead of any backlog.
                if listing := self._listing:
                    self._listing = False
                    for gone in desk.problems - event.problems.keys():
                        desk.remove(gone)
                for problem in event.problems:
                    desk.set_activity(problem, "queued" if listing else "working")
                    yield
            case Removed():
                desk.remove(event.id)
            case Layout():
                desk.set_layout(event.waiting, event.unplaced)
                shown = event.error and event.error.code != "no_problems"
                desk.set_trouble("workspace", event.error.message if event.error and shown else "")
            case Working():
                desk.reading = (event.done, event.total) if event.stage == "reading" else None
                desk.changed()
            case Settled():
                desk.come_to_rest()
                self._scores_moved.set()
            case Connected():
                self._listing = True
                desk.set_connected()
            case Disconnected():
                desk.set_lost(f"{_LOST} {event.reason}" if desk.daemon != "ready" else _LOST)
        yield

    def explained(self, row: Row, method: MethodName | None = None) -> Result | AvdError | None:
        options = replace(self._desk.options, method=method or self._desk.options.method)
        ask = partial(self._client.explain, self._folder, row.id, options)
        return self._look_up(options.method, row, ask)

    def leads(self, row: Row) -> Leads | AvdError | None:
        ask = partial(self._client.leads, self._folder, row.id, self._desk.options)
        return self._look_up(f"leads by {self._desk.options.method}", row, ask)

    def _look_up(
        self, question: str, row: Row, ask: Callable[[], Awaitable[Value]]
    ) -> Value | AvdError | None:
        """An answer on other texts is never shown; one on an older reference may stand in."""
        lookups: Lookups[Value] = self._lookups[question]
        askable = self._desk.daemon == "ready" and not row.activity
        version = row.result, self._desk.rounds
        return lookups.get((row.id, row.subject), version, ask if askable else None)

    async def report(self, path: Path, problem: str | None, bundle: bool) -> None:
        options, store = self._desk.options, self._desk.store.path
        await self._client.report(
            self._folder, path, options, id=problem, bundle=bundle, store=store
        )

    async def follow_truth(self) -> None:
        """Keep the labels and the metrics up to date, until cancelled."""
        desk = self._desk
        while True:
            self._scores_moved.clear()
            if desk.daemon == "ready":
                try:
                    truth = await self._client.evaluate(self._folder, desk.options)
                except AvdError as error:
                    if error.code not in REPEATABLE:
                        raise
                else:
                    desk.board.set_labels(truth.labels)
                    desk.scores = truth.auc, truth.c_at_1
                    desk.changed()
            await asyncio.sleep(_TRUTH_SECONDS)
            await self._scores_moved.wait()

    def close(self) -> None:
        for lookups in self._lookups.values():
            lookups.cancel()
        self._client.close()
