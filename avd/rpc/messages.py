"""The parameters and answers of requests. docs/protocol.md is generated from these types."""

from typing import Annotated

from msgspec import Meta, Struct

from avd.options import Options
from avd.results import Answer
from avd.rpc.limits import Limits

PROTOCOL_VERSION = 1
# Past this many changed paths, looking at the whole folder costs no more than looking at each.
MOST_PATHS = 5000


class Params(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """No parameters."""


class Initialize(Params, frozen=True):
    """`directory` is where this connection's relative paths start."""

    directory: str | None = None


class Identity(Struct, frozen=True):
    """`version` is avd's. `capabilities` lists the requests, `methods` the ways to verify."""

    version: str
    protocol: int
    # A client must be able to read this map from a daemon of any age, if only to replace it.
    pid: int = 0
    capabilities: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    limits: Limits = Limits()


class Verify(Options, frozen=True, kw_only=True):
    """The problem, in one of three ways: known documents and an unknown, each as text or by path;
    `problem`, the path of its folder; or its `id` in `workspace`. With `workspace`, that folder's
    other documents join the reference, and `progress` asks how far their reading has come.
    """

    known: tuple[str, ...] = ()
    known_paths: tuple[str, ...] = ()
    unknown: str | None = None
    unknown_path: str | None = None
    problem: str | None = None
    id: str | None = None
    workspace: str | None = None
    progress: bool = False


class Cancel(Params, frozen=True):
    """`id` is that of a request on this connection."""

    id: int


class Progress(Struct, frozen=True):
    """The request `id` has done so much of one stage of its work. `total` is 0 if unknown."""

    id: int
    stage: str
    done: int
    total: int


class WorkspaceStatus(Struct, frozen=True):
    """An open workspace. `backlog` counts the problems still to be scored."""

    workspace: str
    method: str
    revision: int
    problems: int
    backlog: int


class Status(Struct, frozen=True, kw_only=True):
    """`requests` are in flight now, `served` were answered, and `models` are loaded. The daemon
    exits `idle_seconds` after its last client has left, or never if that is nil.
    """

    version: str
    pid: int
    socket: str | None
    log: str | None
    uptime_seconds: float
    idle_seconds: float | None
    clients: int
    requests: int
    served: int
    cache_bytes: int
    cache_limit: int
    models: tuple[str, ...]
    workspaces: tuple[WorkspaceStatus, ...]


class ListModels(Params, frozen=True):
    """`model` is a folder from `avd train`, to list instead of the shipped models."""

    model: str | None = None


class ModelEntry(Struct, frozen=True):
    """A model that `model` may name. `loaded` says whether it is in memory."""

    name: str
    language: str
    methods: tuple[str, ...]
    digest: str
    loaded: bool


class Survey(Options, frozen=True, kw_only=True):
    """A workspace, and how to verify its problems. `progress` asks for progress notifications."""

    workspace: str
    progress: bool = False


class Open(Survey, frozen=True, kw_only=True):
    """`revision` is the first revision's number, for a client that reconnects and counts on."""

    revision: Annotated[int, Meta(ge=0, le=2**48)] = 1


class Named(Params, frozen=True):
    """A workspace that is open on this connection."""

    workspace: str


class DidChange(Named, frozen=True):
    """`paths` are files or folders that were created, changed or deleted; give both names of a
    renamed one. Without `paths`, the whole workspace is looked at again.
    """

    paths: tuple[str, ...] | None = None


class Revision(Struct, frozen=True):
    """The workspace's name in notifications, and the revision that will reflect this request."""

    workspace: str
    revision: int


class Held(Struct, frozen=True):
    """The latest answer to each problem, by id. Unless `settled`, some are about to change."""

    revision: int
    settled: bool
    answers: tuple[Answer, ...]


class FindLeads(Survey, frozen=True, kw_only=True):
    """The problem `id` of a workspace."""

    id: str


class Truth(Struct, frozen=True):
    """The labels of truth.txt by problem id, true for one author, and PAN's metrics over the
    `answered` problems that have a label. A metric is nil while it has too few of them.
    """

    labels: dict[str, bool]
    answered: int
    auc: float | None
    c_at_1: float | None


class WriteReport(Survey, frozen=True, kw_only=True):
    """`output` is the file to write. The report covers the problem `id`, or else the workspace.
    `bundle` writes a zip for `avd reproduce` instead. `store` is a file of review decisions to
    show instead of the usual one.
    """

    output: str
    id: str | None = None
    bundle: bool = False
    store: str | None = None


class Written(Struct, frozen=True):
    """The file that was written."""

    path: str
