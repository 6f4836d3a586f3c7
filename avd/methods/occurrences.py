"""Where the published methods' features stand in the texts."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from avd.documents.document import Document
from avd.results import Span

# Enough to show a term in context, while a novel's explanation stays small.
MOST_SPANS = 50


class Occurrences:
    """Every occurrence of some kind of feature in one text, to be looked up by hash."""

    def __init__(
        self, hashes: NDArray[np.uint64], starts: NDArray[np.intp], ends: NDArray[np.intp]
    ) -> None:
        order = hashes.argsort(kind="stable")
        self._hashes = hashes[order]
        self._spans = np.stack([starts, ends], 1)[order]

    def find(self, hashes: NDArray[np.uint64], most: int) -> list[list[tuple[int, int]]]:
        """The earliest `most` spans of each hash."""
        lows = self._hashes.searchsorted(hashes)
        highs = np.minimum(self._hashes.searchsorted(hashes, "right"), lows + most)
        return [
            [(start, end) for start, end in self._spans[low:high].tolist()]
            for low, high in zip(lows.tolist(), highs.tolist(), strict=True)
        ]

    def first(self, hashes: NDArray[np.uint64]) -> list[tuple[int, int]]:
        """The earliest span of each hash, all of which occur."""
        return [span for [span] in self.find(hashes, 1)]


def locate(
    hashes: NDArray[np.uint64], documents: Sequence[Document], found: Sequence[Occurrences]
) -> list[tuple[Span, ...]]:
    """Each hash's spans in the documents' `text`, given their occurrences in `plain`."""
    spans: list[list[Span]] = [[] for _ in hashes]
    for number, (document, occurrences) in enumerate(zip(documents, found, strict=True)):
        plain = occurrences.find(hashes, MOST_SPANS)
        located = iter(document.locate_plain([span for some in plain for span in some]))
        for row, some in zip(spans, plain, strict=True):
            row += (Span(number, start, end) for start, end in islice(located, len(some)))
    return [tuple(row) for row in spans]
