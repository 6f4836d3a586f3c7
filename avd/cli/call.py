"""`avd call`."""

import sys
from typing import Any

import click
import msgspec

from avd.errors import AvdError


@click.command()
@click.argument("method")
@click.argument("params", metavar="[JSON]", required=False)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, max=1e6, min_open=True),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the answer.",
)
def command(method: str, params: str | None, timeout: float) -> None:
    """Send the daemon one request, and print its answer as JSON.

    JSON is an object of parameters, or - to read one from standard input.

    \b
    avd call status
    avd call verify '{"problem": "essays/EN001"}'
    """
    from avd.client import Client

    values = None if params is None else _parse(params)
    with Client(start=method != "shutdown", timeout=timeout) as client:
        try:
            answer = client.call(method, values)
        except AvdError as error:
            raise AvdError(error.code, f"{error.code}: {error.message}") from error
    click.echo(msgspec.json.encode(answer))


def _parse(params: str) -> dict[str, Any]:
    content = sys.stdin.buffer.read() if params == "-" else params
    try:
        values = msgspec.json.decode(content, type=dict[str, Any])
        msgspec.msgpack.encode(values)
    except (msgspec.DecodeError, UnicodeError, OverflowError, RecursionError) as error:
        raise click.BadParameter(
            f'{error}. Give one object, such as \'{{"problem": "EN001"}}\'.', param_hint="JSON"
        ) from error
    return values
