"""Whole processes against the baselines, and against themselves at ten times the size."""

import shutil
import sys
from itertools import chain, cycle, islice
from pathlib import Path

from benchmarks.timing.bench import (
    AVD,
    Bench,
    Run,
    alternate,
    duration,
    median,
    run,
    texts_of,
    write_problem,
    yardstick,
)
from recipes.corpora import DATA

BITIG = "bitig==0.3.1"
BITIG_HOME = Path(__file__).parents[2] / ".cache" / "bitig"
_BITIG_PROBLEMS = 50


def fusion(bench: Bench) -> None:
    """avd batch in the folder setting against TF-IDF cosine, whole processes"""
    ours, theirs = bench.against_cngdist
    _compare(bench, "avd batch", ours, "yardstick.py cngdist", theirs, 2)


def bitig(bench: Bench) -> None:
    """the same batch against bitig's General Impostors, for each problem"""
    python = BITIG_HOME / "bin" / "python"
    if not (BITIG_HOME / "bin" / "bitig").exists():
        bench.show(f"installing {BITIG}, once", BITIG_HOME)
        run((sys.executable, "-m", "venv", BITIG_HOME))
        run((python, "-m", "pip", "install", BITIG))
    script = Path(__file__).with_name("general_impostors.py")
    ours = bench.against_cngdist[0].wall / len(bench.problems)
    bench.show("avd batch, start included", duration(ours))
    for features, name in (("characters", "character 3-grams"), ("words", "1,000 frequent words")):
        theirs = float(run((python, "-I", script, bench.folder, _BITIG_PROBLEMS, features)).printed)
        bench.show(f"bitig on {name}, start left out", duration(theirs))
        bench.check(
            f"speed over bitig on {name}", f"{theirs / ours:.1f}x", "20x", theirs >= 20 * ours
        )


def spatium(bench: Bench) -> None:
    """avd batch --method spatium --language en against SPATIUM on Counter, whole processes"""
    batch = bench.batch(bench.folder, "--method", "spatium", "--language", "en")
    ours, theirs = alternate(bench.rounds, batch, yardstick("spatium", bench.folder))
    _compare(bench, "avd batch", ours, "yardstick.py spatium", theirs, 2)


def eer(bench: Bench) -> None:
    """training eer on pan15/train/greek against the plain grid, whole processes"""
    folder, output = DATA / "pan15" / "train" / "greek", bench.scratch / "eer"

    def train() -> Run:
        shutil.rmtree(output, ignore_errors=True)
        return run((AVD, "train", folder, "-o", output, "--method", "eer"))

    first, theirs = train(), run(yardstick("eer-grid", folder))
    ours = median([first, *(train() for _ in range(bench.rounds - 1))])
    _compare(bench, "avd train", ours, "yardstick.py eer-grid (once)", theirs, 10)


def scale(bench: Bench) -> None:
    """a batch of ten times as many problems (once)"""
    sizes: list[int] = []
    large = run(bench.batch(bench.tenfold), sizes)
    count = len(bench.problems)
    _grow(bench, f"{count:,} problems", bench.against_cngdist[0], f"{10 * count:,} problems", large)
    peak = max(sizes) / 1e6
    bench.check("memory of the batch and its workers", f"{peak:.0f} MB", "1,000 MB", peak < 1000)


def long_text(bench: Bench) -> None:
    """an unknown and a known text of 1,000,000 words each, whole processes"""
    texts = [texts_of(problem) for problem in bench.problems]
    known = list(chain.from_iterable(" ".join(texts).split() for texts, _ in texts))
    unknown = list(chain.from_iterable(text.split() for _, text in texts))
    commands = []
    for words in (100_000, 1_000_000):
        folder = bench.scratch / f"words-{words}"
        ours, theirs = (" ".join(islice(cycle(side), words)) for side in (known, unknown))
        write_problem(folder, [ours], theirs)
        commands.append(bench.batch(folder, "--reference", "none"))
    small, large = alternate(bench.rounds, *commands)
    _grow(bench, "100,000 words", small, "1,000,000 words", large)


def _compare(bench: Bench, name: str, ours: Run, baseline: str, theirs: Run, times: int) -> None:
    bench.show(name, ours)
    bench.show(baseline, theirs)
    speed = theirs.wall / ours.wall
    measured = f"{speed:.2f}x (by CPU {theirs.cpu / ours.cpu:.2f}x)"
    bench.check(f"speed over {baseline}", measured, f"{times}x", speed >= times)


def _grow(bench: Bench, less: str, small: Run, more: str, large: Run) -> None:
    bench.show(less, small)
    bench.show(more, large)
    growth = large.wall / small.wall
    bench.check(f"growth to {more}", f"{growth:.1f}x", "at most 12x", growth <= 12)
