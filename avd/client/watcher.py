"""The one watcher of files: it says which paths of a folder changed, once they are quiet.

Events only mark paths dirty. A survey of sizes and times, now and then, finds what no event
told of: changes on a network drive, behind a link, or while the kernel's queue overflowed.
"""

import math
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from avd.client.dirty import QUIET_SECONDS, DirtyPaths
from avd.client.stamps import Stamp, stamp, survey
from avd.folders.names import is_ignored

# Linux says when a writer closes its file, so a pause in a slow copy need not count as its end.
_WRITING_SECONDS = 2.0 if sys.platform == "linux" else 0.2
_STEADY_SECONDS = 1.0
_TICK_SECONDS = 1.0
_SURVEY_SECONDS = 2.0
# Surveys take at most this share of a core, and keep a slow drive busy for this share of the time.
_CPU_SHARE, _DRIVE_SHARE = 0.003, 0.1

# Not opening or reading, or the daemon's own reading would come back as a change.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileClosedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirAttribEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]
_GONE = (events.DirDeletedEvent, events.DirMovedEvent)


class Watcher(events.FileSystemEventHandler):
    """Calls `report`, on its own thread, with the absolute paths of changed files and folders.

    No change after `ready` is set goes unreported. Without `listen`, it relies on surveys alone.
    """

    def __init__(
        self, folder: Path, report: Callable[[list[str]], None], listen: bool = True
    ) -> None:
        self.ready = threading.Event()
        self._folder = os.fspath(folder)
        # Events name real paths, and a link at the root would not be followed.
        self._root = os.path.realpath(folder)
        self._report = report
        self._listen = listen
        self._changed = threading.Condition()
        self._dirty = DirtyPaths()
        self._stopped = False
        self._root_lost = False
        self._survey_due = 0.0
        self._observer: BaseObserver | None = None
        self._root_stamp: Stamp | None = None
        self._stamps: dict[str, Stamp] = {}
        self._unsteady: set[str] = set()

    def start(self) -> None:
        threading.Thread(target=self._run, name="watcher", daemon=True).start()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
        delay: float | None = QUIET_SECONDS
        if event.event_type == events.EVENT_TYPE_ATTRIB:
            delay = None
        elif event.event_type == events.EVENT_TYPE_MODIFIED:
            delay = _WRITING_SECONDS
        elif isinstance(event, events.FileCreatedEvent):
            # A file that was moved in is whole, and no closing will follow.
            found = stamp(paths[0])
            delay = _WRITING_SECONDS if found and not found.size else None
        with self._changed:
            now = time.monotonic()
            for path in paths:
                if isinstance(event, events.EventsLostEvent):
                    self._survey_due = now
                elif path == self._root:
                    self._root_lost |= isinstance(event, _GONE)
                elif not is_ignored(path[len(self._root) :], event.is_directory):
                    self._dirty.mark(path, now, delay)
            self._changed.notify()

    def _run(self) -> None:
        try:
            self._attach()
            self.ready.set()
            while (quiet := self._wait()) is not None:
                if self._root_lost or stamp(self._folder) != self._root_stamp:
                    self._attach()
                    quiet = [self._root]
                elif time.monotonic() >= self._survey_due:
                    self._compare()
                if quiet:
                    self._report([self._folder + path[len(self._root) :] for path in quiet])
        finally:
            self.ready.set()
            self._detach()

    def _wait(self) -> list[str] | None:
        """The paths that have fallen quiet, within a tick. None once stopped."""
        with self._changed:
            tick = time.monotonic() + _TICK_SECONDS
            while not self._stopped:
                now = time.monotonic()
                if now >= (until := min(tick, self._dirty.due, self._survey_due)):
                    return self._dirty.take(now, self._check)
                self._changed.wait(until - now)
        return None

    def _attach(self) -> None:
        """Watch the folder that is now at the root's path. A deleted one's watch falls silent."""
        self._detach()
        self._root_lost = False
        self._root = os.path.realpath(self._folder)
        self._root_stamp = stamp(self._root)
        if self._listen and self._root_stamp:
            observer = Observer()
            try:
                observer.schedule(self, self._root, recursive=True, event_filter=_EVENTS)
                observer.start()
                self._observer = observer
            except OSError:
                # The system is out of watches, or the folder has gone again: surveys remain.
                observer.stop()
        self._stamps = self._survey()

    def _detach(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer = None

    def _survey(self) -> dict[str, Stamp]:
        self._survey_due = math.inf
        began, spent = time.monotonic(), time.thread_time()
        stamps = survey(self._root)
        now = time.monotonic()
        rest = max((time.thread_time() - spent) / _CPU_SHARE, (now - began) / _DRIVE_SHARE)
        with self._changed:
            self._survey_due = min(self._survey_due, now + max(_SURVEY_SECONDS, rest))
        return stamps

    def _compare(self) -> None:
        before, self._stamps = self._stamps, self._survey()
        if before == self._stamps:
            return
        differing = {path for path, _ in before.items() ^ self._stamps.items()}
        with self._changed:
            for path in differing:
                if path not in self._dirty:
                    self._unsteady.add(path)
                    self._dirty.mark(path, time.monotonic(), _STEADY_SECONDS)

    def _check(self, path: str) -> float:
        """Note a path's stamp. One that only a survey found waits until two stamps agree."""
        before, found = self._stamps.pop(path, None), stamp(path)
        if found:
            self._stamps[path] = found
        if path in self._unsteady and found != before:
            return _STEADY_SECONDS
        self._unsteady.discard(path)
        return 0
