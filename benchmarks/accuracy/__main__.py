import sys

import click

from benchmarks.accuracy import publishing, tables
from benchmarks.accuracy.batches import pan_rows
from benchmarks.accuracy.leaving_out import fit_strangers
from benchmarks.accuracy.left_out import left_out_rows
from benchmarks.accuracy.targets import targets
from recipes import corpora
from recipes.fusion.shipping import in_parallel


@click.command()
@click.option(
    "--development",
    is_flag=True,
    help="Leave out PAN 2014's test sets and the held-out corpora. Use it to choose anything.",
)
@click.option("--write", is_flag=True, help="Update docs/accuracy.md and the models' cards.")
def main(development: bool, write: bool) -> None:
    """Print the accuracy table, and each target beside its value.

    Without --write, exit with 1 if one is missed.
    """
    corpora.require_data()
    if development and write:
        raise click.UsageError("--write needs the whole table. Leave out --development.")
    click.echo("Fitting the left-out models", err=True)
    strangers = fit_strangers()
    click.echo("Answering the left-out problems", err=True)
    rows = left_out_rows(strangers, held_out=not development)
    if not development:
        rows += [
            row for found in in_parallel(pan_rows, corpora.pan_sets(part="test")) for row in found
        ]
    click.echo(f"{tables.details(rows)}\n\n### Targets\n\n{tables.summary(rows)}")
    if write:
        publishing.write_page(rows)
        publishing.write_cards(rows)
    else:
        sys.exit(0 if all(target.met for target in targets(rows)) else 1)


if __name__ == "__main__":
    main()
