"""`avd stop`."""

import click

from avd.cli.progress import say
from avd.errors import AvdError


@click.command()
def command() -> None:
    """Stop the daemon, once it has finished the requests in flight."""
    from avd.client import Client

    try:
        Client(start=False).shutdown()
    except AvdError as error:
        if error.code != "not_running":
            raise
        say(error.message)
    else:
        say("The daemon has stopped.")
