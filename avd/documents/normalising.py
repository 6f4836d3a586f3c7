"""Take out of a text what software decided, and keep what the writer decided.

Each step is guarded by a scan that runs at C speed, since most texts need few of them.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from avd.documents.editing import Editor
from avd.documents.lookalikes import restore_letters
from avd.documents.words import UNSPACED

_SHAPES = (
    dict.fromkeys("‘’‚‛‹›`´′‵ʼʹʻ＇᾽᾿᾽΄", "'")
    | dict.fromkeys("“”„‟«»″‶〝〞＂「」", '"')
    | dict.fromkeys("『』", "'")
    | dict.fromkeys("‐‑‒–—―−⁃⸺⸻﹘﹣－─", "-")
    # A word processor draws its own bullets, which only some formats keep as text.
    | dict.fromkeys("•◦▪▫●‣∙\uf0b7\uf0a7\u2800", " ")
    | dict.fromkeys("\u034f\u115f\u1160\u3164\uffa0\ufffc", "")
    | {"…": "...", "⋯": "...", "µ": "μ", "∆": "Δ", "ɑ": "a", "ɡ": "g", "օ": "o", "ս": "u"}
)
# Ligatures, and letters and digits in full width or in a mathematical alphabet.
_COMPATIBLE = re.compile("[\ufb00-\ufdff\ufe70-\ufefcĲĳ０-９Ａ-Ｚａ-ｚ\U0001d400-\U0001d7ff]")
_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")

_ORDINARY_ASCII = bytes(range(32, 127)).replace(b"`", b"") + b"\n"
_ORDINARY = re.compile("[\n -_a-~À-ıĴ-ɏΆ-ώЀ-ӿ\uac00-\ud7a3]++")
_GREEK_OR_CYRILLIC = re.compile("[\u0370-\u052f\u1f00-\u1fff]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_WIDE = f"[{UNSPACED}\u3001-\u303f\uff01-\uff60]"
_SPACE_BESIDE_WIDE = re.compile(f" (?:(?<={_WIDE} )|(?={_WIDE}))")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")
_ACCENT = re.compile("[\u0300-\u036f]")
_ACCENTED = re.compile(".[\u0300-\u036f]+")
# Autocorrect turns one, two or three hyphens into any dash. A line may break after a hyphen, so
# the space in "well- known" may be the wrap's.
_DASHES = re.compile(r"-(?:(?<=[^ -]-)[- ]+|-+)")
# Spelled with a fixed start, these are found faster than `str.replace` would find them.
_SPACES = re.compile("   *")
_APOSTROPHES = re.compile("''")


class Normalised(NamedTuple):
    """`rare` holds the source's characters beyond ASCII; `swapped`, its words of mixed scripts."""

    text: str
    rare: str
    swapped: list[str]
    unspaced: bool


def normalise(text: str, editor: Editor) -> Normalised:
    """One line with single spaces, straight quotes and plain hyphens. The source is in NFC."""
    # Dropping ASCII first shortens the search for other characters, unless they are the rule.
    sample = text[:100]
    dense = len(sample.encode()) > 1.5 * len(sample)
    rare = text if dense else text.encode().translate(None, _ORDINARY_ASCII).decode()
    text = text.replace("\n", " ")
    swapped: list[str] = []
    unspaced = False
    if rare:
        notable = "".join(sorted(set(_ORDINARY.sub("", rare))))
        if "\x1b" in notable:
            text = editor.sub(text, _COLOUR_CODE, "")
        for character in notable:
            if (shape := _shape(character)) != character:
                text = editor.replace(text, character, shape)
        if _ACCENT.search(notable):
            text = editor.sub(text, _ACCENTED, lambda m: unicodedata.normalize("NFC", m[0]))
        unspaced = _UNSPACED.search(notable) is not None
    text = single_spaced(text, editor)
    if unspaced:
        text = editor.sub(text, _SPACE_BESIDE_WIDE, "")
    if "-" in text:
        text = editor.sub(text, _DASHES, "-")
    if "'" in text:
        text = editor.sub(text, _APOSTROPHES, '"')
    if rare and _GREEK_OR_CYRILLIC.search(rare):
        text, swapped = restore_letters(text)
    return Normalised(text, rare, swapped, unspaced)


def single_spaced(text: str, editor: Editor) -> str:
    return editor.strip(editor.sub(text, _SPACES, " "))


@lru_cache(maxsize=4096)
def _shape(character: str) -> str:
    if character in _SHAPES:
        return _SHAPES[character]
    if "\x80" <= character <= "\x9f":
        # Windows punctuation that some earlier program took for Latin-1.
        return "".join(map(_shape, character.encode("latin-1").decode("cp1252", "ignore")))
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cf") or _VARIATION_SELECTOR.match(character):
        return ""
    return unicodedata.normalize("NFKC", character) if _COMPATIBLE.match(character) else character
