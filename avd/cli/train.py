"""`avd train`."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
import msgspec

from avd.cli.progress import progress_bar, say
from avd.options import MethodName, make_options
from avd.sentences import printable

if TYPE_CHECKING:
    from avd.training.trainer import Trained


@click.command()
@click.argument(
    "folders", metavar="FOLDER...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "-o",
    "--output",
    metavar="MODEL_FOLDER",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Gets a subfolder for each language. Its other languages are left as they are.",
)
@click.option(
    "--method",
    "methods",
    type=click.Choice(get_args(MethodName)),
    multiple=True,
    help="Train only this method. May be repeated. Default: all.",
)
@click.option(
    "--model",
    metavar="NAME_OR_FOLDER",
    type=click.Path(),
    help="The model to start from. Default: the shipped one for the language.",
)
@click.option("--language", metavar="CODE", help="Take every text as this. Default: detected.")
@click.option(
    "--reference",
    metavar="FOLDER|none",
    type=click.Path(),
    help="The reference that you will verify with, for spatium. Default: the training texts.",
)
@click.option(
    "--exclude",
    metavar="FILE",
    type=click.Path(),
    multiple=True,
    help="A question or template to leave out of every text. May be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each language.")
def command(
    folders: tuple[Path, ...],
    output: Path,
    methods: tuple[MethodName, ...],
    as_json: bool,
    **chosen: Any,
) -> None:
    """Make a model from labelled problems, or from FOLDER/AUTHOR/DOCUMENT."""
    from avd.methods.registry import METHODS
    from avd.training.trainer import train_models

    wanted = [name for name in METHODS if name in methods or not methods]
    with progress_bar("Training") as advance:
        models = list(train_models(folders, output, wanted, make_options(**chosen), say, advance))
    for trained in models:
        click.echo(_record(trained) if as_json else _describe(trained))
    say(f"To use it, add: --model {shlex.quote(os.path.join(os.curdir, output))}")


def _record(trained: "Trained") -> bytes:
    record = msgspec.structs.asdict(trained)
    model = trained.model
    return msgspec.json.encode(record | {"model": model.label, "language": model.language})


def _describe(trained: "Trained") -> str:
    from avd.models.card import markdown_table

    rows = [{"method": name, **figures} for name, figures in trained.figures.items()]
    lines = [
        f"Wrote {printable(trained.model.label)} from {trained.same:,} same-author and "
        f"{trained.different:,} different-author problems.",
        "Cross-validated, with no author or text on both sides of a fold:",
        "",
        *markdown_table(rows),
        "",
    ]
    if not any(row["tested"] for row in rows):
        lines[1:] = ["The problems share too many authors or texts to be cross-validated."]
    return "\n".join(lines)
