import asyncio
import json
import os
import shutil
import signal
import subprocess
from contextlib import aclosing

import pytest

import avd
from avd.client import follow
from avd.client.following import Connected, Disconnected
from avd.errors import AvdError
from avd.options import Options
from avd.results import Answer
from avd.rpc.notices import Layout, Removed, Settled
from tests.daemon.rig import PATIENCE, batch, until
from tests.engine.samples import assert_equal
from tests.writers import pan_workspace, text, write

SPATIUM = Options(method="spatium")


class Screen:
    """What a front end would show."""

    def __init__(self, events):
        self.events, self.seen, self.verdicts = events, [], {}

    async def until(self, kind, condition=lambda event: True):
        async with asyncio.timeout(PATIENCE):
            while True:
                self.seen.append(event := await anext(self.events))
                if isinstance(event, Answer):
                    self.verdicts[event.id] = event.result.verdict if event.result else None
                elif isinstance(event, Removed):
                    self.verdicts.pop(event.id, None)
                if isinstance(event, kind) and condition(event):
                    return event

    async def until_it_shows(self, folder):
        expected = {key: found[0] for key, found in batch(folder, method="spatium").items()}
        await self.until(Settled, lambda _: self.verdicts == expected)


async def test_adding_editing_renaming_and_deleting_all_show(daemon, folder):
    async with aclosing(follow(folder, SPATIUM)) as events:
        screen = Screen(events)
        await screen.until_it_shows(folder)
        write(folder / "EN001" / "unknown.txt", text(77))
        assert (await screen.until(Answer)).id == "EN001"
        (folder / "EN002").rename(folder / "renamed")
        shutil.rmtree(folder / "EN003")
        pan_workspace(folder / "class", 2, first=20)
        await screen.until_it_shows(folder)
        shutil.rmtree(folder)
        await screen.until(Layout, lambda layout: layout.error)
        pan_workspace(folder, 3)
        await screen.until_it_shows(folder)


async def test_it_outlives_a_killed_daemon_and_drops_what_vanished_meanwhile(folder):
    async with aclosing(follow(folder, SPATIUM)) as events:
        screen = Screen(events)
        first = await screen.until(Connected)
        await screen.until(Settled)
        os.kill(first.pid, signal.SIGKILL)
        await screen.until(Disconnected)
        shutil.rmtree(folder / "EN002")
        assert (await screen.until(Connected)).pid != first.pid
        await screen.until_it_shows(folder)
    revisions = [event.revision for event in screen.seen if hasattr(event, "revision")]
    assert revisions == sorted(revisions) and revisions[-1] > 1


async def test_changes_are_told_while_the_reader_of_events_lags(daemon, folder):
    async with aclosing(follow(folder, SPATIUM)) as events:
        await anext(events)
        shutil.rmtree(folder / "EN002")
        await asyncio.to_thread(until, lambda: daemon.publishers[0].problems == 5)


async def test_what_waiting_cannot_mend_is_raised(daemon, folder):
    with pytest.raises(AvdError, match="no such folder"):
        await anext(follow(folder / "typo"))
    with pytest.raises(AvdError, match="no model"):
        await anext(follow(folder, Options(model="xx")))


@pytest.fixture
def watch(daemon, folder):
    write(folder / "stray.txt", "what is this")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = ["avd", "watch", folder.name]
    with subprocess.Popen(command, cwd=folder.parent, **pipes) as process:
        yield process
        process.kill()


def test_watch_prints_a_line_for_each_change_and_ends_on_ctrl_c(watch, folder):
    def line_about(key):
        return next(line for line in map(json.loads, watch.stdout) if line["id"] == key)

    first = [json.loads(watch.stdout.readline()) for _ in range(6)]
    for line, answer in zip(first, avd.verify_folder(folder), strict=True):
        assert line.pop("id") == answer.id
        assert_equal(line, answer.result)
    assert watch.stderr.readline() == b"These files fit no layout: stray.txt\n"
    # Scored again on its own, it differs only in its figures' last digits, and is not repeated.
    (folder / "EN005" / "unknown.txt").touch()
    write(folder / "another.txt", "and this")
    assert watch.stderr.readline() == b"These files fit no layout: another.txt\n"
    write(folder / "EN002" / "unknown.txt", "")
    failed = json.loads(watch.stdout.readline())
    assert failed["id"] == "EN002" and "unknown.txt" in failed["error"]["message"]
    shutil.rmtree(folder / "EN002")
    assert line_about("EN002") == {"id": "EN002", "removed": True}
    watch.send_signal(signal.SIGINT)
    assert watch.wait(PATIENCE) == 0
    assert watch.stderr.read() == b""


def test_watch_ends_when_its_pipe_closes_though_it_has_nothing_to_print(watch):
    for _ in range(6):
        watch.stdout.readline()
    watch.stdout.close()
    assert watch.wait(PATIENCE) == 0
    assert b"Traceback" not in watch.stderr.read()
