"""`avd batch`."""

import gc
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from avd.cli.options import verification_options
from avd.cli.progress import progress_bar, say
from avd.cli.tuning import tune_process
from avd.options import Options
from avd.results import Answer

if TYPE_CHECKING:
    from avd.batch.run import Batch

_FORMATS = ("txt", "jsonl", "csv")
_OUTCOMES = ("same", "different", "undecided", "failed")
_SOME_FAILED, _INTERRUPTED = 3, 130


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .txt, .jsonl or .csv file. Default: stdout.",
)
@click.option("--format", "form", type=click.Choice(_FORMATS), help="Default: by the file's name.")
@click.option("--resume", is_flag=True, help="Continue an interrupted run to the same file.")
@click.option("--workers", type=click.IntRange(1), metavar="N", help="Default: one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Score on a dask.distributed cluster.")
@verification_options
def command(
    folder: Path,
    output: Path | None,
    form: str | None,
    resume: bool,
    workers: int | None,
    scheduler: str | None,
    options: Options,
) -> None:
    """Answer every problem in a folder or a pairs.jsonl file.

    A problem that fails is reported and answered 0.5, and the exit code is then 3.
    """
    form = form or _format_of(output)
    if output:
        _check_output(output, folder)
    elif resume:
        raise click.UsageError("--resume needs the -o FILE of the interrupted run.")
    tune_process()
    # A batch makes many objects and hardly any cycles.
    gc.set_threshold(50_000, 20, 100)
    from avd.batch.run import Batch

    try:
        with progress_bar("Verifying") as advance:
            batch = Batch(folder, options, advance, workers, scheduler)
            counts = _to_file(batch, form, output, resume) if output else _to_stdout(batch, form)
    except KeyboardInterrupt:
        raise click.exceptions.Exit(_INTERRUPTED) from None
    _summarise(batch, counts)
    if counts["failed"]:
        raise click.exceptions.Exit(_SOME_FAILED)


def _format_of(output: Path | None) -> str:
    form = output.suffix.lower().lstrip(".") if output else "txt"
    if form not in _FORMATS:
        raise click.UsageError(f"Name {output} with .txt, .jsonl or .csv, or give --format.")
    return form


def _check_output(output: Path, folder: Path) -> None:
    """Refuse to replace what could be the input, or anything but a file."""
    from avd.folders.names import file_role, folder_role

    if output.exists() and not output.is_file():
        raise click.UsageError(f"{output} is not a file. Leave out -o to write to stdout.")
    target, source = output.resolve(), folder.resolve()
    parents = target.relative_to(source).parts[:-1] if target.is_relative_to(source) else ()
    roles = {file_role(target.name), *map(folder_role, parents)}
    filed = roles & {"known", "unknown", "exclude", "truth", "pairs"}
    if target == source or (filed and (output.exists() or target.is_relative_to(source))):
        raise click.UsageError(f"{output} is named like an input. Write the answers elsewhere.")


def _to_stdout(batch: "Batch", form: str) -> Counter[str]:
    from avd.batch.formats import FORMATS

    header, line = FORMATS[form]
    counts: Counter[str] = Counter()
    with batch:
        for chunk in batch.chunks():
            _tally(chunk, counts)
            click.echo((header + "".join(map(line, chunk))).encode(), nl=False)
            header = ""
    return counts


def _to_file(batch: "Batch", form: str, path: Path, resume: bool) -> Counter[str]:
    from avd.batch.formats import FORMATS
    from avd.batch.output import Output

    output = Output(path.resolve(), FORMATS[form])
    try:
        with output, batch:
            output.begin(f"{batch.fingerprint} {form}", resume)
            counts = Counter(output.checkpoint.counts)
            if counts:
                say(f"Resuming after {counts.total():,} of {batch.problems:,} problems.")
            for chunk in batch.chunks(skip=output.checkpoint.chunks):
                _tally(chunk, counts)
                output.write(chunk, counts)
            output.finish()
    except KeyboardInterrupt:
        if output.checkpoint.chunks:
            say(f"Interrupted. Add --resume to go on from {output.partial}.")
        raise
    return counts


def _tally(chunk: Sequence[Answer], counts: Counter[str]) -> None:
    for answer in chunk:
        counts[answer.result.verdict if answer.result else "failed"] += 1
        if answer.error:
            say(f"{answer.id}: {answer.error.message}")


def _summarise(batch: "Batch", counts: Counter[str]) -> None:
    from avd.folders.layout import some

    layout = batch.layout
    if layout.waiting:
        say(f"No unknown yet: {some([folder.name for folder in layout.waiting])}")
    if layout.unplaced:
        names = [os.path.relpath(path, layout.root) for path in layout.unplaced]
        say(f"These files fit no layout, and were not read: {some(names)}")
    parts = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in _OUTCOMES if counts[outcome])
    say(f"{counts.total():,} problem{'s' * (counts.total() != 1)}: {parts}.")
