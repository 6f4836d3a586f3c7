"""One client's open workspace: take in its changes, score what they touch, and publish.

One task does all three in turn, so notifications leave in the order of their revisions and a
stale result can never follow a newer one.
"""

import asyncio
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from avd.daemon.connection import Connection
from avd.daemon.logs import as_refusal
from avd.daemon.pacing import Chunks, paced
from avd.daemon.workers import Workers
from avd.engine.workspace import Changes, Workspace
from avd.errors import AvdError
from avd.options import Options
from avd.results import Answer, Failure
from avd.rpc import framing, notices
from avd.rpc.messages import MOST_PATHS

REFRESH_THRESHOLD = 0.005

# Nobody reports a retrained model or a change in a reference folder, so they are looked for.
_LOOK_SECONDS = 1.0
_LOOK_SHARE = 0.002


class _News(NamedTuple):
    changes: Changes
    people: dict[str, str]
    layout: notices.Layout


class Publisher:
    """`revision` counts what was told. `answers` are the latest, published or not."""

    def __init__(
        self,
        folder: Path,
        options: Options,
        revision: int,
        connection: Connection,
        workers: Workers,
        progress: bool,
    ) -> None:
        self.folder = folder
        self.name = framing.pack_path(folder)
        self.options = options
        self.revision = revision
        self.answers: dict[str, Answer] = {}
        self._connection = connection
        self._workers = workers
        self._report = paced(self._send_progress) if progress else lambda *_: None
        self._task: asyncio.Task[None] | None = None
        self._closed = False
        self._told = asyncio.Event()
        self._told.set()
        self._paths: set[Path] = set()
        self._taken = revision
        self._settled: int | None = None
        self._layout: notices.Layout | None = None
        self._published: dict[str, Answer] = {}
        # Ordered sets, served from their ends.
        self._changed: dict[str, None] = {}
        self._stale: dict[str, None] = {}
        self._scored = 0
        self._look_seconds = _LOOK_SECONDS

    @property
    def problems(self) -> int:
        return self._layout.problems if self._layout else 0

    @property
    def backlog(self) -> int:
        return len(self._changed) + len(self._stale)

    @property
    def is_settled(self) -> bool:
        return self._settled == self.revision

    def start(self, workspace: Workspace) -> None:
        """Take over the workspace, and close it in the end."""

        def end(task: asyncio.Task[None]) -> None:
            workspace.close()
            if not task.cancelled() and (error := task.exception()):
                # Or the client would go on trusting results that nobody keeps up to date.
                self._connection.drop(as_refusal(error, "publishing"))

        self._task = asyncio.create_task(self._run(workspace))
        self._task.add_done_callback(end)
        if self._closed:
            self._task.cancel()

    def close(self) -> None:
        self._closed = True
        if self._task:
            self._task.cancel()

    def did_change(self, paths: list[Path]) -> None:
        self._paths.update(paths)
        if len(self._paths) > MOST_PATHS:
            self._paths = {self.folder}
        self.revision += 1
        self._told.set()

    async def _run(self, workspace: Workspace) -> None:
        chunks = Chunks(workspace)
        while True:
            await self._take_in(workspace)
            # At least one chunk, so that a steady stream of changes still yields results.
            while self.backlog:
                await self._score(chunks)
                if self._told.is_set():
                    break
            if not self.backlog and self._settled != self._taken:
                self._settled, self._scored = self._taken, 0
                self._send(notices.Settled(workspace=self.name, revision=self._taken))
            await self._connection.drained()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._look_seconds):
                    await self._told.wait()

    async def _take_in(self, workspace: Workspace) -> None:
        told, self._taken = self._told.is_set(), self.revision
        self._told.clear()
        paths, self._paths = self._paths, set()
        try:
            if told:
                await self._workers.behind(lambda: workspace.invalidate(paths))
                while await self._workers.behind(workspace.step):
                    self._report("reading", *workspace.progress)
            news = await self._workers.behind(lambda: self._look(workspace, told))
        except Exception as error:
            self._look_seconds = 60 * _LOOK_SECONDS
            layout = self._layout_of(workspace, self.problems, as_refusal(error, "reading"))
            news = _News(Changes([], [], []), {}, layout)
        if news:
            # The next number may just have been promised to a change that is not taken in yet.
            if not told and self._taken == self.revision:
                self._taken = self.revision = self.revision + 1
            self._announce(news)

    def _look(self, workspace: Workspace, told: bool) -> _News | None:
        began = time.thread_time()
        if not told:
            workspace.invalidate(self.options.exclude)
        changes = workspace.changes()
        if not told and not any(changes):
            self._look_seconds = max(_LOOK_SECONDS, (time.thread_time() - began) / _LOOK_SHARE)
            return None
        people = workspace.people
        error = workspace.error or (None if people else workspace.layout.no_problems())
        return _News(changes, people, self._layout_of(workspace, len(people), error))

    def _layout_of(
        self, workspace: Workspace, problems: int, error: AvdError | None
    ) -> notices.Layout:
        return notices.Layout(
            workspace=self.name,
            revision=0,
            problems=problems,
            waiting=tuple(workspace.waiting),
            unplaced=tuple(workspace.unplaced),
            error=Failure(error.code, error.message) if error else None,
        )

    def _announce(self, news: _News) -> None:
        first = self._layout is None
        if news.layout != self._layout:
            self._layout = news.layout
            self._send(replace(news.layout, revision=self._taken))
        for key in news.changes.removed:
            for held in (self.answers, self._published, self._changed, self._stale):
                held.pop(key, None)
            self._send(notices.Removed(workspace=self.name, revision=self._taken, id=key))
        for key in reversed(news.changes.changed):
            self._stale.pop(key, None)
            self._changed.pop(key, None)
            self._changed[key] = None
        for key in reversed(news.changes.stale):
            if key not in self._changed:
                self._stale.setdefault(key)
        if news.changes.changed or first:
            people = {key: news.people.get(key, "") for key in news.changes.changed}
            self._send(notices.Queued(workspace=self.name, revision=self._taken, problems=people))

    async def _score(self, chunks: Chunks) -> None:
        queue = self._changed or self._stale
        ids = list(islice(reversed(queue), chunks.size))
        answers = await self._workers.behind(lambda: chunks.score(ids))
        messages = []
        for answer in answers:
            self.answers[answer.id] = answer
            if queue is self._changed or _has_moved(self._published.get(answer.id), answer):
                self._published[answer.id] = answer
                kind = notices.Answered if answer.result else notices.Failed
                messages.append(kind(workspace=self.name, revision=self._taken, **asdict(answer)))
        for _ in ids:
            queue.popitem()
        self._send(*messages)
        self._scored += len(ids)
        self._report("scoring", self._scored, self._scored + self.backlog)
        await self._connection.drained()

    def _send_progress(self, stage: str, done: int, total: int) -> None:
        name, revision = self.name, self._taken
        self._send(
            notices.Working(workspace=name, revision=revision, stage=stage, done=done, total=total)
        )

    def _send(self, *messages: notices.Notice) -> None:
        packed = (framing.notification(notices.NAMES[type(each)], each) for each in messages)
        self._connection.send(b"".join(packed))


def _has_moved(published: Answer | None, fresh: Answer) -> bool:
    """Whether a refresh differs enough from what the client has to be worth its notice."""
    if published is None or published.result is None or fresh.result is None:
        return published is None or published.error != fresh.error
    return (
        fresh.result.verdict != published.result.verdict
        or abs(fresh.result.probability - published.result.probability) >= REFRESH_THRESHOLD
    )
