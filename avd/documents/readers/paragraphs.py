"""Join a PDF's lines into paragraphs, across hyphens, columns and pages."""

import re
import unicodedata
from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from avd.documents.readers.blocks import as_quotation, is_indented
from avd.documents.readers.pages import Line, line_pitch

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-‐]\r(?=([^\W\d_]+))")
# A line can break after these without any space being there.
_TIGHT = re.compile(r"\r(?:(?<=\w[-‐–—/]\r)|(?<=\xad\r)|(?=—\w)(?<=\w\r))")
_PREFIXES = frozenset(("self", "well", "non", "half", "anti", "semi"))
# So many lines with hardly a hyphen show that the program does not hyphenate.
_TELLING_LINES = 30


def running_text(lines: list[Line]) -> str:
    if not lines:
        return ""
    pitch = line_pitch(lines)
    width = median(line.right - line.left for line in lines)
    margin = Counter(round(line.left) for line in lines).most_common(1)[0][0]
    blocks: list[str] = []
    last = lines[0]
    for indented, group in groupby(lines, lambda line: is_indented(line.left - margin)):
        block = list(group)
        # A carriage return stands for a wrap until the hyphens are settled.
        joints = [_joint(above, below, pitch, width) for above, below in pairwise(block)]
        text = "".join(line.text + joint for line, joint in zip(block, [*joints, ""], strict=True))
        if blocks:
            introduced = blocks[-1].endswith(":")
            blocks.append(_joint(last, block[0], pitch, width))
            if indented and introduced and len({round(line.left / 3) for line in block}) == 1:
                text = as_quotation(text)
        blocks.append(text)
        last = block[-1]
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), "".join(blocks))
    if 2 * sum(line.spaced for line in lines) > len(lines):
        # This program keeps the spaces at which it wraps, so here there was none.
        text = text.replace("—\r", "—")
    return _TIGHT.sub("", _mend_words(text, len(lines))).replace("\r", " ").replace("\xad", "")


def _joint(above: Line, below: Line, pitch: float, width: float) -> str:
    if below.text.startswith(">"):
        return "\n"
    if above.text.endswith(("-", "‐", "\xad")) and below.text[:1].islower():
        return "\r"
    if above.bottom - below.bottom > 1.3 * pitch:
        return "\n\n"
    if above.right - above.left < 0.75 * width:
        return "\n"
    return " " if above.spaced else "\r"


def _mend_words(text: str, lines: int) -> str:
    """Drop the typesetter's hyphens and keep the writer's, going by the rest of the text."""
    breaks = [(head.lower(), tail.lower()) for head, tail in _BROKEN.findall(text)]
    if not breaks:
        return text
    unbroken = re.sub(r"\w+[-‐]\r\w+", " ", text).lower()
    words = set(re.findall(r"\w+", unbroken))
    compounds = set(re.findall(r"\b(\w++)[-‐](?=(\w+))", unbroken))
    typeset = len(breaks) > max(3, lines / 20) or any(head + tail in words for head, tail in breaks)

    def mend(match: re.Match[str]) -> str:
        head, tail = match[1].lower(), match[2].lower()
        halves = [len(half) > 2 and half in words for half in (head, tail)]
        if (head, tail) in compounds or (match[2][0].isupper() and not match[1].isupper()):
            written = True
        elif head + tail in words:
            written = False
        elif typeset:
            written = head in _PREFIXES or all(halves)
        else:
            plausible = lines > _TELLING_LINES and min(len(head), len(tail)) > 3
            written = head in _PREFIXES or any(halves) or plausible
        return f"{match[1]}-" if written else match[1]

    return _BROKEN.sub(mend, text)
