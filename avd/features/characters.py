"""Text as arrays of code points, and what kind of character each one is."""

import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

# Kinds from LOWER on make up words. An IDEOGRAPH is a word by itself.
SPACE, PUNCTUATION, SYMBOL, IDEOGRAPH, LOWER, UPPER, DIGIT, MARK = range(1, 9)

_UNSPACED = ("CJK ", "HIRAGANA", "KATAKANA", "THAI CHARACTER", "LAO ", "KHMER ", "MYANMAR ")
_JOINERS = "\u200c\u200d"

# Filled as characters are met: all of Unicode would take 0.3 s of every start.
_KINDS = np.zeros(sys.maxunicode + 1, np.uint8)
_LOWERED = np.zeros(sys.maxunicode + 1, np.uint32)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def classify(codes: NDArray[np.uint32]) -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """Each code point's kind, and its lower case."""
    index = codes.astype(np.intp)
    kinds = _KINDS.take(index)
    if not kinds.all():
        for code in set(index[kinds == 0].tolist()):
            # The kind goes last: it tells other threads that the entry is complete.
            _LOWERED[code] = ord(chr(code).lower()[0].replace("ς", "σ"))
            _KINDS[code] = _kind(chr(code))
        kinds = _KINDS.take(index)
    return kinds, _LOWERED.take(index)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace():
        return SPACE
    if category[0] == "M" or character in _JOINERS:
        return MARK
    if category[0] == "N":
        return DIGIT
    if category[0] != "L":
        return PUNCTUATION if category[0] == "P" else SYMBOL
    if unicodedata.name(character, "").startswith(_UNSPACED):
        return IDEOGRAPH
    return UPPER if category in ("Lu", "Lt") else LOWER
