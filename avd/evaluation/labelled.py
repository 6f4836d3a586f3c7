"""A workspace's problems together with their labels."""

from collections.abc import Callable, Iterator

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.naming import encodable
from avd.engine.items import (
    Item,
    Source,
    folder_items,
    load_problem,
    or_raise,
    pair_items,
    pair_prefix,
    read_source,
)
from avd.errors import AvdError
from avd.folders.labels import workspace_truth
from avd.folders.layout import Layout
from avd.methods.interface import Problem

Warn = Callable[[str], None]


def read_labels(layout: Layout) -> dict[str, bool]:
    """Every label in the workspace, under the id that a batch gives its problem."""
    if not layout.truth:
        raise AvdError(
            "no_truth",
            f"{encodable(layout.root)} has no truth.txt. Add one with a line for each problem: "
            "its id, then Y if one author wrote it all, or N.",
        )
    return workspace_truth(layout)


def problem_items(layout: Layout) -> Iterator[tuple[str, Item]]:
    """Each problem's id and where its texts are."""
    for path in sorted(layout.folders):
        yield from ((item.id, item) for item in folder_items(layout.folders[path]) if item.id)
    for path in layout.pairs:
        yield from (
            (item.id, item) for item in pair_items(path, pair_prefix(layout, path)) if item.id
        )


def read_problem(item: Item, exclusion: Exclusion | None = None) -> Problem:
    def read(source: Source) -> Document:
        return or_raise(read_source(source, exclusion))

    return load_problem(item, read, lambda author: frozenset())
