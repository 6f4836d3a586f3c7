"""Requests that need no open workspace. They borrow the reading of one that is."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Generator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from avd.daemon.pacing import Chunks, Report, within_a_step
from avd.daemon.state import Session
from avd.daemon.workspaces import borrow
from avd.engine.workspace import Workspace
from avd.errors import AvdError
from avd.evaluation import metrics
from avd.folders.labels import workspace_truth
from avd.options import Options
from avd.results import Answer, Leads, Result
from avd.rpc.framing import pack_path
from avd.rpc.messages import FindLeads, Survey, Truth, Verify, WriteReport, Written

_FORMS = (
    "Give the problem in one way: `known` or `known_paths` with `unknown` or `unknown_path`; "
    "`problem`; or `id` with `workspace`."
)


async def verify(session: Session, request: int, params: Verify, explain: bool = False) -> Result:
    options = session.options(params)
    folder = None if params.workspace is None else session.folder(params.workspace)
    job = _job(session, params, options, folder, explain)
    if folder is None:
        assert job is not None
        return await session.run(job)
    report = session.reporter(request, params.progress)
    async with _read(session, folder, options, report, params.id) as workspace:
        return await session.run(job or (lambda: workspace.case(str(params.id)).result(explain)))


explain = partial(verify, explain=True)


async def leads(session: Session, request: int, params: FindLeads) -> Leads:
    report = session.reporter(request, params.progress)
    folder, options = session.folder(params.workspace), session.options(params)
    async with _read(session, folder, options, report, params.id) as workspace:
        search, steps = workspace.search_leads(params.id), 0
        while (found := await session.daemon.workers.behind(lambda: _advance(search))) is None:
            steps += 1
            report("searching", steps, 0)
        return found


async def evaluate(session: Session, request: int, params: Survey) -> Truth:
    report = session.reporter(request, params.progress)
    folder, options = session.folder(params.workspace), session.options(params)
    async with _read(session, folder, options, report) as workspace:
        labels = await session.run(lambda: workspace_truth(workspace.layout))
        if not labels:
            raise AvdError(
                "no_truth",
                f'{folder} has no truth.txt. Write one with a line such as "ID Y" or "ID N" '
                "for each problem.",
            )
        for publisher in session.daemon.publishers:
            if (publisher.folder, publisher.options) == (folder, options):
                answers = list(publisher.answers.values())
                break
        else:
            answers = await _score(session, workspace, sorted(labels), report)
    return await session.run(lambda: _measure(labels, answers))


async def write_report(session: Session, request: int, params: WriteReport) -> Written:
    report = session.reporter(request, params.progress)
    folder, options = session.folder(params.workspace), session.options(params)
    output = session.path(params.output)
    store = None if params.store is None else session.path(params.store)
    loop = asyncio.get_running_loop()

    def write(pause: Callable[[], None]) -> None:
        # Most daemons never write a report, and would only start later for importing it.
        from avd.report import writing

        def advance(done: int, total: int) -> None:
            pause()
            loop.call_soon_threadsafe(report, "reporting", done, total)

        engine = session.daemon.engine
        writing.write_report(
            engine, folder, output, options, params.id, advance, bundle=params.bundle, store=store
        )

    await session.daemon.workers.aside(write)
    return Written(pack_path(output))


def _job(
    session: Session, params: Verify, options: Options, folder: Path | None, explain: bool
) -> Callable[[], Result] | None:
    """What answers a request. None for a problem given by id, which its workspace answers."""
    engine, limits = session.daemon.engine, session.daemon.limits
    ways = (params.unknown, params.unknown_path, params.problem, params.id)
    whole = params.problem is not None or params.id is not None
    if (
        sum(way is not None for way in ways) != 1
        or (whole and (params.known or params.known_paths))
        or (params.id is not None and folder is None)
    ):
        raise AvdError("invalid_params", _FORMS)
    if params.id is not None:
        return None
    if params.problem is not None:
        return partial(
            engine.verify_problem, session.path(params.problem), options, folder, explain
        )
    if len(params.known) + len(params.known_paths) + 1 > limits.documents:
        raise limits.refusal("documents")
    known: list[str | Path] = [*params.known, *map(session.path, params.known_paths)]
    unknown = session.path(str(params.unknown_path)) if params.unknown is None else params.unknown
    return partial(engine.verify, known, unknown, options, folder, explain)


@asynccontextmanager
async def _read(
    session: Session, folder: Path, options: Options, report: Report, problem: str | None = None
) -> AsyncIterator[Workspace]:
    """A workspace that is up to date. A long reading can be cancelled, and yields to requests."""
    with await borrow(session, folder, options, rescan=False) as workspace:
        # Whoever has the folder open may be suspended, and an answer must be on today's texts.
        if problem:
            workspace.invalidate([problem])
        more = await session.run(lambda: all(workspace.step() for _ in within_a_step()))
        while more:
            more = await session.daemon.workers.behind(workspace.step)
            report("reading", *workspace.progress)
        yield workspace


def _advance(search: Generator[None, None, Leads]) -> Leads | None:
    try:
        for _ in within_a_step():
            next(search)
    except StopIteration as stop:
        found: Leads = stop.value
        return found
    return None


async def _score(
    session: Session, workspace: Workspace, ids: list[str], report: Report
) -> list[Answer]:
    chunks, done = Chunks(workspace), 0
    answers: list[Answer] = []
    while chunk := ids[done : done + chunks.size]:
        answers += await session.daemon.workers.behind(partial(chunks.score, chunk))
        done += len(chunk)
        report("scoring", done, len(ids))
    return answers


def _measure(labels: dict[str, bool], answers: list[Answer]) -> Truth:
    labelled = [answer for answer in answers if answer.id in labels]
    truth = [labels[answer.id] for answer in labelled]
    # As in a batch, a problem with an error counts as unanswered.
    scores = [answer.result.score if answer.result else 0.5 for answer in labelled]
    auc, c_at_1 = (
        None if math.isnan(value) else value
        for value in (metrics.auc(truth, scores), metrics.c_at_1(truth, scores))
    )
    return Truth(labels, len(labelled), auc, c_at_1)
