import os

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from avd.errors import AvdError
from avd.rpc import framing
from avd.rpc.limits import MEANINGS, Limits

values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.text() | st.binary(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=8,
)


@given(st.lists(values, max_size=5), st.integers(1, 40))
def test_messages_come_out_whole_however_the_stream_is_cut(messages, size):
    packed = [msgpack.packb(message) for message in messages]
    stream, frames = b"".join(packed), framing.Frames(Limits())
    pieces = (stream[start : start + size] for start in range(0, len(stream), size))
    assert [frame for piece in pieces for frame in frames.feed(piece)] == packed
    assert not frames.pending


def test_a_stream_goes_on_after_a_large_message():
    frames, large = framing.Frames(Limits()), msgpack.packb("x" * 3_000_000)
    assert list(frames.feed(large)) == [large]
    assert list(frames.feed(b"\x01\x92\x01")) == [b"\x01"]
    assert list(frames.feed(b"\x02")) == [b"\x92\x01\x02"]


def test_the_size_limit_is_exact_and_does_not_wait_for_the_end():
    message = msgpack.packb("x" * 98)
    assert list(framing.Frames(Limits(message_bytes=100)).feed(message * 3)) == [message] * 3
    for data in (message, msgpack.packb("x" * 500)[:100]):
        with pytest.raises(AvdError, match="`message_bytes` is 99 "):
            list(framing.Frames(Limits(message_bytes=99)).feed(data))


def test_the_nesting_limit_is_the_stated_one():
    deepest = b"\x91" * Limits().nesting + b"\x00"
    assert list(framing.Frames(Limits()).feed(deepest)) == [deepest]
    with pytest.raises(AvdError, match="`nesting` is 1,024 "):
        list(framing.Frames(Limits()).feed(b"\x91" + deepest))


def test_every_limit_says_what_it_counts():
    assert tuple(MEANINGS) == Limits.__struct_fields__


def test_an_error_survives_the_wire():
    _, _, error, _ = msgpack.unpackb(framing.refusal(1, AvdError("no_file", "a: b: is gone.")))
    assert error == [1, "no_file: a: b: is gone."]
    assert framing.refused(error).args == ("no_file", "a: b: is gone.")


def test_a_lone_surrogate_does_not_lose_the_message():
    assert msgpack.unpackb(framing.response(1, {"name": "caf\udce9"}))[3] == {"name": "caf?"}


@given(st.binary().filter(lambda name: b"\0" not in name))
def test_any_file_name_survives_the_wire(name):
    path = os.fsdecode(b"/" + name)
    assert framing.unpack_path(msgpack.unpackb(msgpack.packb(framing.pack_path(path)))) == path
