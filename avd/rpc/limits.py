"""What one client may ask of the daemon."""

from msgspec import Struct

from avd.errors import AvdError


class Limits(Struct, frozen=True, kw_only=True):
    """The daemon's limits. `MEANINGS` says what each one counts."""

    message_bytes: int = 64 << 20
    # The depth at which msgpack stops reading. No valid request nests deeper than 4.
    nesting: int = 1024
    documents: int = 1000
    requests: int = 4096
    workspaces: int = 16
    connections: int = 256
    unread_bytes: int = 32 << 20
    stall_seconds: float = 30
    cache_bytes: int = 32 << 20

    def refusal(self, name: str) -> AvdError:
        limit = getattr(self, name)
        return AvdError("limit_exceeded", f"The limit `{name}` is {limit:,} {MEANINGS[name]}.")


MEANINGS = {
    "message_bytes": "bytes in one message; send large documents by path",
    "nesting": "levels of arrays and maps in one message",
    "documents": "documents in one request",
    "requests": "requests in flight on one connection",
    "workspaces": "workspaces open on one connection",
    "connections": "clients at once",
    "unread_bytes": "bytes of answers that a client has not read",
    "stall_seconds": "seconds of silence in the middle of a message",
    "cache_bytes": "bytes of cached documents; the least recently used are dropped",
}
