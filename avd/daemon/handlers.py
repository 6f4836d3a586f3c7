"""Which function answers which request."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from avd.daemon import housekeeping, inquiries, workspaces
from avd.daemon.envelope import Envelope, read_params
from avd.daemon.state import Session
from avd.errors import AvdError
from avd.rpc import requests

P = TypeVar("P")
R = TypeVar("R")

# A handler is given the request's id, for progress. A plain function runs at once on the event
# loop, so it must be instant, and it alone also serves as a notification.
Handler = Callable[[Session, int, P], R | Awaitable[R]]


def _entry(
    request: requests.Request[P, R], handler: Handler[P, R]
) -> tuple[str, Handler[Any, Any]]:
    return request.name, handler


HANDLERS = dict(
    [
        _entry(requests.INITIALIZE, housekeeping.initialize),
        _entry(requests.STATUS, housekeeping.status),
        _entry(requests.SHUTDOWN, housekeeping.shutdown),
        _entry(requests.CANCEL, housekeeping.cancel),
        _entry(requests.LIST_MODELS, housekeeping.list_models),
        _entry(requests.RELOAD_MODELS, housekeeping.reload_models),
        _entry(requests.VERIFY, inquiries.verify),
        _entry(requests.EXPLAIN, inquiries.explain),
        _entry(requests.LEADS, inquiries.leads),
        _entry(requests.EVALUATE, inquiries.evaluate),
        _entry(requests.REPORT, inquiries.write_report),
        _entry(requests.OPEN, workspaces.open_workspace),
        _entry(requests.DID_CHANGE, workspaces.did_change),
        _entry(requests.RESULTS, workspaces.results),
        _entry(requests.CLOSE, workspaces.close_workspace),
    ]
)


def dispatch(session: Session, envelope: Envelope) -> object:
    request = requests.BY_NAME.get(envelope.method or "")
    if request is None:
        raise AvdError(
            "unknown_method",
            f"There is no method {envelope.method!r}. Try one of: {', '.join(requests.BY_NAME)}.",
        )
    params = read_params(envelope.params, request.params)
    return HANDLERS[request.name](session, envelope.id or 0, params)
