"""Workers on this machine."""

import multiprocessing
import os
import pickle
import queue
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection

from avd.batch.tasks import Job, Kept, Outcome, Task, Workers
from avd.engine.cache import Cache
from avd.errors import AvdError

_KEPT_BYTES = 320_000_000
_TASKS_AHEAD = 4


def local_workers(count: int | None) -> Workers:
    """`count` processes, or one a core for None; a count of 1 works in this process."""
    if count is None:
        count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return Processes(count) if count > 1 else InProcess()


class InProcess:
    def __init__(self) -> None:
        self._kept: Kept = Cache(_KEPT_BYTES)

    def share(self, job: Job) -> None:
        self._job = job

    def map(
        self, function: Callable[[Job, Kept, Task], Outcome], tasks: Iterable[Task], first: int = 0
    ) -> Iterator[Outcome]:
        return (function(self._job, self._kept, task) for task in tasks)

    def close(self) -> None:
        self._kept = Cache(0)


class Processes:
    """A chunk goes to the same process in both passes, which is what an executor cannot promise.

    A process starts when its first task is due, so a small batch starts few.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._processes: dict[int, multiprocessing.process.BaseProcess] = {}
        self._pipes: dict[int, Connection] = {}
        self._job = b""

    def share(self, job: Job) -> None:
        self._job = pickle.dumps(job, pickle.HIGHEST_PROTOCOL)
        for number in self._pipes:
            self._send(number, self._job)

    def map(
        self, function: Callable[[Job, Kept, Task], Outcome], tasks: Iterable[Task], first: int = 0
    ) -> Iterator[Outcome]:
        due: deque[int] = deque()
        for position, task in enumerate(tasks, first):
            number = position % self._count
            if number not in self._pipes:
                self._start(number)
            self._send(number, pickle.dumps((function, task), pickle.HIGHEST_PROTOCOL))
            due.append(number)
            if len(due) >= _TASKS_AHEAD * self._count:
                yield self._receive(due.popleft())
        while due:
            yield self._receive(due.popleft())

    def close(self) -> None:
        for pipe in self._pipes.values():
            pipe.close()
        for process in self._processes.values():
            process.kill()
        for process in self._processes.values():
            process.join()

    def _start(self, number: int) -> None:
        # Forking saves importing everything again, and is safe only on Linux with one thread.
        forks = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if forks else "spawn")
        ours, theirs = context.Pipe()
        inherited = [ours, *self._pipes.values()] if forks else []
        process = context.Process(  # type: ignore[attr-defined]
            target=_serve, args=(theirs, inherited, _KEPT_BYTES // self._count), daemon=True
        )
        process.start()
        theirs.close()
        self._processes[number], self._pipes[number] = process, ours
        self._send(number, self._job)

    def _send(self, number: int, message: bytes) -> None:
        try:
            self._pipes[number].send_bytes(message)
        except OSError as error:
            raise _lost() from error

    def _receive(self, number: int) -> Outcome:  # type: ignore[type-var]
        try:
            outcome: Outcome = self._pipes[number].recv()
        except (EOFError, OSError) as error:
            raise _lost() from error
        return outcome


def _lost() -> AvdError:
    return AvdError(
        "worker_lost",
        "A worker process died, perhaps for lack of memory. "
        "Run the batch again with --resume, and fewer --workers.",
    )


def _serve(pipe: Connection, inherited: list[Connection], kept_bytes: int) -> None:
    for end in inherited:
        end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
    messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, messages), daemon=True).start()
    kept: Kept = Cache(kept_bytes)
    job = None
    with suppress(BrokenPipeError, ConnectionResetError):
        while True:
            match pickle.loads(messages.get()):
                case Job() as shared:
                    job = shared
                case function, task:
                    pipe.send(function(job, kept, task))


def _listen(pipe: Connection, messages: queue.SimpleQueue[bytes]) -> None:
    """Always receive: else a large task and a large outcome could each wait for the other."""
    with suppress(EOFError, OSError):
        while True:
            messages.put(pipe.recv_bytes())
    # The batch is gone, however it ended.
    os._exit(0)
