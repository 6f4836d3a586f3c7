"""`avd forget`: erase what is stored about one person."""

from pathlib import Path

import click

from avd.cli.progress import say
from avd.cli.store import store_option


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("person")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@store_option
def command(folder: Path, person: str, yes: bool, store: Path | None) -> None:
    """Erase the decisions and notes stored about one person.

    PERSON is the name of their folder in FOLDER. Either may already have been deleted.
    """
    from avd.folders.layout import some
    from avd.report.subjects import current_subjects
    from avd.reviews.history import about, history
    from avd.reviews.mentions import mentions
    from avd.reviews.store import ReviewStore

    reviews = ReviewStore(store)
    entries = history(reviews.load(folder), current_subjects(folder))
    theirs = about(person, entries)
    count = f"{len(theirs)} decision{'s' * (len(theirs) > 1)}"
    say(f"{count} on {some(sorted({decision.subject.problem for decision in theirs}))}.")
    if not yes:
        click.confirm("Erase them? This cannot be undone", abort=True, err=True)
    reviews.erase(theirs)
    say(f"Erased {count}. Their documents, and any reports or exports, are yours to delete.")
    erased = {decision.id for decision in theirs}
    naming = {
        entry.problem
        for entry in entries
        if entry.decision.id not in erased and mentions(entry.decision.note, person)
    }
    if naming:
        say(f"Notes on other people still name them: {some(sorted(naming))}.")
