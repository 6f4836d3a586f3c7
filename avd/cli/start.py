"""`avd start`."""

import click

from avd.cli.progress import say


@click.command()
def command() -> None:
    """Start the daemon in the background, to stay until `avd stop`.

    Other commands start one by themselves when they need it.
    """
    from avd.client import Client
    from avd.client.launch import launch

    with Client() as client:
        started = launch(client.socket, idle_seconds=0)
        status = client.status()
    say(f"The daemon {'has started' if started else 'is running'}, as process {status.pid}.")
