"""Everything else that a user waits for. These rows have no target."""

import json
import logging
import random
import shutil
import time
from pathlib import Path

from avd.batch.chunks import Input
from benchmarks import saving
from benchmarks.timing.bench import Bench, duration, run, texts_of, write_problem

_SMALL = 30
_FORMAT_PROBLEMS = 200
_FORMATS = {
    "txt": str.encode,
    "md": str.encode,
    "html": saving.html,
    "eml": saving.eml,
    "docx": saving.docx,
    "odt": saving.odt,
    "rtf": saving.rtf,
    "pdf": saving.pdf,
}


def commands(bench: Bench) -> None:
    """other commands, small and large, whole processes (once)"""
    small = bench.draw("en-blogs", _SMALL)
    for folder in (small, bench.folder):
        count = f"{len(list(folder.glob('*/'))):,} problems"
        model, report = bench.scratch / f"model-{folder.name}", bench.scratch / "report.html"
        bench.show(f"batch, {count}", run(bench.batch(folder)))
        bench.show(f"evaluate, {count}", run(bench.avd("evaluate", folder, "--json")))
        bench.show(f"train, {count}", run(bench.avd("train", folder, "-o", model)))
        bench.show(f"report, {count}", run(bench.avd("report", folder, "-o", report)))
    bench.show(
        f"batch, {len(bench.problems):,} pairs in pairs.jsonl", run(bench.batch(_pairs(bench)))
    )


def formats(bench: Bench) -> None:
    """a batch whose unknowns are saved in each format, whole processes (once)"""
    problems = bench.problems[:_FORMAT_PROBLEMS]
    for suffix, save in _FORMATS.items():
        folder = bench.scratch / suffix
        for problem in problems:
            copy = shutil.copytree(problem, folder / problem.name)
            (copy / "unknown.txt").unlink()
            (copy / f"unknown.{suffix}").write_bytes(save(texts_of(problem)[1]))
        bench.show(f"{suffix}, {len(problems)} problems", run(bench.batch(folder)))


def scripts(bench: Bench) -> None:
    """a batch in other scripts, whole processes (once)"""
    count = min(bench.size, 500)
    greek = bench.draw("el-openbook", count)
    bench.show(f"Greek, {len(list(greek.glob('*/')))} problems", run(bench.batch(greek)))
    chinese, chance = bench.scratch / "chinese", random.Random(bench.seed)
    for number in range(count):
        *known, unknown = (_chinese(chance) for _ in range(3))
        write_problem(chinese / f"P{number}", known, unknown)
    bench.show(f"random Chinese characters, {count} problems", run(bench.batch(chinese)))


def cluster(bench: Bench) -> None:
    """pairs.jsonl on a local dask scheduler with two workers, against two local workers"""
    from distributed import LocalCluster

    pairs, few = _pairs(bench), bench.scratch / "few.jsonl"
    few.write_text("".join(pairs.read_text().splitlines(keepends=True)[:2]))
    chunks = sum(1 for _ in Input(pairs).chunks())
    local, bare = (run(bench.batch(path, "--workers", 2)) for path in (pairs, few))
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=bench.scratch / "dask",
        silence_logs=logging.ERROR,
    ) as workers:
        address = workers.scheduler_address
        run(bench.batch(pairs, "--scheduler", address))
        # The scheduler is a thread of this process, which does nothing else meanwhile.
        before = time.process_time()
        far = run(bench.batch(pairs, "--scheduler", address))
        scheduler = time.process_time() - before
        start = run(bench.batch(few, "--scheduler", address))
    bench.show(f"local, {len(bench.problems):,} pairs in {chunks} chunks", local)
    bench.show("on the cluster (CPU of the client only)", far)
    bench.show("the same for two pairs: its start", start)
    bench.show("scheduler's CPU a chunk, both passes", duration(scheduler / chunks))
    client = far.cpu - start.cpu
    bench.show("client's CPU a chunk, both passes", duration(client / chunks))
    hours = 100_000_000 / len(bench.problems) / 3600
    bench.show("100 million pairs: the workers' CPU", f"{(local.cpu - bare.cpu) * hours:.0f} h")
    bench.show("and the least time, on any cluster", f"{max(client, scheduler) * hours:.1f} h")


def _pairs(bench: Bench) -> Path:
    path = bench.scratch / "pairs.jsonl"
    if not path.exists():
        with path.open("w") as file:
            for problem in bench.problems:
                known, unknown = texts_of(problem)
                print(json.dumps({"id": problem.name, "pair": [known[0], unknown]}), file=file)
    return path


def _chinese(chance: random.Random) -> str:
    """1,500 ideographs at Zipf's frequencies, with punctuation."""
    characters = ["，", "的", "。", *map(chr, range(0x4E00, 0x4E00 + 3000))]
    weights = [1 / (rank + 3) for rank in range(len(characters))]
    return "".join(chance.choices(characters, weights, k=1500))
