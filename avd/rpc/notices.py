"""What the daemon tells a client about a workspace that it has opened."""

from msgspec import Struct

from avd.results import Answer, Failure


class Layout(Struct, frozen=True, kw_only=True):
    """What the folder holds, sent first and whenever it changes. `waiting` names the people with
    no unknown yet, and `unplaced` the files that fit no layout. `error` says why no problem can
    be answered, such as that there is none.
    """

    workspace: str
    revision: int
    problems: int
    waiting: tuple[str, ...]
    unplaced: tuple[str, ...]
    error: Failure | None


class Queued(Struct, frozen=True, kw_only=True):
    """New and changed problems, as a map from id to person. Each will get a result, an error or
    a removal. The first one after `workspace/open` lists every problem, even if there is none.
    """

    workspace: str
    revision: int
    problems: dict[str, str]


class Answered(Answer, frozen=True, kw_only=True):
    """A problem's `result`, which replaces its earlier result or error."""

    workspace: str
    revision: int


class Failed(Answer, frozen=True, kw_only=True):
    """A problem's `error`, which replaces its earlier result or error."""

    workspace: str
    revision: int


class Removed(Struct, frozen=True, kw_only=True):
    """The problem is gone."""

    workspace: str
    revision: int
    id: str


class Working(Struct, frozen=True, kw_only=True):
    """How far the stage `reading` (files) or `scoring` (problems) has come, if `progress` was
    asked for.
    """

    workspace: str
    revision: int
    stage: str
    done: int
    total: int


class Settled(Struct, frozen=True, kw_only=True):
    """Everything up to this revision has been answered and published."""

    workspace: str
    revision: int


Notice = Layout | Queued | Answered | Failed | Removed | Working | Settled

NAMES: dict[type[Notice], str] = {
    Layout: "workspace/layout",
    Queued: "workspace/queued",
    Answered: "workspace/result",
    Failed: "workspace/error",
    Removed: "workspace/removed",
    Working: "workspace/progress",
    Settled: "workspace/settled",
}
