"""The daemon under load and under failure, on problems drawn from en-blogs with a fresh seed."""

import asyncio
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import click

import avd
from avd.client import AsyncClient, Client, follow
from avd.daemon.publishing import REFRESH_THRESHOLD
from avd.errors import AvdError
from avd.options import Options, make_options
from avd.results import Answer
from avd.reviews.store import ReviewStore
from avd.rpc.notices import Removed
from avtui.app import Avtui
from benchmarks.crowd import CLIENTS, Question, crowd
from benchmarks.timing.bench import Bench, duration, open_bench, texts_of

_PATIENCE_SECONDS = 120
_FULL_SIZE = 3000


def many_clients(bench: Bench) -> None:
    problems = [texts_of(problem) for problem in bench.problems]
    questions = [Question(*each, avd.verify(*each, method=bench.method)) for each in problems]
    requests = _scaled(bench, 20_000)
    right, lost, megabytes = asyncio.run(crowd(questions, requests, _options(bench)))
    third = max(1, len(megabytes) // 3)
    early, late = statistics.median(megabytes[:third]), statistics.median(megabytes[-third:])
    bench.check(f"{CLIENTS} clients, 4 misbehaving: requests lost", lost, "0", not lost)
    bench.check("equal to the library's", f"{right:,} of {requests:,}", "all", right == requests)
    memory = f"{early:.0f} MB, then {late:.0f} MB"
    bench.check("memory after warm-up", memory, "within 5%", late <= 1.05 * early)


async def killings(bench: Bench) -> None:
    folder, kills = bench.scratch / "killed", _scaled(bench, 20)
    for problem in bench.problems[: _scaled(bench, 300)]:
        shutil.copytree(problem, folder / problem.name)
    app = Avtui(folder, _options(bench), ReviewStore())
    async with (
        _watch(bench, folder) as printed,
        app.run_test(),
        AsyncClient(start=False) as onlooker,
    ):
        killed = None
        for _ in range(kills):
            killed = await _next_daemon(onlooker, killed)
            await asyncio.sleep(random.uniform(0, 1))
            os.kill(killed, signal.SIGKILL)
            gone, edited = random.sample(sorted(folder.iterdir()), 2)
            shutil.rmtree(gone)
            shutil.copy(random.choice(bench.problems) / "unknown.txt", edited)
        await _next_daemon(onlooker, killed)
        expected = {key: _verdict(answer) for key, answer in _batch(bench, folder).items()}

        def shown() -> dict[str, str | None]:
            return {key: _verdict(row.answer) for key, row in app.desk.board.rows.items()}

        await _until(lambda: printed == expected == shown())
        for name, found in (("avd watch", printed), ("avtui", shown())):
            row = f"kill -9, {kills} times: {name} has the batch's verdicts"
            bench.check(row, _matching(found, expected), "all", found == expected)


async def flood(bench: Bench) -> None:
    (folder := bench.scratch / "flooded").mkdir()
    problems = bench.problems[: _scaled(bench, 1000)]
    shown: dict[str, Answer] = {}

    def copy_in_halves(origin: str, target: str) -> None:
        content = Path(origin).read_bytes()
        with open(target, "wb", buffering=0) as file:
            file.write(content[: len(content) // 2])
            time.sleep(0.3 if random.random() < 0.002 else 0)
            file.write(content[len(content) // 2 :])

    def copy_all() -> None:
        for problem in problems:
            shutil.copytree(problem, folder / problem.name, copy_function=copy_in_halves)

    def whole() -> int:
        return sum(key in shown and _is_current(shown[key], fresh) for key, fresh in batch.items())

    async with aclosing(follow(folder, _options(bench))) as events:

        async def listen() -> None:
            async for event in events:
                if isinstance(event, Answer):
                    shown[event.id] = event
                elif isinstance(event, Removed):
                    shown.pop(event.id, None)

        await anext(events)
        listening = asyncio.create_task(listen())
        await asyncio.to_thread(copy_all)
        batch = await asyncio.to_thread(_batch, bench, folder)
        await _until(lambda: whole() == len(batch))
        listening.cancel()
        await asyncio.wait([listening])
    met = whole() == len(problems) == len(shown)
    bench.check(
        "copied at once: answered on whole files", f"{whole():,} of {len(problems):,}", "all", met
    )


def during_backlog(bench: Bench) -> None:
    problems = [texts_of(problem) for problem in bench.problems]
    options, seconds = _options(bench), list[float]()
    while len(seconds) < _scaled(bench, 1000):
        # A new daemon for each round, so that the workspace is read and scored from cold.
        with Client() as client:
            client.verify(*problems[0], options)
            with subprocess.Popen(_watch_command(bench, bench.folder), stdout=DEVNULL) as watch:
                while not (opened := client.status().workspaces) or (
                    opened[0].backlog or not opened[0].problems
                ):
                    if opened:
                        began = time.perf_counter()
                        client.verify(*random.choice(problems), options)
                        seconds.append(time.perf_counter() - began)
                    time.sleep(random.uniform(0, 0.02))
                watch.terminate()
            client.shutdown()
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    row = f"verify while {len(problems):,} problems are scored: p99"
    bench.check(row, duration(cuts[98]), "under 50 ms", cuts[98] < 0.05)
    spread = f"{duration(cuts[49])}, {duration(max(seconds))}"
    bench.show(f"median and longest of those {len(seconds):,}", spread)


def _scaled(bench: Bench, stated: int) -> int:
    return max(2, stated * bench.size // _FULL_SIZE)


def _options(bench: Bench) -> Options:
    return make_options(method=bench.method)


def _batch(bench: Bench, folder: Path) -> dict[str, Answer]:
    return {answer.id: answer for answer in avd.verify_folder(folder, method=bench.method)}


def _watch_command(bench: Bench, folder: Path) -> list[str]:
    return list(map(str, bench.avd("watch", folder)))


@asynccontextmanager
async def _watch(bench: Bench, folder: Path) -> AsyncIterator[dict[str, str | None]]:
    """Run `avd watch`, and yield the verdicts that its lines add up to."""
    printed: dict[str, str | None] = {}
    process = await asyncio.create_subprocess_exec(
        *_watch_command(bench, folder), stdout=PIPE, stderr=DEVNULL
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


ROWS: dict[str, Callable[[Bench], None]] = {
    "clients": many_clients,
    "kill": lambda bench: asyncio.run(killings(bench)),
    "flood": lambda bench: asyncio.run(flood(bench)),
    "backlog": during_backlog,
}


@click.command(help=__doc__)
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--problems", default=_FULL_SIZE, help="Every row scales with this.")
@click.option("--method", default=Options().method)
def main(rows: tuple[str, ...], problems: int, method: str) -> None:
    with open_bench(problems, 1, method) as bench:
        for row in rows or ROWS:
            ROWS[row](bench)
            bench.stop_daemon()
    bench.finish()


if __name__ == "__main__":
    main()
