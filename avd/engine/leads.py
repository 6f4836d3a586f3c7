"""Who else in a workspace writes most like an unknown, and which unknowns copy it."""

import heapq
import time
from collections.abc import Generator
from contextlib import suppress

import numpy as np

from avd.documents.document import Document
from avd.engine.census import with_own
from avd.engine.index import STEP_SECONDS, Index, Record
from avd.engine.items import make_problem
from avd.engine.resources import Case
from avd.errors import AvdError
from avd.features.phrases import RUN, word_runs
from avd.methods.interface import Problem
from avd.results import Copy, Lead, Leads

_SHOWN = 5
_PEOPLE_A_STEP = 8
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
    runs, copies = word_runs(unknown.normalised), []
    ordered, deadline = np.sort(runs), 0.0
    for other in others if len(runs) else ():
        item = other.item
        if item.id is None or item.id == record.item.id or item.unknown is None:
            continue
        with suppress(AvdError):
            theirs = word_runs(index.read(item.unknown).normalised)
            common = theirs[ordered.take(ordered.searchsorted(theirs), mode="clip") == theirs]
            if len(common):
                starts = np.flatnonzero(np.isin(runs, common))
                copies.append(Copy(item.id, int(np.minimum(np.diff(starts), RUN).sum()) + RUN))
        if time.perf_counter() > deadline:
            yield
            deadline = time.perf_counter() + STEP_SECONDS
    return [copy for copy in copies if copy.words >= _COPIED_WORDS]
