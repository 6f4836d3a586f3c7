"""What a folder holds now, for the commands that need its hashes but no results."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

from avd.documents.document import Document
from avd.documents.reading import read_exclusion
from avd.engine.items import Source, folder_items, pair_items, pair_prefix, read_source
from avd.folders.scan import scan_folder
from avd.reviews.decisions import Subject


def current_subjects(folder: Path, exclude: Sequence[str] = ()) -> Iterator[Subject]:
    """A waiting person's `problem` is "", and so is the digest of a text that cannot be read."""
    if not folder.exists():
        return
    layout = scan_folder(folder)
    exclusion = read_exclusion((*layout.exclude, *exclude))

    @lru_cache(maxsize=1024)
    def digest(source: Source | None) -> str:
        document = source and read_source(source, exclusion)
        return document.digest if isinstance(document, Document) else ""

    for item in chain(
        *map(folder_items, layout.folders.values()),
        *(pair_items(path, pair_prefix(layout, path)) for path in layout.pairs),
    ):
        known = tuple(map(digest, item.known))
        yield Subject(item.id or "", item.person, digest(item.unknown), known)
