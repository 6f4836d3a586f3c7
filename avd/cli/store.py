"""The options of the commands that read the store of decisions."""

from pathlib import Path

import click

store_option = click.option(
    "--store",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file of decisions. Default: the one in your data folder, which avtui writes.",
)
