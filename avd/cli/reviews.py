"""`avd reviews`: export a folder's decisions."""

from pathlib import Path

import click

from avd.cli.progress import say
from avd.cli.store import store_option


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--json/--csv", "json", default=None, help="Default: CSV, or as FILE's name says.")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Default: standard output.",
)
@click.option(
    "--exclude",
    metavar="FILE",
    multiple=True,
    help="As given to avtui, since what is left out is part of what was judged.",
)
@store_option
def command(
    folder: Path,
    json: bool | None,
    output: Path | None,
    exclude: tuple[str, ...],
    store: Path | None,
) -> None:
    """Export the decisions made on a folder, as CSV or JSON."""
    from avd.report.output import replacing
    from avd.report.subjects import current_subjects
    from avd.reviews.export import as_csv, as_json
    from avd.reviews.history import history
    from avd.reviews.store import ReviewStore

    entries = history(ReviewStore(store).load(folder), current_subjects(folder, exclude))
    if json is None:
        json = output is not None and output.suffix.lower() == ".json"
    content = (as_json if json else as_csv)(entries).encode(errors="backslashreplace")
    if output is None:
        click.echo(content, nl=False)
    else:
        with replacing(output, folder) as file:
            file.write(content)
    if not entries:
        say(f"No decision has been made on {folder}. Make them in `avtui`.")
