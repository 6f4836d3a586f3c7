"""A batch's input, as chunks that are the same each time that it is read."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain

from avd.documents.naming import encodable
from avd.engine.items import Inline, Item, folder_items, pair_items, pair_prefix
from avd.errors import AvdError
from avd.folders.layout import LAYOUTS, Layout
from avd.folders.scan import scan_folder

_MOST_ITEMS = 64
_FEWEST_ITEMS = 8
_MOST_CHARACTERS = 2_000_000
_BYTES_A_PAIR = 8_000


class Input:
    """A workspace or a pairs file. Names are held; texts are streamed."""

    def __init__(self, source: str | os.PathLike[str]) -> None:
        path = os.path.abspath(source)
        if not os.path.isfile(path):
            self.layout = layout = scan_folder(path)
            self._pairs = {file: pair_prefix(layout, file) for file in layout.pairs}
            if not (layout.problems or layout.faults or layout.pairs):
                raise layout.no_problems()
        elif path.lower().endswith(".jsonl"):
            self.layout, self._pairs = Layout(path, {}), {path: ""}
        else:
            message = f"{encodable(path)} is a single file. Give a folder, laid out like this:"
            raise AvdError("no_problems", f"{message}\n{LAYOUTS}")
        folders = self.layout.folders
        self.filed = [item for key in sorted(folders) for item in folder_items(folders[key])]
        self.size = len(self.filed) * _BYTES_A_PAIR + sum(map(_size_of, self._pairs))
        self._chunk = min(_MOST_ITEMS, max(_FEWEST_ITEMS, self.size // _BYTES_A_PAIR // 16))

    def chunks(self) -> Iterator[list[Item]]:
        pairs = (pair_items(path, prefix) for path, prefix in self._pairs.items())
        chunk: list[Item] = []
        characters = 0
        for item in chain(self.filed, *pairs):
            chunk.append(item)
            characters += _characters(item)
            if len(chunk) == self._chunk or characters > _MOST_CHARACTERS:
                yield chunk
                chunk, characters = [], 0
        if chunk:
            yield chunk


def size_of(items: Iterable[Item]) -> int:
    """The part of `Input.size` that these items stand for, roughly."""
    return sum(_characters(item) or _BYTES_A_PAIR for item in items)


def _characters(item: Item) -> int:
    if not isinstance(item.unknown, Inline):
        return 0
    return sum(len(text.text) for text in (*item.known, item.unknown) if isinstance(text, Inline))


def _size_of(path: str) -> int:
    # A broken link is reported when the file is read.
    return os.path.getsize(path) if os.path.exists(path) else 0
