"""`avd text`: show what is compared."""

import sys
from typing import get_args

import click

from avd.options import MethodName, Options
from avd.sentences import printable


@click.command()
@click.argument("file", type=click.Path())
@click.option(
    "--method",
    type=click.Choice(get_args(MethodName)),
    default=Options().method,
    help="Whose form of the text to print. Default: fusion, which reads it as one line.",
)
@click.option(
    "--exclude",
    metavar="FILE",
    type=click.Path(),
    multiple=True,
    help="A question or template to leave out. May be repeated.",
)
@click.option(
    "--workspace",
    metavar="FOLDER",
    type=click.Path(),
    help="Also leave out what this workspace's exclude/ holds.",
)
@click.option("--left-out", is_flag=True, help="Print the passages that were left out instead.")
@click.option("--json", "as_json", is_flag=True, help="Print both, with word counts, as JSON.")
def command(
    file: str,
    method: MethodName,
    exclude: tuple[str, ...],
    workspace: str | None,
    left_out: bool,
    as_json: bool,
) -> None:
    """Print the text of a file exactly as it is compared.

    The number of words and any warnings go to stderr.
    """
    import json

    from avd.documents.reading import read_document, read_exclusion
    from avd.folders.scan import scan_folder

    if workspace is not None:
        exclude += scan_folder(workspace).exclude
    document = read_document(file, read_exclusion(exclude))
    text = document.normalised if method == "fusion" else document.plain
    passages = [(part.reason, document.text[part.start : part.end]) for part in document.left_out]
    if as_json:
        record = {
            "text": text,
            "words": document.words,
            "digest": document.digest,
            "left_out": [{"reason": reason, "text": passage} for reason, passage in passages],
            "left_out_words": document.left_out_words,
            "warnings": document.warnings,
        }
        click.echo(json.dumps(record))
        return
    if left_out:
        text = "\n".join(f"[{reason}]\n{passage.strip()}\n" for reason, passage in passages)
    if sys.stdout.isatty():
        text = printable(text, keep="\n\t")
    click.echo(text.encode(), nl=bool(text) and not text.endswith("\n"))
    click.echo(f"{document.words:,} words are compared.", err=True)
    for warning in document.warnings:
        click.echo(printable(warning), err=True)
