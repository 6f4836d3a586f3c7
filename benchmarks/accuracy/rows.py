"""A row of the table: some labelled problems, and what each method answered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from avd.engine.census import in_folder_setting
from avd.evaluation import metrics
from avd.evaluation.intervals import Texts, intervals
from avd.methods.fusion.calibration import SETTINGS, Setting
from avd.methods.interface import Method, Reference
from avd.methods.registry import create_method
from avd.models.catalogue import load_model
from avd.options import Options
from avd.training.examples import Example, labels_of
from recipes.fusion.folders import cut_unknown

RUNS = {
    "careful": Options(),
    "pan": Options(band="pan"),
    "spatium": Options(method="spatium"),
    "eer": Options(method="eer"),
}
CUTS = (500, 250, 100, 50)
_SURE = 0.9


@dataclass(frozen=True)
class Answers:
    probabilities: NDArray[np.float64]
    scores: NDArray[np.float64]


@dataclass(frozen=True)
class Folder:
    """`reference` stands in for the folder's own, as `--reference` would."""

    examples: Sequence[Example]
    reference: Reference | None = None


@dataclass(frozen=True)
class Row:
    """`words` is what the unknowns were cut to. `answers` has some or all of RUNS."""

    group: str
    name: str
    setting: str
    words: int | None
    labels: NDArray[np.bool_]
    texts: Sequence[Texts]
    answers: Mapping[str, Answers]

    def of_scores(self, metric: Callable[..., float], run: str = "careful") -> float:
        return metric(self.labels, self.answers[run].scores)

    def of_probabilities(self, metric: Callable[..., float], run: str = "careful") -> float:
        return metric(self.labels, self.answers[run].probabilities)

    @cached_property
    def cllr_interval(self) -> tuple[float, float]:
        probabilities = self.answers["careful"].probabilities
        [(low, high)] = intervals(
            lambda rows: [metrics.cllr(self.labels[rows], probabilities[rows])], self.texts, 400
        )
        return float(low), float(high)

    @property
    def sure(self) -> tuple[int, int]:
        """How many answers beyond 0.1 or 0.9 were wrong, and how many there were."""
        probabilities = self.answers["careful"].probabilities
        sure = np.abs(probabilities - 0.5) > _SURE - 0.5
        return int((sure & ((probabilities > 0.5) != self.labels)).sum()), int(sure.sum())


def pool(rows: Sequence[Row], name: str) -> Row:
    def joined(run: str, field: str) -> NDArray[np.float64]:
        return np.concatenate([getattr(row.answers[run], field) for row in rows])

    first = rows[0]
    return Row(
        first.group,
        name,
        first.setting,
        first.words,
        np.concatenate([row.labels for row in rows]),
        [texts for row in rows for texts in row.texts],
        {
            run: Answers(joined(run, "probabilities"), joined(run, "scores"))
            for run in first.answers
        },
    )


def answer_rows(
    group: str,
    name: str,
    language: str,
    fusion: Method,
    folders: Sequence[Folder],
    settings: Sequence[Setting] = SETTINGS,
) -> list[Row]:
    """A row for each setting and length. Only whole unknowns are put to every method."""
    methods = {"fusion": fusion, **_published(language)}
    rows = []
    for words in (None, *CUTS):
        runs = [run for run in RUNS if RUNS[run].method in methods] if not words else ["careful"]
        for setting in settings:
            parts = [_answer(each, setting, words, methods, runs) for each in folders]
            rows.append(pool([Row(group, name, setting, words, *part) for part in parts], name))
    return rows


def _answer(
    folder: Folder,
    setting: Setting,
    words: int | None,
    methods: Mapping[str, Method],
    runs: Sequence[str],
) -> tuple[NDArray[np.bool_], list[Texts], dict[str, Answers]]:
    examples = [cut_unknown(example, words) for example in folder.examples]
    reference, problems = in_folder_setting([example.problem for example in examples])
    reference = Reference() if setting == "alone" else folder.reference or reference
    answers = {}
    for run in runs:
        findings = methods[RUNS[run].method].prepare(reference, RUNS[run]).verify(problems)
        probabilities = np.array([finding.probability for finding in findings])
        undecided = [finding.verdict == "undecided" for finding in findings]
        answers[run] = Answers(probabilities, np.where(undecided, 0.5, probabilities))
    texts = [([known.digest for known in each.known], each.unknown.digest) for each in problems]
    return labels_of(examples), texts, answers


@cache
def _published(language: str) -> dict[str, Method]:
    """As shipped: these models are not rebuilt without the corpus, which can only favour them."""
    model = load_model(language)
    return {
        name: create_method(name, model.parameters(name))
        for name in model.methods
        if name != "fusion"
    }
