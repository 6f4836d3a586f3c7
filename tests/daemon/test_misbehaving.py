"""Each client here gets its error or loses its own connection, and no other notices."""

import random
import re
import socket
from contextlib import suppress

import msgpack
import pytest

from avd.rpc.requests import BY_NAME
from tests.daemon.rig import HELD, PROBLEM, Wire, hosted, until


@pytest.fixture
def bystander(daemon):
    with Wire() as wire:
        expected = wire.call("verify", PROBLEM)
        yield wire
        assert wire.call("verify", PROBLEM) == expected


@pytest.mark.parametrize(
    ("data", "identifier", "expected"),
    [
        (b"\xc1", None, "parse_error: "),
        (b"\x94\x00\x07\xa6verify\x91\xc1", 7, "parse_error: "),
        (b"GET / HTTP/1.1\r\n\r\n", None, "invalid_request: A message is [0, id"),
        (b'{"jsonrpc": "2.0"}', None, "invalid_request: "),
        (msgpack.packb([0, "one", "status", []]), None, "invalid_request: "),
        (msgpack.packb([False, 1, "status", []]), None, "invalid_request: "),
        (msgpack.packb([3, 1]), None, "invalid_request: "),
        (b"\x94\x00\x07\xa6verify" + b"\x91" * 5000, 7, "limit_exceeded: The limit `nesting`"),
    ],
)
def test_a_broken_stream_is_told_why_and_closed(bystander, data, identifier, expected):
    with Wire() as wire:
        wire.socket.sendall(data)
        assert wire.error(identifier).startswith(expected)
        wire.wait_for_hang_up()


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ([0, 7, "status"], "invalid_request: "),
        ([0, 7, "status", [], []], "invalid_request: "),
        ([0, 7, 12, []], "invalid_request: "),
        ([0, 7, "x" * 100_000, []], "invalid_request: "),
        ([0, 7, "status", None], "invalid_params: `params` must be [] or one map"),
        ([0, 7, "status", {}], "invalid_params: `params` must be [] or one map"),
        ([0, 7, "status", [{}, {}]], "invalid_params: `params` must be [] or one map"),
        ([0, 7, "status", [{1: 2}]], "invalid_params: "),
        ([0, 7, "verify", [{"unknown": b"bytes"}]], "invalid_params: Expected `str | null`"),
    ],
)
def test_a_misshapen_request_gets_an_error_and_keeps_its_connection(wire, message, expected):
    wire.send(message)
    assert wire.error(7).startswith(expected)
    assert wire.call("status")


def test_text_that_is_not_utf8_is_refused(wire):
    wire.socket.sendall(b"\x94\x00\x07\xa6verify\x91\x81\xa7unknown\xa2\xff\xfe")
    assert re.match("(?i)invalid_params: .*utf-8", wire.error(7))


def test_what_needs_no_answer_gets_none(wire):
    wire.send(
        [2, b"nvim_set_client_info", ["pynvim", {}]],
        [2, "workspace/didChange", [{"workspace": "/not/open"}]],
        [2, "verify", [PROBLEM]],
        [1, 0, "an answer that nobody asked for", None],
        [0, 7, b"status", [[]]],
    )
    assert wire.result(7)["served"] == 0
    assert not wire.notices and not wire.has_answered(0)


def test_an_id_in_flight_cannot_be_used_twice(daemon, wire):
    wire.send([0, 7, "verify", [HELD]], [0, 7, "status", []])
    assert wire.error(7).startswith("invalid_request: A request with the id 7 is in flight")
    daemon.engine.release.set()
    assert wire.result(7)["verdict"]


def test_too_large_a_message_is_refused_by_its_id_while_it_is_still_being_sent():
    with hosted(message_bytes=100_000), Wire() as wire:
        asked = wire.ask("verify", PROBLEM | {"unknown": "word " * 1_000_000})
        assert "`message_bytes` is 100,000 " in wire.error(asked)


def test_requests_past_the_limit_are_refused_and_the_rest_answered():
    with hosted(requests=3) as daemon, Wire() as wire:
        *accepted, refused = [wire.ask("verify", HELD) for _ in range(4)]
        assert "`requests` is 3 " in wire.error(refused)
        daemon.engine.release.set()
        assert all(wire.result(each)["verdict"] for each in accepted)


