"""The daemon under load and under failure, on problems drawn from en-blogs with a fresh seed."""

import asyncio
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import click

import avd
from avd.client import AsyncClient, Client, follow
from avd.daemon.publishing import REFRESH_THRESHOLD
from avd.errors import AvdError
from avd.options import MethodName, Options
from avd.results import Answer
from avd.reviews.store import ReviewStore
from avd.rpc.notices import Removed
from avtui.app import Avtui
from benchmarks.crowd import CLIENTS, Question, crowd
from benchmarks.papers import report
from recipes.corpora import read_authors

_PATIENCE_SECONDS = 120
_FLAT_SHARE = 0.05


class Posts:
    """Draws problems, half of them by one author."""

    def __init__(self) -> None:
        authors = [[post.text for post in posts] for posts in read_authors("en-blogs").values()]
        self._authors = [posts for posts in authors if len(posts) >= 3]

    def problem(self) -> tuple[list[str], str]:
        ours, theirs = random.sample(self._authors, 2)
        *known, unknown = random.sample(ours, 3)
        return known, random.choice([unknown, random.choice(theirs)])

    def workspace(self, folder: Path, problems: int) -> Path:
        for number in range(problems):
            known, unknown = self.problem()
            (place := folder / f"EN{number:05}").mkdir(parents=True)
            for name, text in zip(
                ("known01", "known02", "unknown"), (*known, unknown), strict=True
            ):
                (place / f"{name}.txt").write_text(text, encoding="utf-8")
        return folder


class Bench(NamedTuple):
    posts: Posts
    folder: Path
    method: MethodName
    scale: float

    @property
    def options(self) -> Options:
        return Options(method=self.method)

    def size(self, full: int) -> int:
        return max(2, round(full * self.scale))

    def batch(self) -> dict[str, Answer]:
        return {answer.id: answer for answer in avd.verify_folder(self.folder, method=self.method)}


