"""Undo the swapping of letters for their twins in another script.

A swap that leaves the page looking the same changes every character n-gram that it touches.
"""

import re
from functools import lru_cache

# Latin, Greek, Cyrillic; a full stop where the script has no twin. The first row wins.
_TWINS = """
    AΑА BΒВ CϹС EΕЕ HΗН IΙІ JͿЈ KΚК MΜМ NΝ. OΟО PΡР S.Ѕ TΤТ XΧХ YΥУ ZΖ. Q.Ԛ W.Ԝ YΥҮ Ë.Ё ÏΪЇ
    .ΓГ .ΠП .ΦФ aαа cϲс d.ԁ e.е h.һ iιі jϳј kκк l.ӏ oοо pρр q.ԛ s.ѕ uυ. vνѵ w.ԝ xχх yγу
    ë.ё ïϊї óό. è.ѐ
""".split()  # noqa: SIM905
_RANGES = ("A-Za-zÀ-ÖØ-öø-ɏ", "\u0370-\u03ff\u1f00-\u1fff", "\u0400-\u052f")
# Common letters without a twin: no swap can hide which script a text is in.
_TELLTALES = ("rtnRD", "ετσΣΔ", "илнИЛ")
# These stand beside Latin letters in ordinary science, as in TNFα, so they raise no alarm.
_SYMBOLS = frozenset("αικργχυ")

_INTO = [
    str.maketrans(
        {
            letter: row[script]
            for row in reversed(_TWINS)
            for letter in row
            if "." not in (letter, row[script]) and letter != row[script]
        }
    )
    for script in range(3)
]
_LETTER = [re.compile(f"[{letters}]") for letters in _RANGES]
_OTHERS = ["".join(_RANGES[:script] + _RANGES[script + 1 :]) for script in range(3)]
_FOREIGN = [re.compile(f"[{letters}]") for letters in _OTHERS]
_FOREIGN_ON = [re.compile(f"[{letters}][{''.join(_RANGES)}]*") for letters in _OTHERS]
_LONGEST_WORD = 60


def restore_letters(text: str) -> tuple[str, list[str]]:
    """The text, at the same length, with twins restored; and the words that mixed scripts."""
    if text.isascii():
        return text, []
    sample = text[:: len(text) // 1000 + 1]
    counts = [sum(map(sample.count, letters)) for letters in _TELLTALES]
    if not max(counts):
        return text, []
    main = counts.index(max(counts))
    pieces, mixed, position = [], [], 0
    for match in _FOREIGN_ON[main].finditer(text):
        start, end = match.span()
        while start > position and _LETTER[main].match(text, start - 1):
            start -= 1
        if end - start > _LONGEST_WORD:
            continue
        restored, suspect = _restore(text[start:end], main)
        if not suspect and restored != text[start:end] and _among_its_kind(text, start, end, main):
            continue
        pieces += [text[position:start], restored]
        position = end
        if suspect:
            mixed.append(restored)
    return "".join([*pieces, text[position:]]), mixed


def _among_its_kind(text: str, start: int, end: int, main: int) -> bool:
    """Whether a word stands in a foreign passage, as the Greek "Το" may in an English text."""
    around = text[max(0, start - 30) : start].split()[-1:] + text[end : end + 30].split()[:1]
    return _FOREIGN[main].search("".join(around).translate(_INTO[main])) is not None


@lru_cache(maxsize=4096)
def _restore(word: str, main: int) -> tuple[str, bool]:
    """Write a word in one script if its twins allow it, the text's own for choice."""
    present = [script for script in range(3) if _LETTER[script].search(word)]
    for script in (main, *present):
        restored = word.translate(_INTO[script])
        if not _FOREIGN[script].search(restored):
            swapped = {old for old, new in zip(word, restored, strict=True) if old != new}
            return restored, len(present) > 1 and not swapped <= _SYMBOLS
    return word, False
