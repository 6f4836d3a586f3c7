"""Keep other people, and the reviewer's own paths, out of what is handed over."""

import dataclasses
from collections.abc import Collection

from msgspec.structs import replace

from avd.options import Options
from avd.report.contents import Contents, Item
from avd.report.wording import from_workspace
from avd.results import Text
from avd.reviews.history import Entry
from avd.reviews.mentions import withhold

REPLY = "quoted reply"
_OTHER_TEXTS = "[withheld: written about other texts]"
_UNREAD_REFERENCE = "Some of the reference's files could not be read."


def discreet(contents: Contents, root: str, people: Collection[str]) -> Contents:
    """Paths start at the workspace, and a report on one person names none of the other `people`."""
    others = people if contents.personal else None
    items = [_item(item, root, contents.options, others) for item in contents.items]
    if contents.personal:
        contents = dataclasses.replace(contents, waiting=(), unplaced=())
    return dataclasses.replace(contents, items=items)


def discreet_warnings(warnings: tuple[str, ...], options: Options) -> tuple[str, ...]:
    """A warning about a file of the reference names its author."""
    folder = options.reference if options.reference != "none" else None
    return tuple(_UNREAD_REFERENCE if folder and folder in each else each for each in warnings)


def _item(item: Item, root: str, options: Options, people: Collection[str] | None) -> Item:
    answer, evidence, entries = from_workspace(item.answer, root), item.evidence, item.entries
    if evidence:
        result = evidence.result
        result = replace(result, warnings=discreet_warnings(result.warnings, options))
        if people is not None and result.explanation:
            texts = tuple(map(_without_replies, result.explanation.texts))
            result = replace(result, explanation=replace(result.explanation, texts=texts))
        evidence = dataclasses.replace(evidence, result=result)
    if people is not None:
        entries = [_entry(entry, item, people) for entry in entries]
    return dataclasses.replace(item, answer=answer, evidence=evidence, entries=entries)


def _entry(entry: Entry, item: Item, people: Collection[str]) -> Entry:
    decision = entry.decision
    if decision.subject.shares_a_text(item.subject):
        note = withhold(decision.note, people, item.subject.person)
    else:
        # The folder's name may have passed to someone else, as "Student 01" does each year.
        note = decision.note and _OTHER_TEXTS
    return replace(entry, decision=replace(decision, note=note))


def _without_replies(text: Text) -> Text:
    """Blank out the mail that this person was answering. The length stays, and so do the spans."""
    characters = list(text.text)
    for part in text.left_out:
        if part.reason == REPLY:
            size = part.end - part.start
            characters[part.start : part.end] = f"[{REPLY}]".ljust(size)[:size]
    return replace(text, text="".join(characters))
