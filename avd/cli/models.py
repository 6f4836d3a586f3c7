"""`avd models`."""

import click
import msgspec

from avd.sentences import printable


@click.command()
@click.argument("choice", metavar="[NAME_OR_FOLDER]", type=click.Path(), required=False)
@click.option("--card", is_flag=True, help="Print what each model learned from, and how it did.")
@click.option("--tables", is_flag=True, help="Print eer's parameters as its paper's Tables 2-11.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, with the cards.")
def command(choice: str | None, card: bool, tables: bool, as_json: bool) -> None:
    """List and check the shipped models, or those in a folder from `avd train`."""
    from avd.engine.languages import language_name
    from avd.models.card import markdown_table, render_card
    from avd.models.catalogue import ANY_LANGUAGE, list_models
    from avd.models.tables import paper_tables

    if card + tables + as_json > 1:
        raise click.UsageError("Give only one of --card, --tables and --json.")
    models = list_models(choice)
    for model in models:
        model.check()
    if as_json:
        fields = ("name", "language", "digest", "methods", "folder", "card")
        listed = [{field: getattr(model, field) for field in fields} for model in models]
        click.echo(msgspec.json.encode(listed, enc_hook=lambda folder: printable(str(folder))))
        return
    if card:
        lines = [render_card(model.language, model.digest, model.card) for model in models]
    elif tables:
        lines = list(paper_tables(models))
    else:
        names = {ANY_LANGUAGE: "any other"}
        rows = [
            {
                "model": model.label,
                "language": names.get(model.language) or language_name(model.language),
                "methods": ", ".join(sorted(model.methods)),
            }
            for model in models
        ]
        lines = markdown_table(rows)
    click.echo(printable("\n".join(lines), keep="\n"))
