"""The daemon: single requests, an open workspace, and memory."""

import json
import random
import socket as sockets
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgpack
import psutil

from avd.client import Client
from avd.options import make_options
from benchmarks.timing.bench import AVD, Bench, Command, duration, median, run, texts_of

_REQUESTS = 300
_SAVES = 21


def socket(bench: Bench) -> None:
    """verify over the socket, warm daemon, texts that it has not seen"""
    baseline = json.loads(bench.against_cngdist[1].printed)
    theirs = baseline["seconds"] / baseline["problems"]
    with _daemon() as client:
        ask = partial(client.verify, options=make_options(method=bench.method))
        texts = [texts_of(problem) for problem in bench.problems[: _REQUESTS + 1]]
        ask(*texts[0])
        ours = statistics.median(_seconds(partial(ask, *each)) for each in texts[1:])
    bench.show("cngdist, for each problem", duration(theirs))
    bench.check("verify, median", duration(ours), "no slower", ours <= theirs)


def shell(bench: Bench) -> None:
    """avd verify from the shell, warm daemon, files that it has not seen"""
    with _daemon():
        run(_verify(bench, bench.problems[-1]))
        pairs = [
            (run(_verify(bench, problem)), run((sys.executable, "-c", "pass")))
            for problem in bench.problems[: 7 * bench.rounds]
        ]
    ours, theirs = map(median, zip(*pairs, strict=True))
    bench.show("avd verify", ours)
    bench.show("python -c pass", theirs)
    times = ours.wall / theirs.wall
    bench.check("time over python -c pass", f"{times:.1f}x", "at most 10x", times <= 10)


def cold(bench: Bench) -> None:
    """avd verify with no daemon running"""
    importing = sys.executable, "-c", "from sklearn.feature_extraction.text import TfidfVectorizer"
    pairs = []
    for problem in bench.problems[: bench.rounds]:
        try:
            first = run(_verify(bench, problem))
        finally:
            run((AVD, "stop"))
        pairs.append((first, run(importing)))
    ours, theirs = map(median, zip(*pairs, strict=True))
    bench.show("importing scikit-learn's vectoriser", theirs)
    met = ours.wall < 1.5 and ours.wall <= theirs.wall
    bench.check("avd verify, cold", duration(ours.wall), "no slower, and under 1.5 s", met)


def change(bench: Bench) -> None:
    """one file changed in an open workspace, from telling the daemon to its result"""
    whole = bench.against_cngdist[0].wall
    times = []
    with _daemon() as client, _Opened(client, bench.folder, bench.method) as workspace:
        bench.show("opening and scoring the workspace", duration(workspace.seconds))
        for problem in random.Random(bench.seed).sample(bench.problems, _SAVES):
            path = problem / "unknown.txt"
            original = path.read_text("utf-8")
            path.write_text(f"{original} And that was the end of it.", "utf-8")
            times.append(_seconds(partial(workspace.answer, path, problem.name)))
            workspace.settle()
            path.write_text(original, "utf-8")
        size = _megabytes(client)
    ours = statistics.median(times)
    bench.show(f"slowest of {_SAVES} saves", duration(max(times)))
    bench.check("one save, median", duration(ours), duration(whole / 20), ours <= whole / 20)
    bench.check("daemon's memory with it open", f"{size:.0f} MB", "200 MB", size < 200)


def memory(bench: Bench) -> None:
    """the daemon's resident memory"""
    with _daemon() as client:
        options = make_options(method=bench.method)
        for problem in bench.problems[:1000]:
            client.verify_problem(problem, options)
        size = _megabytes(client)
        bench.check("one language, after 1,000 requests", f"{size:.0f} MB", "200 MB", size < 200)
        with _Opened(client, bench.tenfold, bench.method) as workspace:
            size = _megabytes(client)
    count = f"{10 * len(bench.problems):,}"
    bench.show(f"opening and scoring {count} problems", duration(workspace.seconds))
    bench.check(f"daemon with {count} problems open", f"{size:.0f} MB", "1,000 MB", size < 1000)


def explain(bench: Bench) -> None:
    """explain over the socket, warm daemon"""
    texts = [texts_of(problem) for problem in bench.problems[:21]]
    novel = [" ".join(known) * 20 for known, _ in texts], " ".join(text for _, text in texts) * 8
    with _daemon() as client:
        for method in dict.fromkeys((bench.method, "spatium", "eer")):
            ask = partial(client.verify, options=make_options(method=method), explain=True)
            ask(*texts[0])
            usual = statistics.median(_seconds(partial(ask, *each)) for each in texts[1:])
            bench.show(f"{method}, median", duration(usual))
            words = len(novel[1].split())
            long = _seconds(partial(ask, novel[0][:4], novel[1]))
            bench.show(f"{method}, an unknown of {words:,} words", duration(long))


class _Opened:
    """A workspace on a connection of its own, with no watcher's delay in the way."""

    def __init__(self, client: Client, folder: Path, method: str) -> None:
        self._folder = str(folder)
        self._socket = sockets.socket(sockets.AF_UNIX)
        self._socket.settimeout(600)
        self._socket.connect(str(client.socket))
        self._messages = msgpack.Unpacker(self._socket.makefile("rb", buffering=0))
        self._send("workspace/open", method=method)
        self.seconds = _seconds(self.settle)

    def __enter__(self) -> "_Opened":
        return self

    def __exit__(self, *exception: object) -> None:
        self._socket.close()

    def answer(self, path: Path, problem_id: str) -> None:
        self._send("workspace/didChange", paths=[str(path)])
        while self._notice("workspace/result")["id"] != problem_id:
            pass

    def settle(self) -> None:
        self._notice("workspace/settled")

    def _send(self, request: str, **params: object) -> None:
        self._socket.sendall(
            msgpack.packb([0, 0, request, [{"workspace": self._folder, **params}]])
        )

    def _notice(self, name: str) -> dict[str, object]:
        for message in self._messages:
            if message[0] == 1 and message[2]:
                sys.exit(f"The daemon refused: {message[2]}")
            if message[:2] == [2, name]:
                return message[2][0]
        sys.exit("The daemon hung up.")


@contextmanager
def _daemon() -> Iterator[Client]:
    with Client() as client:
        client.status()
        try:
            yield client
        finally:
            client.shutdown()


def _verify(bench: Bench, problem: Path) -> Command:
    known = (part for path in sorted(problem.glob("known*")) for part in ("--known", path))
    return bench.avd("verify", *known, "--unknown", problem / "unknown.txt")


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _megabytes(client: Client) -> float:
    return psutil.Process(client.status().pid).memory_info().rss / 1e6
