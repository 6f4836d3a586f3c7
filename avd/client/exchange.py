"""The core of both clients: one connection's requests and replies, with no input or output."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from msgspec import DecodeError, Raw, Struct
from msgspec.msgpack import Decoder, decode

from avd.errors import AvdError
from avd.rpc import framing, requests
from avd.rpc.limits import Limits
from avd.rpc.messages import Progress

R = TypeVar("R")

OnProgress = Callable[[Progress], None]

# A request that fails like this is sent once more, to a new daemon. All are safe to repeat.
REPEATABLE = ("connection_lost", "shutting_down")

_LIMITS = Limits()
# An explanation holds the texts of files that the request only named.
_REPLY_LIMITS = Limits(message_bytes=1 << 31)


class Call(NamedTuple, Generic[R]):
    method: str
    params: object
    answer: type[R]
    on_progress: OnProgress | None = None


class Response(Struct, array_like=True, tag=framing.RESPONSE):
    id: int | None
    error: tuple[int, str] | None
    result: Raw

    def value(self, answer: type[R]) -> R:
        if self.error:
            raise framing.refused(self.error)
        return _decoded(self.result, answer)


class Notification(Struct, array_like=True, tag=framing.NOTIFICATION):
    method: str
    params: tuple[Raw]

    def value(self, kind: type[R]) -> R:
        return _decoded(self.params[0], kind)


_REPLIES: Decoder[Response | Notification] = Decoder(Response | Notification)


class Exchange:
    def __init__(self) -> None:
        self._frames = framing.Frames(_REPLY_LIMITS)
        self._last_id = 0

    def request(self, call: Call[R]) -> tuple[int, bytes]:
        """A new request's id and bytes."""
        self._last_id = (self._last_id + 1) % 2**32
        data = framing.request(self._last_id, call.method, call.params)
        if len(data) > _LIMITS.message_bytes:
            raise _LIMITS.refusal("message_bytes")
        return self._last_id, data

    def receive(self, data: bytes) -> list[Response | Progress | Notification]:
        """The replies that `data` completes. No data means that the daemon has hung up."""
        if not data:
            raise connection_lost()
        replies: list[Response | Progress | Notification] = []
        for frame in self._frames.feed(data):
            try:
                reply = _REPLIES.decode(frame)
            except DecodeError as error:
                raise _not_understood(error) from error
            if isinstance(reply, Response) and reply.id is None and reply.error:
                raise framing.refused(reply.error)
            if isinstance(reply, Notification) and reply.method == requests.PROGRESS:
                replies.append(reply.value(Progress))
            else:
                replies.append(reply)
        return replies


def connection_lost() -> AvdError:
    return AvdError("connection_lost", "The connection to the daemon was lost.")


def timed_out(method: str, seconds: float | None) -> AvdError:
    return AvdError(
        "timeout", f"The daemon did not answer `{method}` in {seconds:g} s. See `avd status`."
    )


def _decoded(raw: Raw, kind: type[R]) -> R:
    try:
        return decode(raw, type=kind)
    except DecodeError as error:
        raise _not_understood(error) from error


def _not_understood(error: DecodeError) -> AvdError:
    return AvdError(
        "incompatible_daemon", f"The daemon's answer makes no sense ({error}). Run `avd stop`."
    )
