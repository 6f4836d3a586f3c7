"""People's names in a reviewer's notes."""

import re
import unicodedata
from collections.abc import Iterable

WITHHELD = "[another person]"
_WORD = re.compile(r"[^\W_]+")


def mentions(note: str, person: str) -> bool:
    """Whether the note holds the name of the person's folder, in any case or punctuation."""
    return withhold(note, [person]) != unicodedata.normalize("NFC", note)


def withhold(note: str, others: Iterable[str], own: str = "") -> str:
    """The note without the others' names. `own` stays whole even if it holds one of them."""
    note = unicodedata.normalize("NFC", note)
    folded = note.lower()
    own_words = _words(own)
    names = {words for words in map(_words, others) if words and words[0] in folded} - {own_words}
    if not names:
        return note
    longest_first = sorted(filter(None, {*names, own_words}), key=len, reverse=True)
    pattern = "|".join(map(_pattern, longest_first))
    return re.sub(
        pattern,
        lambda match: match[0] if _words(match[0].replace("/", " ")) == own_words else WITHHELD,
        note,
        flags=re.IGNORECASE,
    )


def _words(person: str) -> tuple[str, ...]:
    name = unicodedata.normalize("NFC", person.rpartition("/")[2])
    return tuple(_WORD.findall(name.lower()))


def _pattern(words: tuple[str, ...]) -> str:
    name = r"[\W_]+".join(words)
    # Chinese, Japanese and Korean names stand in a sentence with no space around them.
    wide = unicodedata.east_asian_width(name[0]) == "W"
    return name if wide else rf"(?<![^\W_]){name}(?![^\W_])"
