"""The methods that both clients have. Each is written once, as the call that it makes."""

from collections.abc import Callable, Coroutine, Iterable, Mapping
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, overload

from msgspec.structs import asdict

from avd.arguments import AnyPath, TextOrFile, text_or_file, texts_or_files
from avd.client.exchange import Call, OnProgress
from avd.options import Options, anchored
from avd.paths import socket_path
from avd.results import Leads, Result
from avd.rpc import requests
from avd.rpc.framing import pack_path
from avd.rpc.messages import ModelEntry, Status, Truth, Written

if TYPE_CHECKING:
    from avd.client.asynchronous import AsyncClient
    from avd.client.blocking import Client

A = ParamSpec("A")
P = TypeVar("P", bound=Options)
R = TypeVar("R")

_DEFAULTS = Options()


class _Remote(Generic[A, R]):
    """A method that returns its answer on `Client`, and a coroutine on `AsyncClient`."""

    def __init__(self, build: Callable[A, Call[R]]) -> None:
        self._build = build

    @overload
    def __get__(self, client: "Client", owner: type) -> Callable[A, R]: ...
    @overload
    def __get__(
        self, client: "AsyncClient", owner: type
    ) -> Callable[A, Coroutine[Any, Any, R]]: ...
    def __get__(self, client: Any, owner: type) -> Callable[A, Any]:
        @wraps(self._build)
        def method(*arguments: A.args, **keywords: A.kwargs) -> Any:
            return client.perform(self._build(*arguments, **keywords))

        return method


def with_options(
    request: requests.Request[P, R],
    options: Options,
    on_progress: OnProgress | None,
    **fields: Any,
) -> Call[R]:
    """A call whose parameters are the options and `fields`."""
    if options.model or options.reference or options.exclude:
        options = anchored(options, Path())
    given: dict[str, Any] = {**asdict(options), **fields, "progress": on_progress is not None}
    return Call(request.name, request.params(**given), request.answer, on_progress)


class Calls:
    """A client connects at its first call, and again after the daemon has gone; with `start`, it
    starts one. A call fails once the daemon has been silent about it for `timeout` seconds.

    Relative paths start at the current directory. Every failure is an `AvdError`.
    """

    def __init__(
        self, socket: AnyPath | None = None, *, start: bool = True, timeout: float | None = 300
    ) -> None:
        self.socket = Path(socket).absolute() if socket else socket_path()
        self.timeout = timeout
        self._start = start

    @_Remote
    @staticmethod
    def verify(
        known: TextOrFile | Iterable[TextOrFile],
        unknown: TextOrFile,
        options: Options = _DEFAULTS,
        *,
        workspace: AnyPath | None = None,
        explain: bool = False,
        on_progress: OnProgress | None = None,
    ) -> Call[Result]:
        """Verify documents. A `str` is a text, and a `Path` is a file for the daemon to read."""
        documents, unknown = texts_or_files(known), text_or_file(unknown)
        return with_options(
            requests.EXPLAIN if explain else requests.VERIFY,
            options,
            on_progress,
            known=[text for text in documents if isinstance(text, str)],
            known_paths=[pack_path(path) for path in documents if not isinstance(path, str)],
            unknown=unknown if isinstance(unknown, str) else None,
            unknown_path=None if isinstance(unknown, str) else pack_path(unknown),
            workspace=None if workspace is None else pack_path(workspace),
        )

    @_Remote
    @staticmethod
    def verify_problem(
        problem: AnyPath,
        options: Options = _DEFAULTS,
        *,
        workspace: AnyPath | None = None,
        explain: bool = False,
        on_progress: OnProgress | None = None,
    ) -> Call[Result]:
        """Verify the problem in a folder."""
        return with_options(
            requests.EXPLAIN if explain else requests.VERIFY,
            options,
            on_progress,
            problem=pack_path(problem),
            workspace=None if workspace is None else pack_path(workspace),
        )

    @_Remote
    @staticmethod
    def explain(
        workspace: AnyPath,
        id: str,
        options: Options = _DEFAULTS,
        *,
        on_progress: OnProgress | None = None,
    ) -> Call[Result]:
        """The result and explanation of a workspace's problem, by any method."""
        folder = pack_path(workspace)
        return with_options(requests.EXPLAIN, options, on_progress, workspace=folder, id=id)

    @_Remote
    @staticmethod
    def leads(
        workspace: AnyPath,
        id: str,
        options: Options = _DEFAULTS,
        *,
        on_progress: OnProgress | None = None,
    ) -> Call[Leads]:
        """Who else writes like this problem's unknown, and which unknowns copy it."""
        folder = pack_path(workspace)
        return with_options(requests.LEADS, options, on_progress, workspace=folder, id=id)

    @_Remote
    @staticmethod
    def evaluate(
        workspace: AnyPath, options: Options = _DEFAULTS, *, on_progress: OnProgress | None = None
    ) -> Call[Truth]:
        """The workspace's labels with AUC and c@1, of the answers so far if it is followed."""
        return with_options(requests.EVALUATE, options, on_progress, workspace=pack_path(workspace))

    @_Remote
    @staticmethod
    def report(
        workspace: AnyPath,
        output: AnyPath,
        options: Options = _DEFAULTS,
        *,
        id: str | None = None,
        bundle: bool = False,
        store: AnyPath | None = None,
        on_progress: OnProgress | None = None,
    ) -> Call[Written]:
        """Write the HTML report on a workspace, or on its problem `id`, or else its `bundle`."""
        given = {"workspace": workspace, "output": output, "store": store}
        paths = {name: pack_path(path) for name, path in given.items() if path is not None}
        return with_options(requests.REPORT, options, on_progress, id=id, bundle=bundle, **paths)

    @_Remote
    @staticmethod
    def status() -> Call[Status]:
        return Call(requests.STATUS.name, None, Status)

    @_Remote
    @staticmethod
    def models() -> Call[list[ModelEntry]]:
        return Call(requests.LIST_MODELS.name, None, requests.LIST_MODELS.answer)

    @_Remote
    @staticmethod
    def call(method: str, params: Mapping[str, Any] | None = None) -> Call[Any]:
        """Any request, with plain values in and out."""
        return Call(method, params, object)
