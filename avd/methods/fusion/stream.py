"""Several texts tokenised as one, so that numpy is called once for all of them."""

from collections.abc import Sequence

import numpy as np

from avd.features.characters import IDEOGRAPH
from avd.features.phrases import RUN, hash_runs
from avd.features.tokens import tokenise
from avd.methods.fusion.arrays import Indices, LongHashes


class Stream:
    """`rows` and `character_rows` give the text of each token and character.

    What belongs to no text, or has been left out, has the row `size`.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.size = len(texts)
        self.text = " ".join(texts)
        self.tokens = tokenise(self.text)
        self.kinds = self.tokens.kinds.take(self.tokens.starts)
        self.offsets = np.cumsum([0] + [len(text) + 1 for text in texts])
        self.bounds = self.tokens.starts.searchsorted(self.offsets)
        numbers = np.arange(self.size, dtype=np.uint32)
        self.rows = numbers.repeat(np.diff(self.bounds))
        character_rows = numbers.repeat(np.diff(self.offsets))
        character_rows[self.offsets[1:] - 1] = self.size
        self.character_rows = character_rows[:-1]

    def leave_out(self, first: int, last: int) -> None:
        """Leave out the tokens from `first` to `last`, which are of one text."""
        self.rows[first : last + 1] = self.size
        self.character_rows[self.tokens.starts[first] : self.tokens.ends[last]] = self.size

    def lengths(self) -> Indices:
        """The tokens that each text has left."""
        return np.bincount(self.rows, minlength=self.size + 1)[: self.size]

    def runs(self) -> list[tuple[LongHashes, Indices]]:
        """For each text, a hash of every run of words, and the token number of every word."""
        words = (self.kinds >= IDEOGRAPH).nonzero()[0]
        ideographs = (self.kinds == IDEOGRAPH).nonzero()[0].searchsorted(self.bounds).tolist()
        bounds = words.searchsorted(self.bounds).tolist()
        short = hash_runs(self.tokens.hashes.take(words))
        found = []
        for row in range(self.size):
            start, end = bounds[row : row + 2]
            hashes = short[start : max(start, end - RUN + 1)]
            if 2 * (ideographs[row + 1] - ideographs[row]) > end - start:
                # Two ideographs count as a word.
                hashes = hashes[:-RUN] * np.uint64(3) + hashes[RUN:]
            found.append((hashes, words[start:end]))
        return found
