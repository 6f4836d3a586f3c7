"""avtui in a pseudo-terminal with a warm daemon, on problems drawn with a fresh seed."""

import asyncio
import json
import random
import re
import shutil
import statistics
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import click
import psutil

from avd.options import Options
from benchmarks.terminal import Terminal
from benchmarks.timing.bench import AVD, Bench, duration, open_bench, run, texts_of, write_problem
from recipes.corpora import DATA
from tests.tui.driving import WIDE, watching

_EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("painted")

Empty().run()
"""
_FULL_SIZE = 300
_KEYS = 200


def _avtui(bench: Bench, folder: Path) -> Terminal:
    return Terminal(AVD.with_name("avtui"), folder, "--method", bench.method)


def first_paint(bench: Bench) -> None:
    with _avtui(bench, bench.folder) as terminal:
        terminal.wait_for("daemon ready")
    ours, empty = [], []
    for _ in range(bench.rounds):
        with _avtui(bench, bench.folder) as terminal:
            ours.append(terminal.wait_for("verdict") - terminal.started)
        with Terminal(sys.executable, "-c", _EMPTY_APP) as terminal:
            empty.append(terminal.wait_for("painted") - terminal.started)
    time_taken, baseline = statistics.median(ours), statistics.median(empty)
    ratio = time_taken / baseline
    measured = f"{duration(time_taken)}, {ratio:.2f} times an empty app's {duration(baseline)}"
    bench.check("start to first paint", measured, "1.5 times", ratio <= 1.5)


def saving(bench: Bench) -> None:
    folder = shutil.copytree(bench.folder, bench.scratch / "saved")
    waits = []
    with _avtui(bench, folder) as terminal:
        terminal.wait_for("daemon ready")
        for problem in random.sample(bench.problems, min(2 * bench.rounds, len(bench.problems))):
            terminal.rest(1)
            words = texts_of(random.choice(bench.problems))[1].split()
            started = time.perf_counter()
            (folder / problem.name / "unknown.txt").write_text(" ".join(words[7:]), "utf-8")
            waits.append(terminal.wait_for(rf"{problem.name} \w+ → \w+") - started)
    wait = statistics.median(waits)
    name = f"file saved to verdict on screen, {bench.size:,} problems"
    bench.check(name, f"median {duration(wait)}", "0.3 s", wait <= 0.3)


def keys(bench: Bench) -> None:
    rows = round(10_000 * bench.size / _FULL_SIZE)
    few, many = _key_to_repaint(bench, 100), _key_to_repaint(bench, rows)
    name = f"key to repaint, {rows:,} rows, results streaming"
    bench.check(name, f"p95 {duration(many)}", "under 50 ms", many < 0.05)
    measured = f"{many / few:.2f} times {duration(few)}"
    bench.check("the same, against 100 rows", measured, "2 times", many <= 2 * few)


def _key_to_repaint(bench: Bench, rows: int) -> float:
    """Keys are pressed from the first result on, and twenty files a second are saved meanwhile."""
    folder, texts = bench.scratch / f"rows-{rows}", list(map(texts_of, bench.problems))
    for number in range(rows):
        known, unknown = texts[number % len(texts)]
        turn = number // len(texts)
        write_problem(folder / f"P{number:05}", [text[turn:] for text in known], unknown[turn:])
    done = threading.Event()

    def save() -> None:
        while not done.wait(0.05):
            text = random.choice(texts)[1][random.randrange(500) :]
            (folder / f"P{random.randrange(rows):05}" / "unknown.txt").write_text(text, "utf-8")

    waits, saver = [], threading.Thread(target=save)
    with _avtui(bench, folder) as terminal:
        terminal.wait_for(r"\d% +[\d,]+ +en")
        terminal.press("sg")
        terminal.wait_for("▌.P00000")
        saver.start()
        try:
            for press in range(1, _KEYS + 1):
                terminal.rest(random.uniform(0.01, 0.05))
                down = (press - 1) // 50 % 2 == 0
                line = (press - 1) % 50 + 1 if down else -press % 50
                started = time.perf_counter()
                terminal.press("j" if down else "k")
                waits.append(terminal.wait_for(f"▌.P{line:05}") - started)
        finally:
            done.set()
            saver.join()
    return statistics.quantiles(waits, n=20)[-1]


def idle(bench: Bench) -> None:
    seconds = 3 * bench.rounds
    with _avtui(bench, bench.folder) as terminal:
        terminal.wait_for("daemon ready")
        terminal.rest(2)
        process = psutil.Process(terminal.process.pid)
        before = sum(process.cpu_times()[:2])
        terminal.rest(seconds)
        share = (sum(process.cpu_times()[:2]) - before) / seconds
    bench.check(f"idle for {seconds} s", f"{share:.2%} of a core", "under 1%", share < 0.01)


async def agreement(bench: Bench) -> None:
    """The verdicts are read off the screen, a page at a time."""
    folder, answers = DATA / "pan14" / "test" / "english-essays", bench.scratch / "answers.jsonl"
    run(bench.avd("batch", folder, "-o", answers))
    lines = map(json.loads, answers.read_text("utf-8").splitlines())
    expected = {line["id"]: line["verdict"] for line in lines}
    shown: dict[str, str] = {}
    async with watching(folder, WIDE, method=bench.method) as officer:
        for _ in range(len(expected) // 20 + 1):
            shown.update(re.findall(r"(?m)^│.. ?(\w+) +[=≠?] (\w+)", officer.screen))
            await officer.press("pagedown")
    measured = f"{len(shown.items() & expected.items())} of {len(expected)}"
    bench.check("english-essays: verdicts equal to avd batch's", measured, "all", shown == expected)


ROWS: dict[str, Callable[[Bench], None]] = {
    "paint": first_paint,
    "save": saving,
    "keys": keys,
    "idle": idle,
    "agreement": lambda bench: asyncio.run(agreement(bench)),
}


@click.command(help=__doc__)
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--problems", default=_FULL_SIZE, help="The long table scales with this.")
@click.option("--rounds", default=10)
@click.option("--method", default=Options().method)
def main(rows: tuple[str, ...], problems: int, rounds: int, method: str) -> None:
    with open_bench(problems, rounds, method) as bench:
        for row in rows or ROWS:
            ROWS[row](bench)
    bench.finish()


if __name__ == "__main__":
    main()
