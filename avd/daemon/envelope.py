"""What a client's message says, read with no trust in its shape."""

from types import GenericAlias
from typing import Any, NamedTuple, TypeVar

import msgpack
from msgspec import DecodeError
from msgspec.msgpack import Decoder

from avd.errors import AvdError
from avd.rpc.framing import NOTIFICATION, REQUEST, RESPONSE
from avd.rpc.requests import BY_NAME

P = TypeVar("P")

_HEAD_BYTES = 256
_NOTHING = b"\x90"
# Neovim cannot tell an empty map from an empty array.
_NO_PARAMS = (_NOTHING, b"\x91" + _NOTHING)
_ONE_MAP = 0x91
_DECODERS: dict[type, Decoder[Any]] = {
    request.params: Decoder(GenericAlias(tuple, request.params)) for request in BY_NAME.values()
}


class Envelope(NamedTuple):
    """`id` is None for a notification. `method` is None where none could be read."""

    id: int | None
    method: str | None
    params: memoryview


def open_envelope(frame: bytes | bytearray) -> Envelope | None:
    """Read the head of a message, which may be cut short. None if it is not MessagePack-RPC."""
    head = msgpack.Unpacker(max_buffer_size=_HEAD_BYTES)
    head.feed(frame[:_HEAD_BYTES])
    fields: list[Any] = []
    size = 0
    try:
        size = head.read_array_header()
        while len(fields) < min(size - 1, 3):
            fields.append(head.unpack())
    except (ValueError, TypeError, msgpack.OutOfData):
        pass
    if not fields or type(fields[0]) is not int:
        return None
    identifier, expected = None, 3
    if fields[0] == REQUEST and len(fields) > 1 and type(fields[1]) is int:
        identifier, expected = fields[1], 4
    elif fields[0] not in (RESPONSE, NOTIFICATION):
        return None
    method = fields[-1] if fields[0] != RESPONSE and size == expected == len(fields) + 1 else None
    # pynvim may send a method's name as bytes.
    if isinstance(method, bytes):
        method = method.decode(errors="replace")
    if not isinstance(method, str):
        return Envelope(identifier, None, memoryview(_NOTHING))
    return Envelope(identifier, method, memoryview(frame)[head.tell() :])


def read_params(raw: memoryview, kind: type[P]) -> P:
    try:
        params: P = _DECODERS[kind].decode(b"\x91\x80" if raw in _NO_PARAMS else raw)[0]
    except (DecodeError, UnicodeDecodeError) as error:
        if raw[0] != _ONE_MAP:
            reason = "`params` must be [] or one map in an array"
        else:
            reason = str(error).replace("$[0].", "").replace(" - at `$[0]`", "")
        # An unknown field's name is quoted, and may be any length.
        raise AvdError("invalid_params", f"{reason[:300].rstrip('.')}.") from None
    return params
