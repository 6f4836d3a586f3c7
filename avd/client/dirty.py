"""When a changed path may be reported. Times are given, so nothing here reads a clock."""

import math
import os
from collections.abc import Callable

from avd.folders.names import folder_role

QUIET_SECONDS = 0.05
# A file that never stops changing, such as a log, must not hold back its neighbours for ever.
_PATIENCE_SECONDS = 5.0


class DirtyPaths:
    """`due` is the time at which `take` may next have something to give."""

    def __init__(self) -> None:
        self.due = math.inf
        self._quiet_at: dict[str, float] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._quiet_at

    def mark(self, path: str, now: float, delay: float | None) -> None:
        """Hold a path for `delay`. None holds it briefly, unless it is held for longer already."""
        if delay is None:
            self._quiet_at[path] = max(now + QUIET_SECONDS, self._quiet_at.get(path, now))
        else:
            self._quiet_at[path] = now + delay
        self.due = min(self.due, self._quiet_at[path])

    def take(self, now: float, extension: Callable[[str], float] = lambda _: 0) -> list[str]:
        """Remove and return the quiet paths. `extension` may hold one that is due for longer.

        The daemon reads a problem's files together, so a path also waits for a busy file beside
        it or below it, and for one in the same person's known/ or unknown/.
        """
        if now < self.due:
            return []
        for path, at in self._quiet_at.items():
            if at <= now and (delay := extension(path)):
                self._quiet_at[path] = now + delay
        busy = {path: at for path, at in self._quiet_at.items() if at > now}
        homes = {_home(path) for path in busy}
        above: set[str] = set()
        for folder in {os.path.dirname(path) for path in busy}:
            while folder not in above:
                above.add(folder)
                folder = os.path.dirname(folder)
        quiet = [
            path
            for path, at in self._quiet_at.items()
            if at <= now
            and (now - at > _PATIENCE_SECONDS or not (path in above or _home(path) in homes))
        ]
        for path in quiet:
            del self._quiet_at[path]
        # In a flood of events, this also keeps the batches few and large.
        self.due = max(min(busy.values(), default=math.inf), now + QUIET_SECONDS)
        return quiet


def _home(path: str) -> str:
    folder = os.path.dirname(path)
    parent, name = os.path.split(folder)
    return parent if folder_role(name) in ("known", "unknown") else folder
