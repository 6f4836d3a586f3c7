"""`avd verify`."""

import os
from contextlib import closing
from pathlib import Path
from typing import Any

import click
import msgspec

from avd.cli.options import verification_options
from avd.cli.progress import progress_bar
from avd.options import Options
from avd.sentences import printable

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("problems", metavar="[PROBLEM]", nargs=-1, type=_PATH)
@click.option("--known", metavar="FILE", type=_PATH, multiple=True, help="Repeat for each file.")
@click.option("--unknown", metavar="FILE", type=_PATH, multiple=True, help="The one in question.")
@click.option(
    "--workspace",
    metavar="FOLDER",
    type=_PATH,
    help="Add this folder's other documents to the reference, as batch and avtui do.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as one line of JSON.")
@click.option("--explain", is_flag=True, help="Add the evidence behind the result.")
@verification_options
def command(
    problems: tuple[Path, ...],
    known: tuple[Path, ...],
    unknown: tuple[Path, ...],
    workspace: Path | None,
    as_json: bool,
    explain: bool,
    options: Options,
) -> None:
    """Say whether the author of the known documents wrote the unknown.

    Give --known and --unknown, or PROBLEM: a problem's folder, or one file in a person's unknown/.
    """
    if problems and (known or unknown):
        raise click.UsageError(
            f"Give either PROBLEM or files, not both. If {printable(str(problems[0]))} is a known "
            "document, put --known before it too."
        )
    if len(problems) > 1:
        raise click.UsageError(
            "Give one PROBLEM. To compare files, use --known FILE and --unknown FILE. "
            "`avd batch FOLDER` answers many problems."
        )
    if not problems and not (known and len(unknown) == 1):
        raise click.UsageError("Give a problem's folder, or --known FILE and one --unknown FILE.")
    if folder := next(filter(os.path.isdir, known), None):
        raise click.UsageError(
            f"{printable(str(folder))} is a folder. Put --known before each file, or give "
            "PROBLEM: a folder that holds known/ and unknown/."
        )
    from avd.client import Client

    with closing(Client()) as client, progress_bar("Reading") as advance:
        extras: Any = {
            "workspace": workspace,
            "explain": explain,
            "on_progress": workspace and (lambda progress: advance(progress.done, progress.total)),
        }
        if problems:
            result = client.verify_problem(problems[0], options, **extras)
        else:
            result = client.verify(known, unknown[0], options, **extras)
    if as_json:
        click.echo(msgspec.json.encode(result))
    else:
        from avd.cli.describing import describe

        click.echo(describe(result, options.prior))
