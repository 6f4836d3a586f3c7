"""Threads for the engine's work, so that the event loop only ever moves messages.

Python runs one thread at a time, so priority comes from holding work back: a step of a backlog
starts only while no request is running.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from avd.errors import AvdError

R = TypeVar("R")

# A request that waits on a slow file keeps its thread, so there are several.
_REQUEST_THREADS = 8
_BACKLOG_THREADS = 4
_LONG_THREADS = 2
_THREADS_A_CLIENT = 2
# Under a steady stream of requests, a backlog still gets one step this often.
_PATIENCE_SECONDS = 0.05


class _Pool:
    """Unlike `ThreadPoolExecutor`, it lets the process exit while a job is stuck."""

    def __init__(self, most_threads: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._most_threads = most_threads
        self._threads = 0
        self._unfinished = 0

    def submit(self, job: Callable[[], R], ended: Callable[[], None]) -> asyncio.Future[R]:
        """A job that is cancelled in time never runs. `ended` is called once its thread is free."""
        future: asyncio.Future[R] = self._loop.create_future()

        def deliver(setter: Callable[[Any], None], outcome: object) -> None:
            self._unfinished -= 1
            ended()
            if not future.cancelled():
                setter(outcome)

        def run() -> None:
            outcome: tuple[Callable[[Any], None], object]
            try:
                outcome = future.set_result, None if future.cancelled() else job()
            except StopIteration as error:  # A future refuses to carry this one.
                outcome = future.set_exception, RuntimeError(error)
            except Exception as error:
                outcome = future.set_exception, error
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(deliver, *outcome)

        self._unfinished += 1
        # Only as needed: one thread alone keeps its caches warm.
        if self._threads < min(self._unfinished, self._most_threads):
            self._threads += 1
            threading.Thread(target=self._work, daemon=True).start()
        self._jobs.put(run)
        return future

    def _work(self) -> None:
        while True:
            self._jobs.get()()


class Workers:
    def __init__(self) -> None:
        self._requests = _Pool(_REQUEST_THREADS)
        self._backlog = _Pool(_BACKLOG_THREADS)
        self._long = _Pool(_LONG_THREADS)
        self._running = 0
        self._free = asyncio.Event()
        self._free.set()

    @staticmethod
    def new_share() -> asyncio.Semaphore:
        """One client's share of the threads, so that its pipeline never shuts another out."""
        return asyncio.Semaphore(_THREADS_A_CLIENT)

    async def first(self, share: asyncio.Semaphore, job: Callable[[], R]) -> R:
        """Run a request's job ahead of every backlog."""

        def ended() -> None:
            share.release()
            self._running -= 1
            if not self._running:
                self._free.set()

        await share.acquire()
        self._running += 1
        self._free.clear()
        return await self._requests.submit(job, ended)

    async def behind(self, step: Callable[[], R]) -> R:
        """Run one step of long work, which should take a few milliseconds."""
        if self._running:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    while self._running:
                        await self._free.wait()
        return await self._backlog.submit(step, lambda: None)

    async def aside(self, job: Callable[[Callable[[], None]], R]) -> R:
        """Run long work that cannot be cut into steps, but calls `pause` between its parts.

        `pause` gives way to requests, and raises once the work is no longer wanted.
        """

        def pause() -> None:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while self._running and time.monotonic() < deadline:
                time.sleep(0.002)
            if abandoned.is_set():
                raise AvdError("cancelled", "The request was cancelled.")

        abandoned = threading.Event()
        try:
            return await self._long.submit(lambda: job(pause), lambda: None)
        finally:
            abandoned.set()
