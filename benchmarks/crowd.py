"""Many clients on one daemon, four of them misbehaving."""

import asyncio
import random
import socket
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgpack

from avd.client.calls import with_options
from avd.client.channel import Channel
from avd.errors import AvdError
from avd.options import Options
from avd.paths import socket_path
from avd.results import Result
from avd.rpc.requests import VERIFY

CLIENTS = 32
_IN_FLIGHT = 4
_WARM_UP = 0.25


class Question(NamedTuple):
    known: list[str]
    unknown: str
    expected: Result


class Tally(NamedTuple):
    """`megabytes` is the daemon's resident memory, sampled from the end of the warm-up on."""

    right: int
    lost: int
    megabytes: list[float]


def _garbage(connection: socket.socket, chance: random.Random, question: Question) -> None:
    connection.sendall(chance.randbytes(2000))
    connection.recv(1000)


def _never_reads(connection: socket.socket, chance: random.Random, question: Question) -> None:
    for number in range(4000):
        connection.sendall(msgpack.packb([0, number, "initialize", []]))


def _stops_halfway(connection: socket.socket, chance: random.Random, question: Question) -> None:
    connection.sendall(msgpack.packb([0, 1, "verify", [{"unknown": question.unknown}]])[:-20])
    connection.recv(1000)


def _asks_and_leaves(connection: socket.socket, chance: random.Random, question: Question) -> None:
    for number in range(20):
        known = question.known if number % 2 else number
        params = {"known": known, "unknown": question.unknown, "method": question.expected.method}
        connection.sendall(msgpack.packb([0, number, "explain", [params]]))


_FAULTS = (_garbage, _never_reads, _stops_halfway, _asks_and_leaves)


def _misbehave(
    fault: Callable[[socket.socket, random.Random, Question], None],
    question: Question,
    done: threading.Event,
) -> None:
    chance = random.Random(0)
    while not done.is_set():
        with socket.socket(socket.AF_UNIX) as connection, suppress(OSError):
            connection.settimeout(1)
            connection.connect(str(socket_path()))
            fault(connection, chance, question)
            done.wait(0.5 if fault is _never_reads else 0.05)


def _agrees(found: Result, expected: Result) -> bool:
    return (found.verdict, found.words) == (expected.verdict, expected.words) and (
        abs(found.probability - expected.probability) <= 1e-5
    )


async def crowd(questions: Sequence[Question], requests: int, options: Options) -> Tally:
    # Not AsyncClient, whose second try would hide a request that was lost.
    clients = [await Channel.open(socket_path(), True, 60) for _ in range(CLIENTS - len(_FAULTS))]
    pid = clients[0].identity.pid
    waiting = iter(enumerate(random.choices(questions, k=requests)))
    right, lost, megabytes = 0, 0, []

    async def ask(client: Channel) -> None:
        nonlocal right, lost
        for number, question in waiting:
            call = with_options(
                VERIFY, options, None, known=question.known, unknown=question.unknown
            )
            try:
                found = await client.perform(call, 60)
                right += _agrees(found, question.expected)
            except AvdError:
                lost += 1
            if number >= _WARM_UP * requests and number % max(1, requests // 40) == 0:
                megabytes.append(
                    int(subprocess.check_output(["ps", "-o", "rss=", str(pid)])) / 1024
                )

    done = threading.Event()
    for fault in _FAULTS:
        threading.Thread(target=_misbehave, args=(fault, questions[0], done), daemon=True).start()
    try:
        await asyncio.gather(*(ask(client) for client in clients for _ in range(_IN_FLIGHT)))
    finally:
        done.set()
        for client in clients:
            client.close()
    return Tally(right, lost, megabytes)
