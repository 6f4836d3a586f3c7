"""Every speed and memory target, each beside its baseline.

    python -m benchmarks.speed [ROW ...] [--problems 3000] [--rounds 3] [--seed N]

Problems are drawn with a fresh seed, every daemon is new, and the two sides of a row alternate.
"""

import compileall
from pathlib import Path

import click

import avd
from avd.options import Options
from benchmarks.timing import batches, serving, tasks
from benchmarks.timing.bench import open_bench

ROWS = {
    "fusion": batches.fusion,
    "bitig": batches.bitig,
    "spatium": batches.spatium,
    "eer": batches.eer,
    "socket": serving.socket,
    "shell": serving.shell,
    "cold": serving.cold,
    "change": serving.change,
    "scale": batches.scale,
    "long": batches.long_text,
    "memory": serving.memory,
    "explain": serving.explain,
    "commands": tasks.commands,
    "formats": tasks.formats,
    "scripts": tasks.scripts,
    "cluster": tasks.cluster,
}


@click.command(help=f"Measure these rows, or all: {', '.join(ROWS)}.")
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)), metavar="[ROW]...")
@click.option("--problems", default=3000, help="The targets are set for the default.")
@click.option("--rounds", default=3, help="Of each side; the median is reported.")
@click.option("--seed", type=int, help="Default: a fresh one.")
@click.option("--method", default=Options().method, help="For the rows that name none.")
def main(rows: tuple[str, ...], problems: int, rounds: int, seed: int | None, method: str) -> None:
    # As an install does, and as the baselines' libraries are.
    compileall.compile_dir(Path(avd.__file__).parent, quiet=1)
    with open_bench(problems, rounds, method, seed) as bench:
        click.echo(
            f"{problems:,} en-blogs problems, seed {bench.seed}, {method}, median of {rounds}"
        )
        for name in rows or ROWS:
            click.echo(f"\n{name}: {ROWS[name].__doc__}")
            ROWS[name](bench)
    bench.finish()


if __name__ == "__main__":
    main()
