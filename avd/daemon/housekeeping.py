"""Requests about the daemon itself and its models."""

import os
import time
from typing import get_args

from avd.daemon.state import Session
from avd.engine.engine import Engine
from avd.models import catalogue
from avd.options import MethodName, Options
from avd.paths import log_path
from avd.rpc import messages, requests
from avd.version import __version__


def initialize(session: Session, _: int, params: messages.Initialize) -> messages.Identity:
    if params.directory is not None:
        session.directory = session.path(params.directory)
    return messages.Identity(
        version=__version__,
        protocol=messages.PROTOCOL_VERSION,
        pid=os.getpid(),
        capabilities=tuple(requests.BY_NAME),
        methods=get_args(MethodName),
        limits=session.daemon.limits,
    )


def status(session: Session, _: int, params: messages.Params) -> messages.Status:
    daemon = session.daemon
    usage = daemon.engine.usage()
    connections = [each.connection for each in daemon.sessions]
    return messages.Status(
        version=__version__,
        pid=os.getpid(),
        socket=str(daemon.socket) if daemon.socket else None,
        log=str(log_path(daemon.socket)) if daemon.socket else None,
        uptime_seconds=time.monotonic() - daemon.started,
        idle_seconds=daemon.idle_seconds,
        clients=len(connections),
        requests=sum(len(each.requests) for each in connections),
        served=daemon.served_before + sum(each.served for each in connections),
        cache_bytes=usage.cache_bytes,
        cache_limit=usage.cache_limit,
        models=tuple(usage.models),
        workspaces=tuple(
            messages.WorkspaceStatus(
                each.name, each.options.method, each.revision, each.problems, each.backlog
            )
            for each in daemon.publishers
        ),
    )


def shutdown(session: Session, _: int, params: messages.Params) -> None:
    session.daemon.stop("asked by a client")


def cancel(session: Session, _: int, params: messages.Cancel) -> None:
    session.connection.cancel(params.id)


async def list_models(
    session: Session, _: int, params: messages.ListModels
) -> list[messages.ModelEntry]:
    choice = session.options(Options(model=params.model)).model
    return await session.run(lambda: _entries(session.daemon.engine, choice))


async def reload_models(session: Session, _: int, params: messages.Params) -> list[str]:
    engine = session.daemon.engine
    await session.run(engine.reload_models)
    return engine.usage().models


def _entries(engine: Engine, choice: str | None) -> list[messages.ModelEntry]:
    loaded = engine.usage().models
    return [
        messages.ModelEntry(
            model.name, model.language, model.methods, model.digest, model.label in loaded
        )
        for model in catalogue.list_models(choice)
    ]
