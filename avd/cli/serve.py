"""`avd serve`."""

from pathlib import Path

import click

from avd.cli.tuning import tune_process
from avd.errors import AvdError
from avd.paths import log_path, socket_path
from avd.rpc.limits import Limits


@click.command()
@click.option(
    "--socket",
    "chosen",
    type=click.Path(path_type=Path),
    help="Listen here. Default: AVD_SOCKET, or your private socket.",
)
@click.option("--stdio", is_flag=True, help="Serve one client on standard input and output.")
@click.option(
    "--idle",
    type=click.FloatRange(min=0),
    default=0,
    metavar="SECONDS",
    help="Exit after this long without a client. Default: never.",
)
@click.option(
    "--cache",
    type=click.IntRange(min=1),
    default=Limits().cache_bytes >> 20,
    show_default=True,
    metavar="MB",
    help="Memory for documents that were read before.",
)
@click.option("--claimed", type=(int, int), hidden=True)
def command(
    chosen: Path | None, stdio: bool, idle: float, cache: int, claimed: tuple[int, int] | None
) -> None:
    """Run the daemon in the foreground."""
    if stdio and chosen:
        raise click.UsageError("Give --socket or --stdio, not both.")
    usual = socket_path()
    limits = Limits(cache_bytes=cache << 20)
    tune_process()

    from avd.daemon.logs import start_logging
    from avd.daemon.stdio import standard_streams
    from avd.rpc.claim import Claim, claim

    if stdio:
        start_logging(None, to_stderr=True)
        with standard_streams() as client:
            from avd.daemon.server import run

            run(client, limits, None)
        return
    path = chosen.absolute() if chosen else usual
    right = Claim.inherit(path, *claimed) if claimed else claim(path)
    if right is None:
        raise AvdError("already_running", f"A daemon is already running at {path}. See `avd stop`.")
    start_logging(log_path(path), to_stderr=not claimed)
    from avd.daemon.server import run

    run(right, limits, idle or None)
