"""Workers of a dask.distributed scheduler."""

import os
import pickle
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.addressing import resolve_address
from distributed.comm.core import CommClosedError

from avd.batch.tasks import Job, Kept, Outcome, Task
from avd.engine.cache import Cache
from avd.errors import AvdError
from avd.version import __version__

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_TASKS_AHEAD = 4
# Any worker may get a chunk's second pass, so this serves only documents that problems share.
_KEPT_BYTES = 32_000_000
_LOSSES = (KilledWorker, CommClosedError, CancelledError)


class _Shared(WorkerPlugin):
    """The scheduler keeps a plugin and hands it to each worker, also to one that joins later."""

    def __init__(self, job: Job) -> None:
        self._pickled = pickle.dumps(job, pickle.HIGHEST_PROTOCOL)

    def setup(self, worker: object) -> None:
        self.job: Job = pickle.loads(self._pickled)
        self.kept: Kept = Cache(_KEPT_BYTES)


class Cluster:
    """`folder` must be there on every worker; None if the chunks carry their texts."""

    def __init__(self, address: str, folder: str | None) -> None:
        self._address = address
        self._name = f"avd-{uuid.uuid4().hex}"
        self._shared = False
        try:
            # A client that is given a malformed address takes 20 s to die, with a traceback.
            resolve_address(address)
            self._client: Any = Client(  # type: ignore[no-untyped-call]
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise AvdError(
                "no_scheduler",
                f"No dask scheduler answers at {address} ({error}). "
                "Give the address that `dask scheduler` printed.",
            ) from error
        try:
            self._check(folder)
        except BaseException:
            self.close()
            raise

    def share(self, job: Job) -> None:
        self._client.register_plugin(_Shared(job), name=self._name)
        self._shared = True

    def map(
        self, function: Callable[[Job, Kept, Task], Outcome], tasks: Iterable[Task], first: int = 0
    ) -> Iterator[Outcome]:
        due: deque[Any] = deque()
        ahead = 0
        try:
            for position, task in enumerate(tasks):
                if position % 256 == 0:
                    ahead = _TASKS_AHEAD * max(1, sum(self._client.nthreads().values()))
                # As bytes, or dask would search every list and tuple in it for its own keys.
                pickled = pickle.dumps((function, task), pickle.HIGHEST_PROTOCOL)
                due.append(self._client.submit(_perform, self._name, pickled, pure=False))
                while len(due) >= ahead:
                    yield pickle.loads(due.popleft().result())
            while due:
                yield pickle.loads(due.popleft().result())
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, _LOSSES):
                raise
            raise AvdError(
                "worker_lost",
                f"The cluster at {self._address} could not finish a chunk "
                f"({type(error).__name__}). Check its logs, and run the batch again with --resume.",
            ) from error

    def close(self) -> None:
        if self._shared and self._client.status == "running":
            with suppress(*_LOSSES):
                self._client.unregister_worker_plugin(self._name)
        self._client.close()

    def _check(self, folder: str | None) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            states = self._client.run(_state, folder)
        except TimeoutError as error:
            message = f"The scheduler at {self._address} has no workers. Start `dask worker`."
            raise AvdError("no_workers", message) from error
        except ImportError as error:
            message = f"A worker of {self._address} lacks avd ({error}). Install it on each."
            raise AvdError("worker_version", message) from error
        for worker, (version, has_folder) in states.items():
            if version != __version__:
                message = f"The worker {worker} has avd {version}. Install {__version__} on each."
                raise AvdError("worker_version", message)
            if not has_folder:
                raise AvdError(
                    "missing_folder",
                    f"The worker {worker} cannot see {folder}. Mount it at the same path on every "
                    "worker, or give the problems as pairs.jsonl, which is sent to them.",
                )


def _state(folder: str | None) -> tuple[str, bool]:
    return __version__, folder is None or os.path.isdir(folder)


def _perform(name: str, pickled: bytes) -> bytes:
    shared = get_worker().plugins[name]
    assert isinstance(shared, _Shared)
    function, task = pickle.loads(pickled)
    return pickle.dumps(function(shared.job, shared.kept, task), pickle.HIGHEST_PROTOCOL)