def many_clients(bench: Bench) -> bool:
    problems = [bench.posts.problem() for _ in range(bench.size(2000))]
    questions = [Question(*each, avd.verify(*each, method=bench.method)) for each in problems]
    requests = bench.size(20_000)
    right, lost, megabytes = asyncio.run(crowd(questions, requests, bench.options))
    third = max(1, len(megabytes) // 3)
    early, late = statistics.median(megabytes[:third]), statistics.median(megabytes[-third:])
    flat = late <= early * (1 + _FLAT_SHARE)
    return all(
        [
            report(f"{CLIENTS} clients, 4 misbehaving: lost", f"{lost:,}", "0", not lost),
            report(
                "  equal to the library's", f"{right:,} of {requests:,}", "all", right == requests
            ),
            report(
                "  memory after warm-up", f"{early:.0f} MB, then {late:.0f} MB", "within 5%", flat
            ),
        ]
    )


async def killings(bench: Bench) -> bool:
    bench.posts.workspace(bench.folder, bench.size(300))
    app, kills = Avtui(bench.folder, bench.options, ReviewStore()), bench.size(20)
    async with _watch(bench) as printed, app.run_test(), AsyncClient(start=False) as onlooker:
        killed = None
        for _ in range(kills):
            killed = await _next_daemon(onlooker, killed)
            await asyncio.sleep(random.uniform(0, 1))
            os.kill(killed, signal.SIGKILL)
            gone, edited = random.sample(sorted(bench.folder.iterdir()), 2)
            shutil.rmtree(gone)
            (edited / "unknown.txt").write_text(bench.posts.problem()[1], encoding="utf-8")
        await _next_daemon(onlooker, killed)
        expected = {key: _verdict(answer) for key, answer in bench.batch().items()}

        def shown() -> dict[str, str | None]:
            return {key: _verdict(row.answer) for key, row in app.desk.board.rows.items()}

        await _until(lambda: printed == expected == shown())
        rows = {f"kill -9, {kills} times: avd watch equals batch": printed, "  avtui": shown()}
        for name, found in rows.items():
            report(name, _matching(found, expected), "all", found == expected)
        return all(found == expected for found in rows.values())


async def flood(bench: Bench) -> bool:
    source = bench.posts.workspace(bench.folder.with_name("source"), bench.size(1000))
    bench.folder.mkdir()
    shown: dict[str, Answer] = {}

    def copy_in_halves(origin: str, target: str) -> None:
        content = Path(origin).read_bytes()
        with open(target, "wb", buffering=0) as file:
            file.write(content[: len(content) // 2])
            time.sleep(0.3 if random.random() < 0.002 else 0)
            file.write(content[len(content) // 2 :])

    def whole() -> int:
        return sum(key in shown and _is_current(shown[key], fresh) for key, fresh in batch.items())

    async with aclosing(follow(bench.folder, bench.options)) as events:

        async def listen() -> None:
            async for event in events:
                if isinstance(event, Answer):
                    shown[event.id] = event
                elif isinstance(event, Removed):
                    shown.pop(event.id, None)

        await anext(events)
        listening = asyncio.create_task(listen())
        await asyncio.to_thread(
            shutil.copytree, source, bench.folder, copy_function=copy_in_halves, dirs_exist_ok=True
        )
        batch = await asyncio.to_thread(bench.batch)
        await _until(lambda: whole() == len(batch))
        listening.cancel()
        await asyncio.wait([listening])
    met = whole() == len(batch) == len(shown) == bench.size(1000)
    return report(
        "Copied at once: answered on whole files", f"{whole():,} of {len(batch):,}", "all", met
    )


def during_backlog(bench: Bench) -> bool:
    problems = bench.size(3000)
    bench.posts.workspace(bench.folder, problems)
    seconds: list[float] = []
    while len(seconds) < bench.size(1000):
        # A new daemon for each round, so that the workspace is read and scored from cold.
        with Client() as client:
            client.verify(*bench.posts.problem(), bench.options)
            with subprocess.Popen(_watch_command(bench), stdout=subprocess.DEVNULL) as watch:
                while not (open_now := client.status().workspaces) or (
                    open_now[0].backlog or not open_now[0].problems
                ):
                    problem, began = bench.posts.problem(), time.perf_counter()
                    if open_now:
                        client.verify(*problem, bench.options)
                        seconds.append(time.perf_counter() - began)
                    time.sleep(random.uniform(0, 0.02))
                watch.terminate()
            client.shutdown()
    cuts = [1000 * cut for cut in statistics.quantiles(seconds, n=100, method="inclusive")]
    name = f"verify while {problems:,} problems are scored: p99"
    met = report(name, f"{cuts[98]:.1f} ms", "under 50 ms", cuts[98] < 50)
    report(
        f"  median and longest of {len(seconds):,}",
        f"{cuts[49]:.1f}, {1000 * max(seconds):.0f} ms",
        "",
    )
    return met


def _watch_command(bench: Bench) -> list[str]:
    return [sys.executable, "-m", "avd", "watch", str(bench.folder), "--method", bench.method]


@asynccontextmanager
async def _watch(bench: Bench) -> AsyncIterator[dict[str, str | None]]:
    """Run `avd watch`, and yield the verdicts that its lines add up to."""
    printed: dict[str, str | None] = {}
    process = await asyncio.create_subprocess_exec(
        *_watch_command(bench), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )

    async def read(lines: asyncio.StreamReader) -> None:
        async for line in lines:
            record = json.loads(line)
            printed[record["id"]] = record.get("verdict")
            if record.get("removed"):
                del printed[record["id"]]

    assert process.stdout
    reading = asyncio.create_task(read(process.stdout))
    try:
        yield printed
    finally:
        process.terminate()
        await asyncio.gather(reading, process.wait())


async def _next_daemon(onlooker: AsyncClient, killed: int | None) -> int:
    """The id of the daemon that both followers have found by themselves."""
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while True:
            with suppress(AvdError):
                status = await onlooker.status()
                if status.pid != killed and len(status.workspaces) == 2:
                    return status.pid
            await asyncio.sleep(0.02)


async def _until(condition: Callable[[], bool]) -> None:
    """Give up in silence: the row then reports what there is."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition() and time.monotonic() < deadline:
        await asyncio.sleep(0.2)


def _verdict(answer: Answer | None) -> str | None:
    return answer.result.verdict if answer and answer.result else None


def _matching(found: Mapping[str, str | None], expected: Mapping[str, str | None]) -> str:
    return f"{len(found.items() & expected.items()):,} of {len(found.keys() | expected.keys()):,}"


def _is_current(shown: Answer, fresh: Answer) -> bool:
    if not (shown.result and fresh.result):
        return False
    close = abs(shown.result.probability - fresh.result.probability) < REFRESH_THRESHOLD
    return close and (shown.known, shown.unknown) == (fresh.known, fresh.unknown)


@contextmanager
def _apart() -> Iterator[Path]:
    """A folder, with a daemon and a review store that are not the user's."""
    with tempfile.TemporaryDirectory(prefix="avd-", dir="/tmp") as name:
        os.environ.update(AVD_SOCKET=f"{name}/socket", XDG_STATE_HOME=name, XDG_DATA_HOME=name)
        try:
            yield Path(name, "workspace")
        finally:
            with suppress(AvdError):
                Client(start=False).shutdown()


ROWS: dict[str, Callable[[Bench], bool]] = {
    "clients": many_clients,
    "kill": lambda bench: asyncio.run(killings(bench)),
    "flood": lambda bench: asyncio.run(flood(bench)),
    "backlog": during_backlog,
}


@click.command(help=__doc__)
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--scale", default=1.0, help="A share of the stated sizes, for a quick look.")
@click.option("--method", default=Options().method)
def main(rows: tuple[str, ...], scale: float, method: MethodName) -> None:
    posts, met = Posts(), True
    for row in rows or ROWS:
        with _apart() as folder:
            met &= ROWS[row](Bench(posts, folder, method, scale))
    sys.exit(not met)


if __name__ == "__main__":
    main()
