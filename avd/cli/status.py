"""`avd status`."""

from datetime import timedelta

import click
import msgspec

from avd.rpc.messages import Status
from avd.sentences import printable


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(as_json: bool) -> None:
    """Show what the daemon is doing. Exit with 1 if none is running."""
    from avd.client import Client

    with Client(start=False, timeout=10) as client:
        status = client.status()
    if as_json:
        click.echo(msgspec.json.encode(status))
        return
    for label, value in _rows(status):
        click.echo(f"{label:11}{printable(value)}")


def _rows(status: Status) -> list[tuple[str, str]]:
    def span(seconds: float) -> timedelta:
        return timedelta(seconds=round(seconds))

    idle = status.idle_seconds
    rows = [
        ("Daemon", f"avd {status.version}, process {status.pid}, up {span(status.uptime_seconds)}"),
        ("Exits", f"{span(idle)} after its last client leaves" if idle else "on `avd stop`"),
        ("Socket", str(status.socket)),
        ("Log", str(status.log)),
        ("Clients", f"{status.clients:,}, this one included"),
        ("Requests", f"{status.requests:,} in flight, {status.served:,} answered"),
        ("Cache", f"{status.cache_bytes / 2**20:,.1f} of {status.cache_limit >> 20:,} MB"),
        ("Models", ", ".join(status.models) or "none loaded yet"),
    ]
    for each in status.workspaces:
        counts = f"{each.problems:,} problems, {each.backlog:,} to score"
        rows.append(("Workspace", f"{each.workspace} ({each.method}): {counts}"))
    return rows
