"""The client for scripts."""

from typing import Self, TypeVar

from avd.client.calls import Calls
from avd.client.exchange import REPEATABLE, Call
from avd.client.link import Link, connect
from avd.errors import AvdError

R = TypeVar("R")


class Client(Calls):
    """One request at a time, from one thread at a time."""

    _link: Link | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def perform(self, call: Call[R]) -> R:
        try:
            return self._attempt(call)
        except AvdError as error:
            if error.code not in REPEATABLE:
                raise
        return self._attempt(call)

    def shutdown(self) -> None:
        """Stop the daemon, and wait until it has finished the requests in flight."""
        self._connected().shut_down()
        self.close()

    def close(self) -> None:
        """Hang up, which also ends this client's work in the daemon."""
        if self._link:
            self._link.socket.close()
            self._link = None

    def _connected(self) -> Link:
        if self._link is None:
            self._link, _ = connect(self.socket, self._start, self.timeout)
        return self._link

    def _attempt(self, call: Call[R]) -> R:
        link = self._connected()
        try:
            return link.perform(call, self.timeout)
        except BaseException as error:
            # Unless the daemon refused in good order, half a message may be on the wire.
            if not isinstance(error, AvdError) or error.code in (*REPEATABLE, "timeout"):
                self.close()
            raise
