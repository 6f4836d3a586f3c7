"""One client's byte stream and its requests in flight. Whatever it does, it harms only itself."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial

from avd.daemon.envelope import Envelope, open_envelope
from avd.daemon.logs import as_refusal, log
from avd.errors import AvdError
from avd.rpc import framing
from avd.rpc.limits import Limits

# Returns the answer, or an awaitable for one that takes time.
Dispatch = Callable[[Envelope], object]

_MESSAGES_A_TURN = 32
_LINGER_SECONDS = 2.0
_SHAPES = "A message is [0, id, method, params] or [2, method, params], with a whole number as id."


class Connection:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, limits: Limits
    ) -> None:
        self.requests: dict[int, asyncio.Future[object]] = {}
        self.served = 0
        self._reader = reader
        self._writer = writer
        self._limits = limits
        self._frames = framing.Frames(limits)
        self._sizes: dict[int, int] = {}
        self._held_bytes = 0
        self._answered = asyncio.Event()
        self._finishing = False
        self._refusing = False
        self._ended = False

    async def serve(self, dispatch: Dispatch) -> None:
        """Answer requests until the client leaves, or its stream is beyond repair."""
        try:
            await self._read(dispatch)
            # A script may close its sending half, and then wait for its answers.
            while self.requests and self._is_listening():
                await self._next_answer()
        except AvdError as error:
            envelope = open_envelope(self._frames.pending)
            await self.turn_away(error, envelope.id if envelope else None)
        except OSError:
            pass
        finally:
            self._drop_requests()

    async def turn_away(self, error: AvdError, identifier: int | None = None) -> None:
        """Say why the connection ends, to a client that may still be in the middle of writing."""
        log.warning("A client was turned away: %s", error.message)
        self._drop_requests()
        self._frames.pending = bytearray()
        self.send(framing.refusal(identifier, error))
        self._ended = True
        with suppress(OSError):
            self._writer.write_eof()
            async with asyncio.timeout(_LINGER_SECONDS):
                while await self._reader.read(framing.READ_BYTES):
                    pass

    def send(self, data: bytes) -> None:
        transport = self._writer.transport
        if self._ended or transport.is_closing():
            return
        if transport.get_write_buffer_size() > self._limits.unread_bytes:
            self.drop(self._limits.refusal("unread_bytes"))
        else:
            transport.write(data)

    def drop(self, reason: AvdError) -> None:
        log.warning("A client was dropped: %s", reason.message)
        self._drop_requests()
        self._writer.transport.abort()

    async def drained(self) -> None:
        """Wait until the client has read most of what it was sent."""
        with suppress(OSError):
            await self._writer.drain()

    def cancel(self, identifier: int) -> None:
        if identifier in self.requests:
            self._forget(identifier).cancel()
            self._refuse(identifier, AvdError("cancelled", "The request was cancelled."))

    async def finish(self) -> None:
        """Answer the requests in flight, one that is half received too, and refuse new ones."""
        self._finishing = True
        self._refusing = not self._frames.pending
        while (self.requests or not self._refusing) and self._is_listening():
            await self._next_answer()

    async def close(self) -> None:
        """Hang up, once the client has read its answers or has had time to."""
        self._drop_requests()
        self._writer.close()
        try:
            async with asyncio.timeout(self._limits.stall_seconds):
                await asyncio.shield(self._writer.wait_closed())
        except OSError:
            self._writer.transport.abort()

    async def _read(self, dispatch: Dispatch) -> None:
        while data := await self._receive():
            for count, frame in enumerate(self._frames.feed(data), 1):
                self._accept(frame, dispatch)
                self._refusing = self._finishing
                if count % _MESSAGES_A_TURN == 0:
                    await asyncio.sleep(0)
            # Past this, further requests wait in the client's memory instead of ours.
            while self._held_bytes > self._limits.message_bytes and self._is_listening():
                await self._next_answer()

    async def _receive(self) -> bytes:
        if self._writer.is_closing():
            return b""
        try:
            async with asyncio.timeout(
                self._limits.stall_seconds if self._frames.pending else None
            ):
                return await self._reader.read(framing.READ_BYTES)
        except TimeoutError:
            raise self._limits.refusal("stall_seconds") from None

    def _accept(self, frame: bytes, dispatch: Dispatch) -> None:
        envelope = open_envelope(frame)
        if envelope is None:
            self._frames.pending = bytearray()
            raise AvdError("invalid_request", _SHAPES)
        identifier = envelope.id
        try:
            if envelope.method is None:
                raise AvdError("invalid_request", _SHAPES)
            if identifier is not None:
                self._admit(identifier)
            answer = dispatch(envelope)
            if isinstance(answer, Awaitable):
                self._start(envelope, answer, len(frame))
            elif identifier is not None:
                self._answer(identifier, answer)
        except Exception as error:
            self._refuse(identifier, as_refusal(error, envelope.method or "a request"))

    def _admit(self, identifier: int) -> None:
        if self._refusing:
            raise AvdError("shutting_down", "The daemon is shutting down. Connect again.")
        if identifier in self.requests:
            raise AvdError("invalid_request", f"A request with the id {identifier} is in flight.")
        if len(self.requests) >= self._limits.requests:
            raise self._limits.refusal("requests")

    def _start(self, envelope: Envelope, work: Awaitable[object], size: int) -> None:
        if envelope.id is None:
            # Nobody would hear its answer.
            if isinstance(work, Coroutine):
                work.close()
            return
        task = self.requests[envelope.id] = asyncio.ensure_future(work)
        task.add_done_callback(partial(self._conclude, envelope.id, str(envelope.method)))
        self._sizes[envelope.id] = size
        self._held_bytes += size

    def _conclude(self, identifier: int, method: str, task: asyncio.Future[object]) -> None:
        if task.cancelled():
            return
        if self.requests.get(identifier) is not task:
            task.exception()  # Or asyncio would log it, with whatever text it quotes.
            return
        self._forget(identifier)
        try:
            self._answer(identifier, task.result())
        except Exception as error:
            self._refuse(identifier, as_refusal(error, method))

    def _answer(self, identifier: int, answer: object) -> None:
        self.send(framing.response(identifier, answer))
        self.served += 1

    def _refuse(self, identifier: int | None, error: AvdError) -> None:
        if identifier is not None:
            self.send(framing.refusal(identifier, error))
            self.served += 1

    def _forget(self, identifier: int) -> asyncio.Future[object]:
        self._held_bytes -= self._sizes.pop(identifier)
        self._answered.set()
        return self.requests.pop(identifier)

    def _drop_requests(self) -> None:
        for identifier in list(self.requests):
            self._forget(identifier).cancel()

    async def _next_answer(self) -> None:
        """Wait for an answer, but not so long as to miss that the client has left."""
        self._answered.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(0.1):
                await self._answered.wait()

    def _is_listening(self) -> bool:
        if self._ended or self._writer.is_closing():
            return False
        try:
            # Writing nothing fails only once the other end has closed both halves.
            os.write(self._writer.get_extra_info("socket").fileno(), b"")
        except BlockingIOError:
            pass
        except OSError:
            return False
        return True
