"""The options that every command which verifies has in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any, get_args

import click

from avd.errors import AvdError
from avd.options import Band, MethodName, Options, SpatiumSettings, make_options
from avd.sentences import printable


def _spatium_settings(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> dict[str, str] | None:
    if text is None:
        return None
    return {name: value for name, _, value in (part.partition("=") for part in text.split(","))}


_OPTIONS = (
    click.option(
        "--method", type=click.Choice(get_args(MethodName)), help=f"Default: {Options().method}."
    ),
    click.option(
        "--model",
        metavar="NAME_OR_FOLDER",
        type=click.Path(),
        help="A shipped model, or a folder from `avd train`. Default: the language's own.",
    ),
    click.option("--language", metavar="CODE", help="Such as en or el. Default: detected."),
    click.option(
        "--reference",
        metavar="FOLDER|none",
        type=click.Path(),
        help="Other people's documents, which replace every other reference; "
        "`none` leaves only the model's own.",
    ),
    click.option(
        "--band",
        type=click.Choice(get_args(Band)),
        help="How much fusion leaves undecided: careful (the default) bounds the wrong verdicts, "
        "pan aims at the best c@1.",
    ),
    click.option(
        "--prior",
        type=float,
        metavar="P",
        help="The probability of same authorship before this evidence, such as 0.95. "
        "Adds a posterior.",
    ),
    click.option(
        "--exclude",
        metavar="FILE",
        type=click.Path(),
        multiple=True,
        help="A question or template to leave out of every text. May be repeated.",
    ),
    click.option(
        "--spatium",
        metavar="NAME=VALUE,...",
        callback=_spatium_settings,
        help=f"SPATIUM's settings: {', '.join(SpatiumSettings.__struct_fields__)}.",
    ),
)


def verification_options(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options, as one argument `options` whose paths are absolute."""

    @wraps(function)
    def with_options(*arguments: Any, **values: Any) -> None:
        chosen = {name: values.pop(name) for name in Options.__struct_fields__}
        try:
            options = make_options(**chosen)
        except AvdError as error:
            raise click.UsageError(printable(error.message)) from error
        function(*arguments, options=options, **values)

    for option in reversed(_OPTIONS):
        option(with_options)
    return with_options
