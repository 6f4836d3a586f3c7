"""Find long quotations in normalised text, and tell them from a story's dialogue."""

import re

from avd.documents.editing import Spans
from avd.documents.words import count_words

# The length at which the APA's style sets a quotation apart.
LONG_WORDS = 40
# Beyond this, a missing mark is likelier than a quotation.
_LONGEST_WORDS = 600
_SHORTEST_CHARACTERS = 60

_DOUBLE = re.compile(
    r""" " (?<![^ (\[:：，-]") (?=[^"]) (?:[^"]++ | (?<=\ )"[^" ][^"]{0,80}(?<!\ )")*+ " """,
    re.VERBOSE,
)
_SINGLE = re.compile(r"'(?<= ')(?=[\w.\[])(?:[^']++|(?<=\w)'(?=\w)|(?<=s)'(?= [a-z]))++'(?!\w)")
_CITATION = re.compile(r"[.,]? ?(?:[(（][^()]{0,80}(?:\d|[Ii]bid)[^()]{0,30}[)）]|\[\d)")
_SAID = (
    r"(?:said|asked|cried|replied|sagte|fragte|rief|erwiderte|zei|vroeg|riep|dijo|preguntó|dit"
    r"|demanda|disse|chiese|perguntou|είπε|ρώτησε|powiedział|spytał)a?\b"
)
_SPEECH_TAG = re.compile(rf'(?<=,")|(?<=[?!]") [a-zß-ÿά-ώа-я]|,? {_SAID}')
_CAPITAL = r" ?[^\W\da-zß-ÿά-ώа-я]"
# One pattern a mark: with a fixed first character, a search is ten times faster.
_SPEECHES = (
    *(
        re.compile(rf"""{mark}(?:(?<=[?!].)|(?:(?<=^.)|(?<=[.!?"] .)|(?<=[。！？].)){_CAPITAL})""")
        for mark in "\"'"
    ),
    re.compile(rf'"(?:,? {_SAID}|(?<=[.!?]") - ")'),
    re.compile(rf"""-(?:(?<= -)[¿¡]|(?:(?<=^-)|(?<=[.!?"] -)){_CAPITAL})"""),
)


def find_quotations(text: str, words: int, unspaced: bool) -> Spans:
    """A long quotation with a citation always counts; one without, only outside dialogue."""
    cited: Spans = []
    uncited: Spans = []
    position = 0
    while '"' in text and (match := _DOUBLE.search(text, position)):
        start, end = match.span()
        position = start + 1
        spaced = text[start + 1] == " "
        if spaced != (text[end - 2] == " "):
            continue
        # With spaces inside its marks, as in French, a quotation looks like the gap between two.
        if spaced and not (_introduced(text, start) or _CITATION.match(text, end)):
            continue
        position = end
        if _is_long(text[start:end], unspaced):
            if _CITATION.match(text, end):
                cited.append((start, end))
            elif not _SPEECH_TAG.match(text, end):
                uncited.append((start, end))
    for match in _SINGLE.finditer(text) if "'" in text else ():
        start, end = match.span()
        if _is_long(text[start:end], unspaced):
            if _CITATION.match(text, end):
                cited.append((start, end))
            elif _introduced(text, start):
                uncited.append((start, end))
    if uncited and not _is_dialogue(text, words, uncited):
        cited += uncited
    outermost: Spans = []
    for start, end in sorted(cited):
        if not outermost or start >= outermost[-1][1]:
            outermost.append((start, end))
    return outermost


def _introduced(text: str, start: int) -> bool:
    return text.endswith(": ", 0, start)


def _is_long(quotation: str, unspaced: bool) -> bool:
    return (
        len(quotation) >= _SHORTEST_CHARACTERS
        and LONG_WORDS <= count_words(quotation, unspaced) <= _LONGEST_WORDS
    )


def _is_dialogue(text: str, words: int, quotations: Spans) -> bool:
    """Speeches open sentences, ask and exclaim, come in numbers, or make up most of the text."""
    if 2 * sum(end - start for start, end in quotations) > len(text):
        return True
    speeches = sum(len(pattern.findall(text)) for pattern in _SPEECHES)
    speeches += len(quotations) if len(quotations) > 4 else 0
    return speeches >= max(3, words // 1000)
