"""The two published methods against their papers. benchmarks.speed times them."""

import statistics

import click
import numpy as np

from avd.batch.run import answers
from avd.documents.document import Document
from avd.evaluation import metrics
from avd.evaluation.outcomes import method_outcomes
from avd.folders.scan import scan_folder
from avd.methods.eer.features import CATEGORIES, GRID, Cell
from avd.methods.interface import Problem, Reference, ReferenceDocument
from avd.methods.spatium.method import Spatium
from avd.models.catalogue import load_model
from avd.options import Options
from avd.training import eer
from avd.training.examples import labels_of
from benchmarks.scoreboard import Scoreboard
from recipes.corpora import DATA, pan_sets, read_examples

# The poster's counts of "the", "of", "to" and "and" in a hundred words, and its distances.
POSTER_UNKNOWN = (9, 6, 3, 2)
POSTER_OTHERS = {(9, 6, 4, 3): 0.02, (9, 6, 0, 4): 0.05, (10, 6, 1, 2): 0.03, (6, 4, 5, 0): 0.09}

# Tables 2-10 as (n, k, threshold) for F1 to F9, with the columns of F6 and F7 put right.
PAPER_RULES = {
    "dutch": [
        *[(6, 0, 0.34), (1, 0, 0.81), (10, 0, 0.46), (0, 1, 0.65), (0, 3, 0.44)],
        *[(2, 1, 0.40), (2, 1, 0.50), (2, 3, 0.34), (1, 1, 0.45)],
    ],
    "english": [
        *[(1, 0, 0.66), (1, 0, 0.79), (5, 0, 0.43), (0, 4, 0.37), (0, 2, 0.51)],
        *[(2, 3, 0.34), (2, 2, 0.35), (3, 2, 0.34), (3, 1, 0.35)],
    ],
    "greek": [
        *[(2, 0, 0.64), (7, 0, 0.34), (45, 0, 0.45), (0, 2, 0.56), (0, 1, 0.77)],
        *[(2, 4, 0.33), (2, 1, 0.58), (2, 1, 0.43), (4, 1, 0.35)],
    ],
    "spanish": [
        *[(1, 0, 0.78), (1, 0, 0.89), (10, 0, 0.57), (0, 1, 0.79), (0, 3, 0.51)],
        *[(2, 4, 0.33), (3, 4, 0.33), (1, 1, 0.62), (1, 1, 0.60)],
    ],
}
PAPER_ACCURACIES = {"dutch": 0.60, "english": 0.675, "greek": 0.60, "spanish": 0.85}


def poster(board: Scoreboard) -> None:
    def hundred_words(counts: tuple[int, ...]) -> Document:
        words = np.repeat(["the", "of", "to", "and"], counts).tolist()
        row = "".join(map(str, counts))
        return Document(row, " ".join(words + [f"w{row}x{n}" for n in range(100 - len(words))]))

    known, *candidates = map(hundred_words, POSTER_OTHERS)
    problem = Problem((known,), hundred_words(POSTER_UNKNOWN))
    method = Spatium(load_model("en").parameters("spatium"))
    distances = []
    for candidate in candidates:
        reference = Reference((ReferenceDocument(candidate, "candidate"),), exclusive=True)
        [comparison] = method.prepare(reference, Options()).compare([problem])
        distances.append(comparison.nearest_distances[0, 0])
    distances.insert(0, comparison.known[0])
    exact = np.allclose(distances, list(POSTER_OTHERS.values()), rtol=0, atol=1e-12)
    board.check("The poster's table", " ".join(f"{d:.2f}" for d in distances), "exact", exact)


def equal_error_rates(board: Scoreboard) -> None:
    close, accuracies = 0, {}
    for language, rules in PAPER_RULES.items():
        examples = read_examples(f"pan15/train/{language}")
        labels = labels_of(examples)
        table = eer.similarity_table([example.problem for example in examples])
        yes, no = labels.nonzero()[0], (~labels).nonzero()[0]

        first = np.concatenate([yes[:30], no[:30]])
        thresholds = eer.equal_error_thresholds(table[first], labels[first])
        for name, (n, k, published) in zip(CATEGORIES, rules, strict=True):
            close += int(abs(thresholds[GRID.index(Cell(name, n, k))] - published) <= 0.04)

        right = []
        for generator in map(np.random.default_rng, range(20)):
            train = np.zeros(len(labels), bool)
            train[np.concatenate([generator.permutation(rows)[:30] for rows in (yes, no)])] = True
            margins = eer.apply(eer.fit(table[train], labels[train]), table[~train])
            right.append(float(np.where(labels[~train], margins > 0, margins < 0).mean()))
        accuracies[language] = statistics.mean(right)

    board.check("eer thresholds within 0.04 of the paper's", f"{close} of 36", "30", close >= 30)
    mean = statistics.mean(accuracies.values())
    board.show("eer accuracy, 20 splits of pan15/train", f"{mean:.2%} (the paper: 68.12%)")
    for language, accuracy in accuracies.items():
        board.show(f"  {language}", f"{accuracy:.2%} (the paper: {PAPER_ACCURACIES[language]:.2%})")


def spatium_finals(board: Scoreboard) -> None:
    finals = {}
    for corpus in pan_sets(part="test"):
        folder = DATA / corpus.name
        found = answers(folder, Options(method="spatium"))
        outcomes, _ = method_outcomes(scan_folder(folder), found, click.echo)
        finals[folder.name] = metrics.final([o.same for o in outcomes], [o.score for o in outcomes])
    mean = statistics.mean(finals.values())
    name = "spatium, folder setting, mean final, pan14/test"
    board.check(name, f"{mean:.3f}", "0.535 within 0.04", abs(mean - 0.535) <= 0.04)
    for name, final in finals.items():
        board.show(f"  {name}", f"{final:.3f}")


@click.command()
def main() -> None:
    """Print each target beside its measured value. Exit with 1 if one is missed."""
    board = Scoreboard()
    poster(board)
    equal_error_rates(board)
    spatium_finals(board)
    board.finish()


if __name__ == "__main__":
    main()
