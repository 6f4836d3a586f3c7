"""Bytes to messages and back. Nothing here touches a socket."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgpack
import msgspec

from avd.errors import AvdError
from avd.rpc.limits import Limits

REQUEST, RESPONSE, NOTIFICATION = 0, 1, 2
READ_BYTES = 1 << 16

_ENCODER = msgspec.msgpack.Encoder()


class Frames:
    """Cuts a byte stream into whole messages, without building their values.

    `pending` holds the start of the next message. After an error the stream is beyond repair,
    since no length prefix says where another message begins.
    """

    def __init__(self, limits: Limits) -> None:
        self.pending = bytearray()
        self._limits = limits
        self._restart()

    def feed(self, data: bytes) -> Iterator[bytes]:
        self.pending += data
        self._scanner.feed(data)
        while self.pending:
            try:
                self._scanner.skip()
            except msgpack.OutOfData:
                self._check_size(len(self.pending))
                return
            except msgpack.StackError:
                raise self._limits.refusal("nesting") from None
            except ValueError:
                raise AvdError("parse_error", "These bytes are not MessagePack.") from None
            size = self._scanner.tell() - self._consumed
            self._check_size(size)
            frame = bytes(self.pending[:size])
            del self.pending[:size]
            self._consumed += size
            yield frame
        if self._consumed > 16 * READ_BYTES:
            self._restart()

    def _restart(self) -> None:
        # A scanner's buffer never shrinks, so one large message would be paid for ever after.
        self._scanner = msgpack.Unpacker(read_size=READ_BYTES, max_buffer_size=0)
        self._consumed = 0

    def _check_size(self, size: int) -> None:
        if size > self._limits.message_bytes:
            raise self._limits.refusal("message_bytes")


def request(identifier: int, method: str, params: object) -> bytes:
    return _pack((REQUEST, identifier, method, () if params is None else (params,)))


def response(identifier: int, result: object) -> bytes:
    return _pack((RESPONSE, identifier, None, result))


def refusal(identifier: int | None, error: AvdError) -> bytes:
    # The one shape of error that both pynvim and Neovim show as a sentence.
    return _pack((RESPONSE, identifier, (1, f"{error.code}: {error.message}"), None))


def notification(method: str, params: object) -> bytes:
    return _pack((NOTIFICATION, method, (params,)))


def refused(error: tuple[int, str]) -> AvdError:
    """The error that `refusal` packed."""
    code, _, message = error[1].partition(": ")
    return AvdError(code, message)


def pack_path(path: str | os.PathLike[str]) -> str:
    """An absolute path, as a `file://` URI if its bytes are not UTF-8."""
    absolute = os.fspath(path if os.path.isabs(path) else Path(path).absolute())
    try:
        absolute.encode()
    except UnicodeEncodeError:
        from urllib.parse import quote

        return f"file://{quote(os.fsencode(absolute))}"
    return absolute


def unpack_path(text: str) -> str:
    if not text.startswith("file:///"):
        return text
    from urllib.parse import unquote_to_bytes

    return os.fsdecode(unquote_to_bytes(text.removeprefix("file://")))


def _pack(message: tuple[Any, ...]) -> bytes:
    try:
        return _ENCODER.encode(message)
    except UnicodeEncodeError:
        # Lone surrogates, as in the name of a file that is not UTF-8.
        packed: bytes = msgpack.packb(msgspec.to_builtins(message), unicode_errors="replace")
        return packed
