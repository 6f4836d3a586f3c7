"""Requests that open a workspace on a connection, keep it up to date and close it."""

import asyncio
from pathlib import Path

from avd.daemon.publishing import Publisher
from avd.daemon.state import Session
from avd.engine.workspace import Workspace
from avd.errors import AvdError
from avd.options import Options
from avd.rpc.messages import MOST_PATHS, DidChange, Held, Named, Open, Revision


async def borrow(session: Session, folder: Path, options: Options, rescan: bool) -> Workspace:
    """Open a workspace, which the caller must close: while open, its folder is not rescanned."""

    def give_back(opening: asyncio.Future[Workspace]) -> None:
        if not opening.cancelled() and not opening.exception():
            opening.result().close()

    engine = session.daemon.engine
    opening = asyncio.ensure_future(session.run(lambda: engine.open(folder, options, rescan)))
    try:
        return await asyncio.shield(opening)
    except asyncio.CancelledError:
        opening.add_done_callback(give_back)
        raise


def open_workspace(session: Session, _: int, params: Open) -> asyncio.Task[Revision]:
    """The name is taken at once, so that a `didChange` sent right behind this finds it."""
    folder, options = session.folder(params.workspace), session.options(params)
    daemon, revision = session.daemon, params.revision
    if earlier := session.workspaces.pop(folder, None):
        earlier.close()
        revision = max(revision, earlier.revision + 1)
    if len(session.workspaces) >= daemon.limits.workspaces:
        raise daemon.limits.refusal("workspaces")
    publisher = session.workspaces[folder] = Publisher(
        folder, options, revision, session.connection, daemon.workers, params.progress
    )

    async def start() -> Revision:
        publisher.start(await borrow(session, folder, options, rescan=True))
        return Revision(publisher.name, revision)

    def withdraw(task: asyncio.Task[Revision]) -> None:
        if (task.cancelled() or task.exception()) and session.workspaces.get(folder) is publisher:
            del session.workspaces[folder]

    task = asyncio.create_task(start())
    task.add_done_callback(withdraw)
    return task


def did_change(session: Session, _: int, params: DidChange) -> Revision:
    publisher = _named(session, params)
    if params.paths is None or len(params.paths) > MOST_PATHS:
        publisher.did_change([publisher.folder])
    else:
        publisher.did_change([session.path(path) for path in params.paths])
    return Revision(publisher.name, publisher.revision)


def results(session: Session, _: int, params: Named) -> Held:
    publisher = _named(session, params)
    answers = tuple(publisher.answers[key] for key in sorted(publisher.answers))
    return Held(publisher.revision, publisher.is_settled, answers)


def close_workspace(session: Session, _: int, params: Named) -> None:
    session.workspaces.pop(_named(session, params).folder).close()


def _named(session: Session, params: Named) -> Publisher:
    folder = session.folder(params.workspace)
    if folder not in session.workspaces:
        raise AvdError(
            "not_open", f"{folder} is not open on this connection. Send `workspace/open` first."
        )
    return session.workspaces[folder]
