"""`avd watch`."""

from pathlib import Path

import click

from avd.cli.options import verification_options
from avd.options import Options
from avd.paths import socket_path


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@verification_options
def command(folder: Path, options: Options) -> None:
    """Print a JSON line for each new or changed result, as a workspace's files change.

    A line is a result with the problem's `id`, or has `error`, or `removed`. Ctrl-C ends it.
    """
    socket_path()  # On Windows, this says what to do before an import fails.
    from avd.cli.watching import watch

    watch(folder, options)
