"""Find the closing list of references in normalised text."""

import re
from itertools import pairwise

from avd.documents.editing import Spans

_HEADINGS = """
    references, reference list, list of references, references cited, bibliography, works cited,
    work cited, works consulted, literature cited, literature, sources, citations,
    referenties, literatuur, literatuurlijst, bronnen, bronnenlijst, bronvermelding, bibliografie,
    références, références bibliographiques, bibliographie, ouvrages cités,
    literatur, literaturverzeichnis, quellen, quellenverzeichnis,
    βιβλιογραφία, βιβλιογραφια, αναφορές, αναφορες, βιβλιογραφικές αναφορές, πηγές, πηγες,
    παραπομπές, bibliografia, riferimenti, riferimenti bibliografici, literatura, piśmiennictwo,
    źródła, referências, referências bibliográficas, referencias, referencias bibliográficas,
    bibliografía, obras citadas, fuentes, литература, список литературы, библиография, 参考文献
"""
_SPELLINGS = sorted(
    {
        spelling
        for heading in map(str.strip, _HEADINGS.split(","))
        for spelling in (
            heading.capitalize(),
            heading.title(),
            heading.title().replace(" Of ", " of "),
            heading.upper(),
        )
    },
    key=lambda spelling: (-len(spelling), spelling),
)
# Each of these patterns is compiled on first use: most texts never get that far.
_HEADING = f"(?:{'|'.join(_SPELLINGS)})(?![a-zA-Z])"
_DECORATION = r"""(?:(?<=[.!?")\]] )(?:\d{1,2}|[IVX]{1,4})\.? |#+ |\*+)$"""
_ENTRY = r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|\bn\.d\.|https?://|\bdoi:|\b(?:pp|σελ)\. "
_ENTRY_STARTS = ("15", "16", "17", "18", "19", "20", "n.d.", "http", "doi:", "pp. ", "σελ. ")
_FIRST_WORD = r"""[ :.*=#-]*(?:[^ :.*=#a-zß-ÿά-ώа-я,;-]|(?:van|von|de|del|di|da|le|al)\b|http)"""
_APPENDIX = (
    r" (?:Appendi(?:x|ces)|APPENDI(?:X|CES)|Bijlage|Anhang|Annexe|Anexo|Apéndice|Παράρτημα)\b"
)

_LONGEST_ENTRY = 450
# Only a text as long as a thesis is searched for a list that appendices follow.
_THESIS_CHARACTERS = 15_000
_NAMES_SHARE = 0.3


def find_references(text: str) -> Spans:
    """A heading, then entries up to the end or an appendix: dates close together, and names."""
    tail = text[-_LONGEST_ENTRY:]
    if len(text) <= _THESIS_CHARACTERS and not any(map(tail.__contains__, _ENTRY_STARTS)):
        return []
    resume = 0
    for heading in re.finditer(_HEADING, text):
        start, first = heading.span()
        if start < resume or not start or not re.compile(_FIRST_WORD).match(text, first):
            continue
        resume = _last_entry(text, first)
        appendix = re.compile(_APPENDIX).search(text, first, resume + _LONGEST_ENTRY)
        end = appendix.start() if appendix else len(text)
        if first < resume >= end - _LONGEST_ENTRY and _is_list(text[first:end]):
            decoration = re.compile(_DECORATION).search(text, max(0, start - 8), start)
            return [(decoration.start() if decoration else start, end)]
        # A long run of dates is not walked again for every heading inside it.
        if resume - first < 10 * _LONGEST_ENTRY:
            resume = 0
    return []


def _last_entry(text: str, position: int) -> int:
    entry = re.compile(_ENTRY)
    while match := entry.search(text, position, position + _LONGEST_ENTRY):
        position = match.end()
    return position


def _is_list(text: str) -> bool:
    words = [word.lstrip("\"'([*_") for word in text.split()]
    names = sum(not word[:1].islower() or "/" in word for word in words)
    # Prose runs on in lower case for longer than any title does.
    stops = [-1, *(i for i, word in enumerate(words) if not word[:1].islower()), len(words)]
    longest = max(after - before for before, after in pairwise(stops))
    return names >= _NAMES_SHARE * len(words) and (longest <= 30 or len(words) > 500)
