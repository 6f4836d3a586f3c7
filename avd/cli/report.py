"""`avd report`: a printable report, or a bundle for an appeal."""

from pathlib import Path

import click

from avd.cli.options import verification_options
from avd.cli.progress import progress_bar, say
from avd.cli.store import store_option
from avd.options import Options


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="Such as report.html, or appeal.zip for a bundle.",
)
@click.option("--problem", metavar="ID", help="Only this problem, and nobody else's name or text.")
@click.option("--person", metavar="NAME", help="Only this person's problems, likewise.")
@click.option(
    "--details",
    metavar="N",
    type=click.IntRange(min=1),
    default=20,
    show_default=True,
    help="In a folder's report, how many of the most doubtful problems show their evidence.",
)
@click.option(
    "--bundle",
    is_flag=True,
    help="Write a zip of the report and all that `avd reproduce` needs. "
    "If FILE ends in .html, write both.",
)
@store_option
@verification_options
def command(
    folder: Path,
    output: Path,
    problem: str | None,
    person: str | None,
    details: int,
    bundle: bool,
    store: Path | None,
    options: Options,
) -> None:
    """Write a self-contained HTML report on a folder, a person or a problem."""
    import hashlib
    import zipfile

    from avd.engine.engine import Engine
    from avd.report.manifest import REPORT
    from avd.report.output import replacing
    from avd.report.writing import write_report

    if problem and person:
        raise click.UsageError("Give --problem or --person, not both.")
    suffix = output.suffix.lower()
    if suffix == ".pdf":
        raise click.UsageError("A report is HTML: write report.html, and print it to PDF.")
    bundle = bundle or suffix == ".zip"
    path = output.with_suffix(".zip") if bundle and suffix in (".html", ".htm") else output
    with progress_bar("Reporting") as advance:
        write_report(
            Engine(),
            folder,
            path,
            options,
            problem,
            advance,
            person=person,
            details=details,
            bundle=bundle,
            store=store,
        )
    if path != output:
        with zipfile.ZipFile(path) as archive, replacing(output, folder) as page:
            page.write(archive.read(REPORT))
        say(f"Wrote {output}.")
    say(f"Wrote {path}.")
    if bundle:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        say(f"To show later that it is unaltered, keep its SHA-256 elsewhere: {digest}")
