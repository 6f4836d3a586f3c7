"""A workspace's problems in one shape, whatever their layout, and how a chunk is answered."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct, structs

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.naming import encodable
from avd.documents.reading import document_from_text, read_document
from avd.engine.census import author_of
from avd.engine.languages import language_of, problem_language
from avd.engine.scoring import Setting
from avd.errors import AvdError
from avd.folders.layout import Fault, Folder, Layout
from avd.folders.pairs import read_pairs
from avd.methods.interface import Problem
from avd.results import Answer, Failure, Result


class Inline(Struct, frozen=True, gc=False, array_like=True):
    """A text that is not a file of its own."""

    name: str
    text: str


Source = str | Inline
Value = TypeVar("Value")


class Item(Struct, frozen=True, gc=False, array_like=True):
    """A problem, which may have a `fault`; or, with no `id`, a person who is waiting."""

    id: str | None
    person: str
    known: tuple[Source, ...]
    unknown: Source | None = None
    fault: Failure | None = None


def folder_items(folder: Folder) -> list[Item]:
    items = [Item(each.id, each.person, each.known, each.unknown) for each in folder.problems]
    items += [_faulty(fault, folder.known) for fault in folder.faults]
    return items or ([Item(None, folder.name, folder.known)] if folder.known else [])


def pair_items(path: str, prefix: str = "") -> Iterator[Item]:
    for pair in read_pairs(path):
        key = prefix + pair.id
        if isinstance(pair, Fault):
            yield structs.replace(_faulty(pair, ()), id=key, person=key)
        else:
            known = Inline(f"the first text of {pair.id}", pair.known)
            yield Item(key, key, (known,), Inline(f"the second text of {pair.id}", pair.unknown))


def pair_prefix(layout: Layout, path: str) -> str:
    """What keeps the ids in a pairs file apart from the workspace's others, if it has others."""
    if len(layout.pairs) == 1 and not (layout.problems or layout.faults):
        return ""
    return encodable(os.path.relpath(path, layout.root)) + "/"


def read_source(source: Source, exclusion: Exclusion | None) -> Document | Failure:
    try:
        if isinstance(source, str):
            return read_document(source, exclusion)
        return document_from_text(source.text, source.name, exclusion)
    except Exception as error:
        return failure_of(error, encodable(source if isinstance(source, str) else source.name))


def or_raise(outcome: Value | Failure) -> Value:
    if isinstance(outcome, Failure):
        raise outcome.error
    return outcome


def make_problem(
    known: Sequence[Document], unknown: Document, unknowns_of: Callable[[str], frozenset[str]]
) -> Problem:
    """Each known text once, in an order that neither names nor the caller's order decide."""
    if not known:
        raise AvdError("no_known", "There is no known document. Give at least one.")
    ordered = sorted(known, key=lambda document: (document.digest, document.text, document.name))
    distinct = {document.digest: document for document in ordered}
    return Problem(tuple(distinct.values()), unknown, unknowns_of(author_of(distinct)))


def load_problem(
    item: Item, read: Callable[[Source], Document], unknowns_of: Callable[[str], frozenset[str]]
) -> Problem:
    if item.fault:
        raise item.fault.error
    assert item.unknown is not None
    return make_problem([read(source) for source in item.known], read(item.unknown), unknowns_of)


def detect_language(problem: Problem) -> str:
    return problem_language(map(language_of, problem.known), language_of(problem.unknown))


def answer_items(
    items: Sequence[Item],
    load: Callable[[Item], Problem],
    setting_for: Callable[[str], Setting],
    language: str | None,
    prior: float | None,
) -> list[Answer]:
    """Answer the problems among `items`, in order. One's failure never touches another."""
    answers: dict[str, Answer] = {}
    groups: dict[str, dict[str, Problem]] = {}
    for item in items:
        if item.id is None:
            continue
        try:
            problem = load(item)
        except AvdError as error:
            answers[item.id] = Answer(id=item.id, person=item.person, error=failure_of(error))
            continue
        known = tuple([document.digest for document in problem.known])
        answers[item.id] = Answer(
            id=item.id, person=item.person, known=known, unknown=problem.unknown.digest
        )
        groups.setdefault(language or detect_language(problem), {})[item.id] = problem
    for code, problems in groups.items():
        outcomes = _outcomes(list(problems.values()), setting_for, code, prior)
        for key, outcome in zip(problems, outcomes, strict=True):
            if isinstance(outcome, Result):
                answers[key] = structs.replace(answers[key], result=outcome)
            else:
                answers[key] = structs.replace(answers[key], error=outcome)
    return list(answers.values())


def failure_of(error: Exception, subject: str = "this problem") -> Failure:
    if isinstance(error, AvdError):
        return Failure(error.code, error.message)
    # The exception's own text may quote a document.
    message = f"avd failed on {subject} ({type(error).__name__}). Please report this fault."
    return Failure("internal_error", message)


def _outcomes(
    problems: list[Problem],
    setting_for: Callable[[str], Setting],
    language: str,
    prior: float | None,
) -> Sequence[Result | Failure]:
    scorer = None
    try:
        scorer = setting_for(language).scorer()
        return scorer.verify(problems, prior)
    except Exception as error:
        if scorer is None or len(problems) == 1:
            return [failure_of(error)] * len(problems)
    return [_outcomes([problem], setting_for, language, prior)[0] for problem in problems]


def _faulty(fault: Fault, known: tuple[str, ...]) -> Item:
    return Item(fault.id, fault.person, known, fault.unknown, Failure(fault.code, fault.message))
