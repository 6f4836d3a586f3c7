import math
import os
import queue
import shutil
import sys
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st
from watchdog.events import EventsLostEvent

from avd.client import watcher as watching
from avd.client.dirty import QUIET_SECONDS, DirtyPaths
from avd.client.watcher import Watcher
from tests.daemon.rig import PATIENCE
from tests.writers import write


class Watched:
    def __init__(self, root):
        self.root = root
        self.reports = queue.SimpleQueue()

    def until(self, *names):
        """Every name that was reported, up to the last of these."""
        seen = set()
        while not seen.issuperset(names):
            seen |= {os.path.relpath(p, self.root) for p in self.reports.get(timeout=PATIENCE)}
        return seen

    def so_far(self):
        write(self.root / "mark" / "mark.txt", "everything before this has been reported")
        return self.until("mark/mark.txt") - {"mark", "mark/mark.txt"}


@contextmanager
def watch(root, listen=True):
    watched = Watched(root)
    watched.watcher = Watcher(root, watched.reports.put, listen)
    watched.watcher.start()
    assert watched.watcher.ready.wait(PATIENCE)
    try:
        yield watched
    finally:
        watched.watcher.stop()


@pytest.fixture
def root(tmp_path):
    write(tmp_path / "root" / "a" / "unknown.txt", "first")
    return tmp_path / "root"


@pytest.fixture
def watched(root, monkeypatch):
    """No survey comes to the rescue."""
    monkeypatch.setattr(watching, "_SURVEY_SECONDS", 1e6)
    with watch(root) as watched:
        yield watched


@pytest.fixture
def hurried(monkeypatch):
    for name in ("_SURVEY_SECONDS", "_STEADY_SECONDS", "_TICK_SECONDS"):
        monkeypatch.setattr(watching, name, 0.02)
    monkeypatch.setattr(watching, "_CPU_SHARE", 1)


def test_an_atomic_save_reports_its_target(root, watched):
    write(root / "a" / ".unknown.tmp", "second").replace(root / "a" / "unknown.txt")
    assert watched.so_far() == {"a/unknown.txt"}


@pytest.mark.parametrize("listen", [True, False])
def test_a_folder_named_like_a_backup_is_a_persons(root, hurried, listen):
    write(root / "4913" / "unknown.txt", "first")
    with watch(root, listen) as watched:
        (root / "4913").rename(root / "a.bak")
        assert watched.until("4913", "a.bak") >= {"4913", "a.bak"}


def test_a_vim_save_reports_the_file_alone(root, watched):
    write(root / "a" / "4913", "").unlink()
    (root / "a" / "unknown.txt").rename(root / "a" / "unknown.txt~")
    write(root / "a" / "unknown.txt", "second")
    (root / "a" / "unknown.txt~").unlink()
    assert watched.so_far() == {"a/unknown.txt"}


def test_reading_and_lock_files_report_nothing(root, watched):
    (root / "a" / "unknown.txt").read_text()
    for name in ("~$essay.docx", ".~lock.essay.odt#", ".git/index", "__MACOSX/a/unknown.txt"):
        write(root / "a" / name, "x")
    assert watched.so_far() == set()


def test_a_folder_moved_out_and_in_and_written_to(root, watched):
    (root / "a").rename(root.parent / "outside")
    watched.until("a")
    (root.parent / "outside").rename(root / "b")
    watched.until("b")
    watched.so_far()
    write(root / "b" / "unknown.txt", "second")
    watched.until("b/unknown.txt")


def test_a_rename_reports_both_names(root, watched):
    (root / "a" / "unknown.txt").rename(root / "a" / "known01.txt")
    watched.until("a/unknown.txt", "a/known01.txt")


@pytest.mark.parametrize("remove", [shutil.rmtree, lambda root: root.rename(f"{root}-before")])
def test_a_root_that_is_made_again_is_watched_again(root, hurried, watched, remove):
    remove(root)
    root.mkdir()
    watched.until(".")
    write(root / "b" / "unknown.txt", "second")
    watched.until("b/unknown.txt")


