"""Labels joined to answers: our own methods', or anybody's answers file."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from avd.documents.naming import encodable
from avd.errors import AvdError
from avd.evaluation.intervals import Texts
from avd.evaluation.labelled import Warn, problem_items, read_labels, read_problem
from avd.evaluation.summary import Outcome
from avd.folders.labels import read_answers, require_labels, respell
from avd.folders.layout import Layout, some
from avd.results import Answer


def method_outcomes(
    layout: Layout, answers: Iterable[Answer], warn: Warn
) -> tuple[list[Outcome], int]:
    """The outcomes, and how many problems failed. Each is reported and counts as unanswered."""
    truth = read_labels(layout)
    # Before the slow part, as far as the ids are known without reading.
    require_labels(truth, (problem.id for problem in layout.problems), layout.truth[0])
    found: dict[str, tuple[float, float, Texts]] = {}
    failures = 0
    for answer in answers:
        if answer.error:
            failures += 1
            warn(f"{answer.id}: {answer.error.message}")
        result = answer.result
        score, probability = (result.score, result.probability) if result else (0.5, 0.5)
        found[answer.id] = score, probability, (answer.known, answer.unknown or answer.id)
    return _join(layout, truth, found, "no problem in the folder", warn), failures


def file_outcomes(layout: Layout, path: Path, warn: Warn) -> list[Outcome]:
    """The texts need not be there. Where they are, they tell which problems share documents."""
    truth = read_labels(layout)
    scores = respell(read_answers(path), truth)
    if scores.keys().isdisjoint(truth):
        raise AvdError(
            "missing_id",
            f"{encodable(str(path))} answers none of the labelled problems. "
            f"Its ids should read like {some(list(truth), 3)}.",
        )
    texts: dict[str, Texts] = {}
    for key, item in problem_items(layout):
        try:
            problem = read_problem(item)
        except AvdError:
            continue
        texts[key] = [known.digest for known in problem.known], problem.unknown.digest
    texts = respell(texts, truth)
    found = {key: (score, score, texts.get(key, ((), key))) for key, score in scores.items()}
    return _join(layout, truth, found, f"no line in {encodable(path.name)}", warn)


def _join(
    layout: Layout,
    truth: Mapping[str, bool],
    found: Mapping[str, tuple[float, float, Texts]],
    absence: str,
    warn: Warn,
) -> list[Outcome]:
    found = respell(found, truth)
    require_labels(truth, found, layout.truth[0])
    if missing := [key for key in truth if key not in found]:
        warn(f"Counted as unanswered, with a label but {absence}: {some(missing)}")
    return [Outcome(truth[key], *found.get(key, (0.5, 0.5, ((), key)))) for key in sorted(truth)]
