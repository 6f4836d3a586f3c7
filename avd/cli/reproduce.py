"""`avd reproduce`: check a bundle's results."""

from pathlib import Path

import click

from avd.cli.progress import say
from avd.sentences import percent, printable


@click.command()
@click.argument("bundle", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="A line a problem, with both results.")
def command(bundle: Path, as_json: bool) -> None:
    """Compute a bundle's results again, and check them against its record.

    Nothing but the bundle is read. The exit status is 1 unless every result is the same.
    """
    import msgspec

    from avd.report.manifest import current_versions
    from avd.report.reproducing import reproduce

    manifest, checks = reproduce(bundle)
    say(f"Frozen on {manifest.time:%Y-%m-%d} by avd {manifest.versions.get('avd')}.")
    for name, now in current_versions().items():
        if (then := manifest.versions.get(name)) != now:
            say(f"It was made with {name} {then}, and this is {now}.")
    for check in checks:
        result = check.recomputed
        outcome = f"reproduced: {result.verdict}, {percent(result.probability)} by {result.method}"
        if check.differences:
            outcome = f"NOT reproduced: {'; '.join(check.differences)}"
        click.echo(msgspec.json.encode(check) if as_json else printable(f"{check.id}: {outcome}"))
    if failed := sum(bool(check.differences) for check in checks):
        raise click.ClickException(
            f"{failed} of {len(checks)} results differ from the record. "
            "If the versions differ too, try with those that made the bundle."
        )