def test_large_requests_wait_outside_until_there_is_room():
    with hosted(message_bytes=5000) as daemon, Wire() as wire, Wire() as other:
        daemon.engine.release.set()
        asked = [wire.ask("verify", HELD) for _ in range(30)]
        assert [wire.result(each) for each in asked] == [other.call("verify", PROBLEM)] * 30


def test_workspaces_and_connections_have_limits(tmp_path):
    (tmp_path / "a").mkdir()
    with hosted(workspaces=1, connections=1), Wire() as wire:
        wire.open(tmp_path)
        assert "`workspaces` is 1 " in wire.refusal("workspace/open", {"workspace": tmp_path / "a"})
        with Wire() as second:
            assert "`connections` is 1 " in second.error(None)


def test_a_client_that_stops_mid_message_is_dropped_and_an_idle_one_is_not():
    with hosted(stall_seconds=0.05), Wire() as idle, Wire() as stalled:
        idle.call("status")
        stalled.socket.sendall(msgpack.packb([0, 7, "verify", [PROBLEM]])[:-9])
        assert "`stall_seconds`" in stalled.error(7)
        assert idle.call("status")


def test_a_client_that_never_reads_is_dropped():
    with hosted(unread_bytes=10_000), Wire() as wire, Wire() as deaf:
        with pytest.raises(ConnectionError):
            for _ in range(1_000_000):
                deaf.ask("initialize")
        until(lambda: wire.call("status")["clients"] == 1)


def random_value(chance, folder, depth=0):
    simple = [None, True, 0, -1, 2**64 - 1, 0.5, float("nan"), "", "\0", "en", "none", "spatium"]
    simple += ["EN001", str(folder), str(folder / "EN001"), PROBLEM["unknown"], b"\xff", "é" * 300]
    kind = chance.random()
    if depth > 2 or kind < 0.7:
        return chance.choice([*simple, msgpack.ExtType(5, b"x")])
    values = [random_value(chance, folder, depth + 1) for _ in range(chance.randrange(3))]
    return values if kind < 0.9 else {chance.choice(["m", "terms", "x", 3]): v for v in values}


def test_fuzzed_requests_each_get_one_answer_and_never_an_internal_error(
    bystander, folder, monkeypatch, caplog
):
    # Relative paths, the report's too, must stay inside the test's own folder.
    monkeypatch.chdir(folder.parent)
    chance = random.Random(1)
    requests = [request for name, request in BY_NAME.items() if name != "shutdown"]
    valid = PROBLEM | {"workspace": str(folder), "id": "EN001", "output": "report.html"}
    answered = 0
    with Wire() as wire:
        wire.call("initialize", {"directory": folder.parent})
        for _ in range(800):
            request = chance.choice(requests)
            fields = request.params.__struct_fields__
            skipped = chance.choice([["id"], ["known", "unknown"]]) if "known" in fields else []
            params = {key: valid[key] for key in fields if key in valid and key not in skipped}
            for key in chance.sample([*fields, "other"], min(len(fields), chance.randint(1, 2))):
                params[key] = random_value(chance, folder)
            error, _ = wire.response(wire.ask(request.name, params))
            answered += error is None
            assert error is None or not error[1].startswith("internal_error"), (
                request.name,
                params,
            )
    assert 100 < answered < 700
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_fuzzed_bytes_harm_only_their_own_connection(bystander, caplog):
    chance = random.Random(2)
    seeds = [
        msgpack.packb([0, 1, "verify", [{"known": ["a b"], "unknown": "c", "spatium": {"m": 2}}]]),
        msgpack.packb([0, 2, "status", []]) + msgpack.packb([2, "$/cancelRequest", [{"id": 2}]]),
    ]
    for _ in range(500):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randint(1, 4)):
            place = chance.randrange(len(data))
            data[place : place + chance.randrange(3)] = chance.randbytes(chance.randrange(3))
        with Wire() as wire, suppress(ConnectionError):
            wire.socket.sendall(data)
            wire.socket.shutdown(socket.SHUT_WR)
            while wire.socket.recv(65536):
                pass
    until(lambda: bystander.call("status")["clients"] == 1)
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
