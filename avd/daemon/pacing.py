"""Long work in short steps: how large a step is, and how often progress is told."""

import math
import time
from collections.abc import Callable, Iterator

from avd.daemon.logs import as_refusal
from avd.engine.workspace import Workspace
from avd.results import Answer, Failure

Report = Callable[[str, int, int], None]

# A request that arrives during a step shares the core with it until the step ends. Shorter steps
# would score problems singly, at three times the cost: each call goes through the whole reference.
_STEP_SECONDS = 0.025
_LARGEST_CHUNK = 64
_REPORT_SECONDS = 0.1


def paced(report: Report) -> Report:
    """`report`, less the calls that follow another too closely. The end of a stage is kept."""
    last = -math.inf

    def report_sometimes(stage: str, done: int, total: int) -> None:
        nonlocal last
        now = time.monotonic()
        if done == total > 0 or now - last >= _REPORT_SECONDS:
            last = now
            report(stage, done, total)

    return report_sometimes


def within_a_step() -> Iterator[None]:
    """Yield at least once, and until a step's time is up."""
    deadline = time.monotonic() + _STEP_SECONDS
    yield
    while time.monotonic() < deadline:
        yield


class Chunks:
    """Scores a workspace's problems, and learns the `size` of a chunk that fits in one step."""

    def __init__(self, workspace: Workspace) -> None:
        self.size = 1
        self._workspace = workspace

    def score(self, ids: list[str]) -> list[Answer]:
        began = time.thread_time()
        answers = self._score(ids)
        each = max(time.thread_time() - began, 1e-6) / len(ids)
        self.size = max(1, min(int(_STEP_SECONDS / each), 2 * self.size, _LARGEST_CHUNK))
        return answers

    def _score(self, ids: list[str]) -> list[Answer]:
        try:
            return self._workspace.score(ids)
        except Exception as error:
            # A fault that one problem brings out must not cost its neighbours their results.
            if len(ids) > 1:
                return [answer for key in ids for answer in self._score([key])]
            refusal = as_refusal(error, "scoring")
            person = self._workspace.people.get(ids[0], "")
            return [Answer(id=ids[0], person=person, error=Failure(refusal.code, refusal.message))]
