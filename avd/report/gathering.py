"""From a workspace and its decisions to the contents of a report."""

from collections.abc import Callable
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from avd.engine.resources import Case
from avd.engine.workspace import Workspace
from avd.errors import AvdError
from avd.report.contents import Contents, ErrorRates, Evidence, Item, Record, Setting
from avd.results import Answer, Distribution, Result
from avd.reviews.decisions import Reviews, Subject
from avd.reviews.history import entries, find_person

Progress = Callable[[int, int], None]

_CHUNK = 64


def choose(workspace: Workspace, problem: str | None, person: str | None) -> list[str]:
    """The ids to report on, in a workspace that has been read."""
    people = workspace.people
    if not people:
        raise workspace.error or workspace.layout.no_problems()
    if problem is not None:
        if problem not in people:
            workspace.case(problem)  # Raises the error that says how to find an id.
        return [problem]
    if person is not None:
        person = find_person(person, set(people.values()), "has an unknown")
    return sorted(key for key, owner in people.items() if person in (None, owner))


def gather(
    workspace: Workspace, ids: list[str], reviews: Reviews, details: int, progress: Progress
) -> Contents:
    """Answer every problem, and explain the first `details` of those that need a look most."""
    total = len(ids) + min(details, len(ids))
    items = []
    for start in range(0, len(ids), _CHUNK):
        items += [_item(answer, reviews) for answer in workspace.score(ids[start : start + _CHUNK])]
        progress(len(items), total)
    if len(items) == 1 and (failure := items[0].answer.error):
        raise AvdError(failure.code, failure.message)
    items.sort(key=_urgency)
    for number, item in enumerate(items[:details]):
        if item.answer.result:
            items[number] = _explained(item.answer, workspace.case(item.answer.id), reviews)
        progress(len(ids) + number + 1, total)

    people = {item.answer.person for item in items}
    personal = len(people) == 1
    title = ids[0] if len(ids) == 1 else people.pop() if personal else workspace.folder.name
    return Contents(
        title,
        personal,
        datetime.now(UTC).replace(microsecond=0),
        workspace.options,
        items,
        _records(workspace, items),
        tuple(workspace.waiting),
        tuple(workspace.unplaced),
    )


def _item(answer: Answer, reviews: Reviews, evidence: Evidence | None = None) -> Item:
    subject = Subject(answer.id, answer.person, answer.unknown or "", answer.known)
    review = reviews.of(subject)
    return Item(answer, subject, review, entries(review, subject), evidence)


def _urgency(item: Item) -> tuple[bool, bool, float]:
    result = item.answer.result
    return result is None, item.review.state != "flagged", result.probability if result else 0


def _explained(answer: Answer, case: Case, reviews: Reviews) -> Item:
    """Everything comes from `case`, since a file may have changed after it was scored."""
    result = case.result(explain=True)
    answer = replace(
        answer,
        result=replace(result, explanation=None),
        unknown=case.problem.unknown.digest,
        known=tuple(document.digest for document in case.problem.known),
    )
    return _item(answer, reviews, Evidence(result, _setting(case, result)))


def _records(workspace: Workspace, items: list[Item]) -> list[Record]:
    """One for each model that gave a result."""
    by_model: dict[str, list[Item]] = {}
    for item in items:
        if item.answer.result:
            by_model.setdefault(item.answer.result.model, []).append(item)
    records = []
    for model, group in by_model.items():
        case = workspace.case(group[0].answer.id)
        settings = {item.evidence.setting for item in group if item.evidence}
        settings = settings or {_setting(case, case.result(explain=True))}
        measured = case.model.card.get(workspace.options.method, {}).get("error_rates", {})
        rates = msgspec.convert(measured, dict[str, ErrorRates])
        records.append(Record(model, tuple(sorted(settings)), rates))
    return records


def _setting(case: Case, explained: Result) -> Setting:
    problem, reference = case.problem, case.setting.reference
    if reference.exclusive:
        return "own reference"
    if explained.explanation and (scores := explained.explanation.distribution):
        # Among too few other writers `fusion` weighs a problem alone, as its calibration shows.
        in_folder = case.setting.parameters.values["distributions"]["folder"]
        return "folder" if scores == msgspec.convert(in_folder, Distribution) else "alone"
    own = problem.own | {document.digest for document in (problem.unknown, *problem.known)}
    others = any(entry.document.digest not in own for entry in reference.documents)
    return "folder" if others else "alone"
