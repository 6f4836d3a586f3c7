"""Rich Text Format."""

import re

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from avd.documents.decoding import decode, without_surrogates
from avd.documents.readers import Extract
from avd.documents.readers.blocks import is_indented, mark_indented
from avd.errors import AvdError

_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\.|[{}]|[^\\{}]+", re.DOTALL)
_PICTURE_DATA = re.compile(r"(?:[0-9a-fA-F]{60,}\s*)+")
# striprtf would print a "|" for each cell and a label for each list item.
_RENAMED = {"cell": "\\par ", "nestcell": "\\par ", "listtext": "\\pntext "}
# A noncharacter, which carries the mark of an indented paragraph through striprtf.
_INDENT = "\uffff"


def read(data: bytes) -> Extract:
    binary = b"\\bin" in data
    if binary:
        data = remove_pict_groups(data.decode("latin-1")).encode("latin-1")  # type: ignore[no-untyped-call]
    # Taking binary pictures out leaves their opening braces behind.
    source = _shown(_PICTURE_DATA.sub("", decode(data)), check_braces=not binary)
    # The outer braces make a whole document of a fragment, such as pandoc writes.
    text = rtf_to_text(f"{{{source}}}", errors="replace")  # type: ignore[no-untyped-call]
    lines = [(line.replace(_INDENT, ""), _INDENT in line) for line in text.split("\n")]
    return Extract(without_surrogates("\n".join(mark_indented(lines))))


def _shown(source: str, check_braces: bool) -> str:
    """The source less tracked deletions and hidden text, which striprtf would keep."""
    pieces = []
    groups: list[frozenset[str]] = [frozenset()]
    indents: dict[str, int] = {}
    for match in _TOKEN.finditer(source):
        token, word = match[0], match[1]
        if word == "pard":
            indents = {}
        elif word in ("li", "fi"):
            indents[word] = int(match[2] or 0)
        elif word == "par" and indents.get("fi", 0) >= 0 and is_indented(indents.get("li", 0) / 20):
            pieces.append(_INDENT)
        if token == "{":
            groups.append(groups[-1])
        elif token == "}":
            groups = groups[:-1] or groups
        elif word in ("deleted", "v"):
            groups[-1] = groups[-1] - {word} if match[2] == "0" else groups[-1] | {word}
            continue
        elif word == "plain":
            groups[-1] = frozenset()
        elif groups[-1]:
            continue
        # Given this keyword, striprtf appends the link's address to its text.
        pieces.append(_RENAMED.get(word, token.replace("HYPERLINK", "")))
    if (check_braces and len(groups) > 1) or not source.rstrip("\0 \r\n\t").endswith("}"):
        raise AvdError("damaged_file", "it is cut off. Copy it again, or ask for a new copy.")
    return "".join(pieces)
