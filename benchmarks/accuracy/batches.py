"""Rows that take the whole way of `avd train` and `avd batch`: files in, answers out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from msgspec import structs

from avd.batch.run import answers
from avd.evaluation.outcomes import method_outcomes
from avd.folders.scan import scan_folder
from avd.methods.registry import METHODS
from avd.options import Options
from avd.training.examples import Example
from avd.training.trainer import train_models
from benchmarks.accuracy.rows import RUNS, Answers, Row
from recipes import corpora

PAN = "pan14/test"


def pan_rows(corpus: corpora.Corpus) -> list[Row]:
    """One test set with the shipped model, and with models trained on its training set."""
    test = corpora.DATA / corpus.name
    training = replace(corpus, name=corpus.name.replace("/test/", "/train/"))
    rows = [batch_row(PAN, "folder", test, None, RUNS)]
    with TemporaryDirectory() as scratch:
        apart = Path(scratch, "apart")
        write_problems(apart, corpora.training_examples(training))
        lessons = {"trained": corpora.DATA / training.name, "trained, no overlap": apart}
        for setting, lesson in lessons.items():
            models = Path(scratch, setting)
            list(train_models([lesson], models, METHODS, Options(), _warn, lambda *steps: None))
            rows.append(batch_row(PAN, setting, test, models, RUNS))
    return rows


def batch_row(
    group: str, setting: str, folder: Path, models: Path | None, runs: Iterable[str]
) -> Row:
    found = {}
    for run in runs:
        options = structs.replace(RUNS[run], model=models and str(models))
        outcomes, _ = method_outcomes(
            scan_folder(folder), answers(folder, options, workers=1), _warn
        )
        found[run] = Answers(*np.array([(each.probability, each.score) for each in outcomes]).T)
    labels = np.array([each.same for each in outcomes])
    return Row(group, folder.name, setting, None, labels, [each.texts for each in outcomes], found)


def write_problems(folder: Path, examples: Sequence[Example]) -> None:
    for number, example in enumerate(examples):
        problem = folder / f"P{number:04}"
        problem.mkdir(parents=True)
        (problem / "unknown.txt").write_text(example.problem.unknown.text, "utf-8")
        for place, known in enumerate(example.problem.known):
            (problem / f"known{place:02}.txt").write_text(known.text, "utf-8")
    truth = [f"P{number:04} {'NY'[each.same]}\n" for number, each in enumerate(examples)]
    (folder / "truth.txt").write_text("".join(truth))


def _warn(message: str) -> None:
    click.echo(message, err=True)
