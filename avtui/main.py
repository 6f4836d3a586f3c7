"""The `avtui` command. Textual is imported only once the arguments are known to be good."""

import gc
import sys
from pathlib import Path

import click

from avd.cli.options import verification_options
from avd.errors import AvdError
from avd.options import Options
from avd.sentences import printable
from avd.version import __version__


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except AvdError as error:
            raise click.ClickException(printable(error.message, keep="\n")) from error


@click.command("avtui", cls=_Command, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument(
    "folder",
    required=False,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
)
@click.option("--demo", is_flag=True, help="Open a temporary copy of the demo workspace.")
@click.option("--light", is_flag=True, envvar="AVTUI_LIGHT", help="Start in the light theme.")
@click.option("--bell", is_flag=True, help="Ring the bell for new results.")
@click.option(
    "--reports",
    metavar="FOLDER",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Where reports and bundles go. Default: the current directory.",
)
@verification_options
@click.version_option(__version__, prog_name="avtui", message="%(prog)s %(version)s")
def main(
    folder: Path | None, demo: bool, light: bool, bell: bool, reports: Path | None, options: Options
) -> None:
    """Watch a folder of problems, read the evidence, record decisions and write reports."""
    if demo and folder:
        raise click.UsageError("Give either a folder or --demo.")
    if folder and reports and reports.is_relative_to(folder):
        raise click.UsageError("Nothing is written into a watched folder: choose other --reports.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError(
            "avtui needs a terminal. For a pipe, use `avd watch` or `avd batch`."
        )

    # At Python's default of 700 objects, collecting takes a tenth of the start and stalls keys.
    gc.set_threshold(50_000)

    from avd.reviews.store import ReviewStore
    from avtui.app import Avtui

    def run(folder: Path | None, store: ReviewStore, hint: str = "") -> bool | None:
        app = Avtui(folder, options, store, reports=reports, light=light)
        app.desk.bell, app.desk.hint = bell, hint
        wants_demo = app.run()
        if app.return_code:
            sys.exit(app.return_code)
        return wants_demo

    if demo or run(folder, ReviewStore()):
        from avtui.demo import HINT, demo_copy

        with demo_copy() as (copy, store):
            run(copy, store, HINT)