def test_a_root_that_is_a_link_keeps_its_name(root):
    (link := root.with_name("link")).symlink_to(root)
    with watch(link) as watched:
        write(root / "a" / "unknown.txt", "second")
        watched.until("a/unknown.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells when a file is closed")
def test_a_half_copied_file_holds_back_its_problem(root, watched, monkeypatch):
    monkeypatch.setattr(watching, "_WRITING_SECONDS", 1e6)
    with (root / "a" / "unknown.txt").open("w") as file:
        print("the first half", file=file, flush=True)
        write(root / "a" / "known01.txt", "whole")
        assert watched.so_far() == set()
    watched.until("a/unknown.txt", "a/known01.txt")


def test_a_network_drive_with_no_events_is_surveyed(root, hurried):
    (root / "a" / "loop").symlink_to(root)
    with watch(root, listen=False) as watched:
        path = root / "a" / "unknown.txt"
        before = path.stat()
        path.write_text("later")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert watched.until("a/unknown.txt") == {"a/unknown.txt"}
        write(root / "b" / "known" / "1.txt", "new")
        watched.until("b/known/1.txt")
        shutil.rmtree(root / "a")
        watched.until("a")


def test_a_copy_onto_a_network_drive_holds_back_its_folder_while_it_grows(
    root, hurried, monkeypatch
):
    growing, looks, stamp = root / "b" / "unknown.txt", [], watching.stamp

    def grow_at_each_look(path):
        if path == str(growing) and len(looks) < 5:
            looks.append(path)
            write(growing, "word " * len(looks))
        return stamp(path)

    monkeypatch.setattr(watching, "stamp", grow_at_each_look)
    with watch(root, listen=False) as watched:
        write(root.parent / "b" / "unknown.txt", "").parent.rename(root / "b")
        assert watched.reports.get(timeout=PATIENCE) and len(looks) == 5


def test_lost_events_bring_a_survey_forward(root, hurried, monkeypatch):
    monkeypatch.setattr(watching, "_SURVEY_SECONDS", 1e6)
    with watch(root, listen=False) as watched:
        write(root / "a" / "unknown.txt", "second")
        watched.watcher.dispatch(EventsLostEvent(str(root), is_directory=True))
        watched.until("a/unknown.txt")


def test_a_system_out_of_watches_falls_back_on_surveys(root, hurried, monkeypatch):
    def refuse(*arguments, **keywords):
        raise OSError(28, "inotify watch limit reached")

    monkeypatch.setattr(watching.Observer, "schedule", refuse)
    with watch(root) as watched:
        write(root / "a" / "unknown.txt", "second")
        watched.until("a/unknown.txt")


def test_a_path_waits_for_its_own_person_only_and_not_for_ever():
    dirty = DirtyPaths()
    for path in ("/w/a", "/w/a/known/1.txt", "/w/b/known/1.txt"):
        dirty.mark(path, 0, QUIET_SECONDS)
    dirty.mark("/w/a/unknown/growing.txt", 0, 2)
    dirty.mark("/w/a/unknown/growing.txt", 0, None)
    assert dirty.take(0.01) == []
    assert dirty.take(1) == ["/w/b/known/1.txt"]
    dirty.mark("/w/a/unknown/growing.txt", 9, 2)
    assert dirty.take(10) == ["/w/a", "/w/a/known/1.txt"]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["/w/a", "/w/a/1", "/w/a/2", "/w/a/known/1", "/w/b/1"]),
            st.floats(0, 3),
            st.sampled_from([None, QUIET_SECONDS, 2]),
        )
    )
)
def test_every_path_is_reported_after_its_last_change_and_never_in_the_quiet_time(changes):
    dirty, now, unreported = DirtyPaths(), 0.0, {}

    def run_until(end):
        while dirty.due <= end and dirty.due < math.inf:
            at = dirty.due
            for path in dirty.take(at):
                assert at >= unreported.pop(path) + QUIET_SECONDS

    for path, pause, delay in changes:
        run_until(now := now + pause)
        dirty.mark(path, now, delay)
        unreported[path] = now
    run_until(math.inf)
    assert not unreported
