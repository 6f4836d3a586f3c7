"""What `fusion` gives up by not seeing line breaks, wraps and the shapes of quotes and dashes."""

from collections.abc import Sequence
from copy import copy

import click

from avd.documents.document import Document
from avd.engine.census import in_folder_setting
from avd.evaluation.metrics import auc
from avd.methods.fusion.method import Fusion
from avd.methods.interface import Problem
from avd.models.catalogue import load_model
from avd.options import Options
from avd.training.examples import labels_of
from benchmarks.accuracy.left_out import FIVE, usual_folders
from benchmarks.scoreboard import Scoreboard


def as_saved(document: Document) -> Document:
    raw = copy(document)
    raw.normalised = document.plain
    return raw


def probabilities(problems: Sequence[Problem]) -> list[float]:
    """A folder adds its own common features to the model's, so it can learn the typography."""
    reference, problems = in_folder_setting(problems)
    verifier = Fusion(load_model("en").parameters("fusion")).prepare(reference, Options())
    return [finding.probability for finding in verifier.verify(problems)]


@click.command()
def main() -> None:
    """Print the shipped model's AUC in a folder, on normalised texts and on the texts as saved."""
    board = Scoreboard()
    for name in FIVE:
        [folder] = usual_folders(name, 1)
        normalised = [example.problem for example in folder.examples]
        saved = [Problem(tuple(map(as_saved, p.known)), as_saved(p.unknown)) for p in normalised]
        ours, theirs = (
            auc(labels_of(folder.examples), probabilities(each)) for each in (normalised, saved)
        )
        board.show(name, f"{ours:.3f} normalised, {theirs:.3f} as saved")


if __name__ == "__main__":
    main()
