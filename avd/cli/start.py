"""`avd start`."""

import click

from avd.cli.progress import say


@click.command()
def command() -> None:
    """Start the daemon in the background, to stay until `avd stop`.

    Other commands start one by themselves when they need it.
    """
    from avd.client import Client

    with Client() as client:
        from avd.client.launch import launch

        started = launch(client.socket, idle_seconds=0)
        status = client.status()
    say(f"The daemon {'has started' if started else 'is running'}, as process {status.pid}.")
    if status.idle_seconds:
        say("It will exit when idle. For one that stays, run `avd stop` first.")
