"""The problems that are timed, and how a process is timed."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import psutil

from avd.client import Client
from avd.errors import AvdError
from benchmarks.scoreboard import Scoreboard
from recipes.corpora import DATA

TOOLS = DATA.parent / "tools"
AVD = Path(sys.executable).with_name("avd")

Command = Sequence[object]


class Run(NamedTuple):
    """Seconds for a whole process. `cpu` includes its workers, but not a daemon."""

    wall: float
    cpu: float
    printed: str = ""

    def __str__(self) -> str:
        return f"{duration(self.wall)} (CPU {duration(self.cpu)})"


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.02 else 2}f} ms"


def run(command: Command, peak: list[int] | None = None) -> Run:
    """With `peak`, append the resident bytes of the process and its workers as it runs."""
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=stderr)
        if peak is not None:
            threading.Thread(target=_watch_memory, args=(process.pid, peak), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(process.args)} failed:\n{stderr.read()[-2000:]}")
        return Run(wall, usage.ru_utime + usage.ru_stime, stdout.read())


def median(runs: Iterable[Run]) -> Run:
    ordered = sorted(runs)
    walls, cpus, _ = zip(*ordered, strict=True)
    return Run(
        statistics.median(walls), statistics.median(cpus), ordered[len(ordered) // 2].printed
    )


def alternate(rounds: int, *commands: Command) -> list[Run]:
    runs = [[run(command) for command in commands] for _ in range(rounds)]
    return [median(side) for side in zip(*runs, strict=True)]


def yardstick(baseline: str, folder: Path) -> Command:
    return sys.executable, TOOLS / "yardstick.py", baseline, folder


def texts_of(problem: Path) -> tuple[list[str], str]:
    known = [path.read_text("utf-8") for path in sorted(problem.glob("known*"))]
    return known, (problem / "unknown.txt").read_text("utf-8")


def write_problem(folder: Path, known: Sequence[str], unknown: str) -> None:
    folder.mkdir(parents=True)
    for number, text in enumerate(known, 1):
        (folder / f"known{number:02}.txt").write_text(text, "utf-8")
    (folder / "unknown.txt").write_text(unknown, "utf-8")


class Bench(Scoreboard):
    def __init__(self, scratch: Path, size: int, rounds: int, seed: int, method: str) -> None:
        super().__init__()
        self.scratch = scratch
        self.size = size
        self.rounds = rounds
        self.seed = seed
        self.method = method
        os.environ["AVD_SOCKET"] = str(scratch / "run" / "avd.sock")
        for kind in ("DATA", "STATE", "CACHE"):
            os.environ[f"XDG_{kind}_HOME"] = str(scratch / kind.lower())

    def stop_daemon(self) -> None:
        with suppress(AvdError):
            Client(start=False).shutdown()

    def avd(self, *arguments: object) -> Command:
        return AVD, *arguments, "--method", self.method

    def batch(self, folder: Path, *options: object) -> Command:
        return *self.avd("batch", folder, "-o", self.scratch / "answers.txt"), *options

    def draw(self, corpus: str, problems: int) -> Path:
        folder = self.scratch / f"{corpus}-{problems}"
        if not folder.exists():
            archive = DATA / "authors" / f"{corpus}.tar.xz"
            tool = sys.executable, TOOLS / "make_problems.py"
            run((*tool, archive, folder, "--problems", problems, "--seed", self.seed))
        return folder

    @cached_property
    def folder(self) -> Path:
        return self.draw("en-blogs", self.size)

    @cached_property
    def problems(self) -> list[Path]:
        return sorted(self.folder.glob("*/"))

    @cached_property
    def tenfold(self) -> Path:
        """The corpus is too small for this, so each text returns, starting at another word."""
        folder = self.scratch / "tenfold"
        for problem in self.problems:
            known, unknown = texts_of(problem)
            for turn in range(10):
                *others, last = (_rotated(text, turn / 10) for text in (*known, unknown))
                write_problem(folder / f"{turn}-{problem.name}", others, last)
        return folder

    @cached_property
    def against_cngdist(self) -> list[Run]:
        """Our batch and the baseline's, which several rows are measured against."""
        return alternate(self.rounds, self.batch(self.folder), yardstick("cngdist", self.folder))


@contextmanager
def open_bench(size: int, rounds: int, method: str, seed: int | None = None) -> Iterator[Bench]:
    """A bench with a socket and user folders of its own. Without a `seed`, a fresh one is drawn."""
    seed = random.randrange(1_000_000) if seed is None else seed
    # Under /tmp, since a socket's path is short.
    with tempfile.TemporaryDirectory(prefix="avd-", dir="/tmp") as scratch:
        bench = Bench(Path(scratch), size, rounds, seed, method)
        try:
            yield bench
        finally:
            bench.stop_daemon()


def _rotated(text: str, share: float) -> str:
    cut = text.rfind(" ", 0, int(share * len(text))) + 1
    return f"{text[cut:]} {text[:cut]}"


def _watch_memory(pid: int, sizes: list[int]) -> None:
    """Pages that processes share count once in each, so the sum is an upper bound."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running():
            with suppress(psutil.NoSuchProcess):
                family = parent, *parent.children(recursive=True)
                sizes.append(sum(process.memory_info().rss for process in family))
            time.sleep(0.25)
