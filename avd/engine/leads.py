"""Who else in a workspace writes most like an unknown, and which unknowns copy it."""

import heapq
from collections.abc import Generator, Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from avd.documents.document import Document
from avd.engine.census import with_own
from avd.engine.index import Index, Record
from avd.engine.items import make_problem
from avd.engine.resources import Case
from avd.errors import AvdError
from avd.features.characters import IDEOGRAPH
from avd.features.tokens import tokenise
from avd.methods.interface import Problem
from avd.results import Copy, Lead, Leads

_SHOWN = 5
_PEOPLE_A_STEP = 8
_RUN_WORDS = 8
# Fewer words in common may be a set phrase or a title.
_COPIED_WORDS = 20


def search_leads(index: Index, record: Record, case: Case) -> Generator[None, None, Leads]:
    """Visit each other person and each other unknown once."""
    with index.lock:
        others = sorted(index.all_records(), key=lambda r: (r.item.person, r.item.id or ""))
    similar = yield from _similar(index, others, record, case)
    copies = yield from _copies(index, others, record, case.problem.unknown)
    return Leads(
        tuple(heapq.nlargest(_SHOWN, similar, key=lambda lead: lead.probability)),
        tuple(heapq.nlargest(_SHOWN, copies, key=lambda copy: copy.words)),
    )


def _similar(
    index: Index, others: list[Record], record: Record, case: Case
) -> Generator[None, None, list[Lead]]:
    people: dict[str, Record] = {}
    for other in others:
        if other.filing.author != record.filing.author and any(
            candidate.author and candidate.summary.language == case.setting.language
            for candidate in other.filing.candidates
        ):
            people.setdefault(other.filing.author, other)
    scorer, ours, leads = case.setting.scorer(), case.problem, []
    own = ours.own | {known.digest for known in ours.known}
    queue = list(people.values())
    for start in range(0, len(queue), _PEOPLE_A_STEP):
        problems: dict[str, Problem] = {}
        for other in queue[start : start + _PEOPLE_A_STEP]:
            with suppress(AvdError):
                known = [index.read(source) for source in other.item.known]
                problem = make_problem(known, ours.unknown, index.unknowns)
                problems[other.item.person] = with_own(problem, own)
        results = scorer.verify(list(problems.values()))
        leads += [
            Lead(person, result.probability, result.log10_lr)
            for person, result in zip(problems, results, strict=True)
            if result.probability != 0.5
        ]
        yield
    return leads


def _copies(
    index: Index, others: list[Record], record: Record, unknown: Document
) -> Generator[None, None, list[Copy]]:
    runs, copies = _runs(unknown), []
    order = runs.argsort()
    ordered = runs[order]
    for key, document in _other_unknowns(index, others, record):
        theirs = _runs(document)
        places = ordered.searchsorted(theirs).clip(max=len(ordered) - 1)
        if len(runs) and (common := theirs[ordered[places] == theirs]).size:
            starts = np.flatnonzero(np.isin(runs, common))
            words = int(np.minimum(np.diff(starts), _RUN_WORDS).sum()) + _RUN_WORDS
            if words >= _COPIED_WORDS:
                copies.append(Copy(key, words))
        yield
    return copies


def _other_unknowns(
    index: Index, others: list[Record], record: Record
) -> Iterator[tuple[str, Document]]:
    for other in others:
        item = other.item
        if item.id not in (None, record.item.id) and item.id and item.unknown:
            with suppress(AvdError):
                yield item.id, index.read(item.unknown)


def _runs(document: Document) -> NDArray[np.uint64]:
    """A hash of each run of words, whatever their case and punctuation."""
    tokens = tokenise(document.normalised)
    words = tokens.hashes[tokens.kinds[tokens.starts] >= IDEOGRAPH]
    runs = np.zeros(max(0, len(words) - _RUN_WORDS + 1), np.uint64)
    for offset in range(_RUN_WORDS):
        runs = runs * np.uint64(0xD6E8FEB86659FD93) + words[offset : offset + len(runs)]
    return runs
