"""One asynchronous connection, with any number of requests in flight."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from avd.client.exchange import Call, Exchange, Notification, Response, connection_lost, timed_out
from avd.client.link import connect
from avd.errors import AvdError
from avd.rpc.framing import READ_BYTES, notification
from avd.rpc.messages import Cancel, Identity, Progress
from avd.rpc.requests import CANCEL

R = TypeVar("R")


class Channel:
    """`on_notification` gets each notification, and at last the error that ended the channel."""

    def __init__(
        self,
        streams: tuple[asyncio.StreamReader, asyncio.StreamWriter],
        exchange: Exchange,
        identity: Identity,
        on_notification: Callable[[Notification | AvdError], None],
    ) -> None:
        self.identity = identity
        self.failure: AvdError | None = None
        reader, self._writer = streams
        self._exchange = exchange
        self._on_notification = on_notification
        self._room = asyncio.Semaphore(identity.limits.requests)
        self._waiting: dict[int, asyncio.Queue[Response | Progress | AvdError]] = {}
        self._reading = asyncio.create_task(self._read(reader))

    @classmethod
    async def open(
        cls,
        path: Path,
        start: bool,
        timeout: float | None,
        on_notification: Callable[[Notification | AvdError], None] = lambda _: None,
    ) -> "Channel":
        link, identity = await in_thread(lambda: connect(path, start, timeout))
        streams = await asyncio.open_unix_connection(sock=link.socket)
        return cls(streams, link.exchange, identity, on_notification)

    async def perform(self, call: Call[R], timeout: float | None) -> R:
        """Cancelling this, or its timing out, cancels the request in the daemon too."""
        async with self._room:
            if self.failure:
                raise self.failure
            identifier, data = self._exchange.request(call)
            replies = self._waiting[identifier] = asyncio.Queue()
            self._writer.write(data)
            try:
                while True:
                    async with asyncio.timeout(timeout):
                        reply = await replies.get()
                    if isinstance(reply, AvdError):
                        raise reply
                    if isinstance(reply, Response):
                        return reply.value(call.answer)
                    if call.on_progress:
                        call.on_progress(reply)
            except TimeoutError:
                raise timed_out(call.method, timeout) from None
            finally:
                if self._waiting.pop(identifier, None):
                    self.notify(CANCEL.name, Cancel(identifier))

    def notify(self, method: str, params: object) -> None:
        if not self._writer.is_closing():
            self._writer.write(notification(method, params))

    def close(self) -> None:
        self._reading.cancel()
        self._fail(AvdError("closed", "The client was closed."))

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            while True:
                for reply in self._exchange.receive(await reader.read(READ_BYTES)):
                    if isinstance(reply, Notification):
                        self._on_notification(reply)
                    elif reply.id in self._waiting:
                        self._waiting[reply.id].put_nowait(reply)
                        if isinstance(reply, Response):
                            del self._waiting[reply.id]
        except OSError:
            self._fail(connection_lost())
        except AvdError as error:
            self._fail(error)

    def _fail(self, error: AvdError) -> None:
        if self.failure is None:
            self.failure = error
            self._writer.transport.abort()
            for replies in self._waiting.values():
                replies.put_nowait(error)
            self._on_notification(error)


async def in_thread(function: Callable[[], R]) -> R:
    """Like `asyncio.to_thread`, but the program may exit while `function` is still waiting."""
    future: Future[R] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
