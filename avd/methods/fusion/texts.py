"""Some problems' texts, counted."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from avd.methods.fusion.arrays import Vectors
from avd.methods.fusion.copies import leave_out_copies
from avd.methods.fusion.profiles import Columns
from avd.methods.fusion.stream import Stream
from avd.methods.fusion.views import Lexicon, read_features, read_units
from avd.methods.interface import Problem

# The tokens at which a known document has half the say of a very long one.
_HALF_SAY = 300


class Texts:
    """A row a text: each problem's unknown, then its known documents.

    Passages that the two sides share are left out. `counts` is (rows, columns).
    """

    def __init__(self, problems: Sequence[Problem], lexicon: Lexicon, columns: Columns) -> None:
        self.documents = [each for one in problems for each in (one.unknown, *one.known)]
        bounds = list(accumulate([1 + len(problem.known) for problem in problems], initial=0))
        self.unknown = bounds[:-1]
        self.known = [slice(low + 1, high) for low, high in pairwise(bounds)]

        self.stream = Stream([document.normalised for document in self.documents])
        self.runs = runs = self.stream.runs()
        self.copies = [
            leave_out_copies(self.stream, runs[unknown], runs[known])
            for unknown, known in zip(self.unknown, self.known, strict=True)
        ]
        self.units = read_units(self.stream, lexicon)
        self.features = read_features(self.units, self.stream.size)
        self.columns = columns.find(self.features.slots)

        rows, width = self.stream.size, len(columns) + 1
        cells = self.features.rows * np.uint32(width)
        cells += self.columns
        counts = np.bincount(cells, minlength=(rows + 1) * width).reshape(-1, width)
        self.counts: Vectors = counts[:rows, :-1].astype(np.float32)
        self.lengths: Vectors = np.maximum(self.stream.lengths(), 1).astype(np.float32)

        # Row 2p of `sides` averages problem p's known documents, and row 2p + 1 is its unknown.
        say = self.lengths / (self.lengths + _HALF_SAY)
        self.sides = np.zeros((2 * len(problems), rows), np.float32)
        for number, (unknown, known) in enumerate(zip(self.unknown, self.known, strict=True)):
            self.sides[2 * number, known] = say[known]
            self.sides[2 * number + 1, unknown] = 1
        self.sides /= self.sides.sum(1, keepdims=True)
