"""Count words, also in scripts that put no spaces between them."""

import re

IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Thai, Lao, Burmese and Khmer.
_SOUTH_EAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
UNSPACED = IDEOGRAPHS + _SOUTH_EAST_ASIAN

_CHARACTERS_A_WORD = (
    (re.compile(f"[{IDEOGRAPHS}]+"), 1.6),
    (re.compile(f"[{_SOUTH_EAST_ASIAN}]+"), 4.5),
)


def count_words(line: str, unspaced: bool = True) -> int:
    """Words in a text with single spaces. Pass False where no script without spaces occurs."""
    words = line.count(" ") + 1.0 if line else 0.0
    if unspaced and not line.isascii():
        for pattern, length in _CHARACTERS_A_WORD:
            if characters := sum(map(len, pattern.findall(line))):
                words += characters / length - 1
    return max(round(words), bool(line))
