"""Every decision about a folder, set against what the folder holds now."""

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from avd.errors import AvdError
from avd.folders.layout import some
from avd.reviews.decisions import Decision, Review, Reviews, Subject

Standing = Literal["current", "superseded", "outdated", "missing"]


class Entry(Struct, frozen=True):
    """A decision, under the names that its problem and person have now."""

    problem: str
    person: str
    standing: Standing
    decision: Decision


def entries(review: Review, subject: Subject) -> list[Entry]:
    """One problem's decisions, oldest first."""
    on_these = [d for d in review.decisions if d.subject.texts == subject.texts]
    stated = [decision for decision in on_these if decision.state]
    standings: dict[int, Standing] = {decision.id: "current" for decision in on_these}
    standings |= {decision.id: "superseded" for decision in stated[:-1]}
    return [
        Entry(subject.problem, subject.person, standings.get(decision.id, "outdated"), decision)
        for decision in review.decisions
    ]


def history(reviews: Reviews, current: Iterable[Subject]) -> list[Entry]:
    """The workspace's decisions, oldest first, with those whose problem has since gone."""
    folder = reviews.workspace
    subjects = list(current) if reviews.decisions else []
    problems = [subject for subject in subjects if subject.problem]
    found = [entry for subject in problems for entry in entries(reviews.of(subject), subject)]
    placed = {entry.decision.id for entry in found}
    known = {(subject.person, digest) for subject in subjects for digest in subject.known if digest}
    recognised = {
        decision.workspace
        for decision in reviews.decisions
        if decision.id in placed
        or any((decision.subject.person, digest) in known for digest in decision.subject.known)
    }
    former_places = {place for place in recognised if not os.path.lexists(place)}
    for decision in reviews.decisions:
        if decision.id in placed:
            continue
        then = Path(decision.workspace)
        now, subject = folder if decision.workspace in former_places else then, decision.subject
        if (now / subject.person).is_relative_to(folder):
            person = (now / subject.person).relative_to(folder).as_posix()
            person = folder.name if person == "." else person
            problem = person + subject.problem.removeprefix(subject.person)
            found.append(Entry(problem, person, "missing", decision))
    if not found and not folder.exists():
        raise AvdError(
            "missing_folder",
            f"There is no folder {folder}, and no decision was made there. Check the path.",
        )
    return sorted(found, key=lambda entry: (entry.decision.id, entry.problem))


def about(person: str, found: Iterable[Entry]) -> list[Decision]:
    """The decisions on one person, also those made under an earlier name of their folder."""
    found = list(found)
    name = find_person(person, {entry.person for entry in found}, "has a stored decision")
    earlier = {_place(e.decision) for e in found if e.person == name}
    theirs = {
        entry.decision.id: entry.decision
        for entry in found
        if entry.person == name
        or (entry.standing == "missing" and _place(entry.decision) in earlier)
    }
    return list(theirs.values())


def find_person(name: str, people: Iterable[str], condition: str) -> str:
    """The one of `people` that a user means by a folder's path or its last part."""
    people = sorted(people)
    name = name.rstrip("/")
    if name in people:
        return name
    matches = [person for person in people if _folded(f"/{person}").endswith(_folded(f"/{name}"))]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise AvdError("ambiguous_person", f"{name} could be {some(matches)}. Give one of these.")
    others = f" These do: {some(people)}." if people else ""
    raise AvdError("unknown_person", f"Nobody named {name} {condition} in this folder.{others}")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _place(decision: Decision) -> tuple[str, str]:
    return decision.workspace, decision.subject.person
