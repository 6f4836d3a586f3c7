"""Rebuild the shipped models: `python -m recipes.build`."""

from pathlib import Path

import click

from avd.models.store import save_model
from avd.options import SHIPPED
from recipes import corpora, published
from recipes.fusion import shipping


@click.command()
@click.option("-o", "--output", type=Path, default=SHIPPED, help="Default: models/.")
@click.option(
    "--only",
    type=click.Choice(["published", "fusion"]),
    help="Rebuild spatium and eer, or fusion, and keep the rest.",
)
def main(output: Path, only: str | None) -> None:
    """Train every method on the corpora, and write a model for each language."""
    corpora.require_data()
    models = {} if only == "fusion" else published.build()
    if only != "published":
        for language, parameters in shipping.build().items():
            models.setdefault(language, {})["fusion"] = parameters
    for language, methods in models.items():
        model = save_model(output / language, language, methods)
        size = sum(path.stat().st_size for path in model.folder.iterdir())
        click.echo(f"{model.label}  {', '.join(model.methods)}  {size / 1000:,.0f} kB")


if __name__ == "__main__":
    main()
