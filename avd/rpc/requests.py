"""Every request: its name, the type of its parameters and the type of its answer."""

from types import NoneType
from typing import Any, Generic, TypeVar

from avd.results import Leads, Result
from avd.rpc import messages

P = TypeVar("P")
R = TypeVar("R")


class Request(Generic[P, R]):
    def __init__(self, name: str, params: type[P], answer: type[R], purpose: str) -> None:
        self.name = name
        self.params = params
        self.answer = answer
        self.purpose = purpose


PROGRESS = "$/progress"

INITIALIZE = Request(
    "initialize", messages.Initialize, messages.Identity, "Versions, capabilities and limits."
)
STATUS = Request("status", messages.Params, messages.Status, "What the daemon is doing.")
SHUTDOWN = Request(
    "shutdown", messages.Params, NoneType, "Finish the requests in flight, then exit."
)
CANCEL = Request(
    "$/cancelRequest",
    messages.Cancel,
    NoneType,
    "Make a request fail with `cancelled`, unless it has been answered.",
)
VERIFY = Request("verify", messages.Verify, Result, "The result of one problem.")
EXPLAIN = Request("explain", messages.Verify, Result, "The same result, with its `explanation`.")
LIST_MODELS = Request(
    "models/list", messages.ListModels, list[messages.ModelEntry], "The models that can be used."
)
RELOAD_MODELS = Request(
    "models/reload",
    messages.Params,
    list[str],
    "Reload the models in use, and name them. A broken one is an error; its old self serves on.",
)
OPEN = Request(
    "workspace/open",
    messages.Open,
    messages.Revision,
    "Answer every problem of a folder, by notifications. Opening it again starts afresh.",
)
DID_CHANGE = Request(
    "workspace/didChange", messages.DidChange, messages.Revision, "Say which paths changed."
)
RESULTS = Request(
    "workspace/results", messages.Named, messages.Held, "Every answer that the daemon holds."
)
CLOSE = Request("workspace/close", messages.Named, NoneType, "Stop its work and notifications.")
LEADS = Request(
    "workspace/leads",
    messages.FindLeads,
    Leads,
    "Who else writes like a problem's unknown, and which other unknowns share passages with it.",
)
EVALUATE = Request(
    "workspace/evaluate",
    messages.Survey,
    messages.Truth,
    "The folder's labels, with AUC and c@1: of the answers so far, if any client has it open.",
)
REPORT = Request(
    "workspace/report", messages.WriteReport, messages.Written, "Write an HTML report."
)

BY_NAME: dict[str, Request[Any, Any]] = {
    each.name: each for each in list(globals().values()) if isinstance(each, Request)
}
