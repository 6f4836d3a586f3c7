"""Running text from a tree of elements, for every format that is one."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from lxml import etree

from avd.documents.quotations import as_quotation

Element = Any
QUOTATION_STYLE = re.compile("quot|block(?: |_20_)?text", re.IGNORECASE)


class Kind(Enum):
    INLINE = auto()
    PARAGRAPH = auto()
    PREFORMATTED = auto()
    QUOTATION = auto()
    REPLY = auto()


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for a comment or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str) -> str:
    """An attribute's value in whichever namespace, or an empty string."""
    items = element.items() if element is not None else ()
    return next((value for key, value in items if key.rpartition("}")[2] == name), "")


def flatten(root: Element, classify: Callable[[Element], Kind | str], *, mixed: bool = True) -> str:
    """Walk a tree. `classify` gives an element's kind, or the text that stands for all of it.

    Without `mixed`, text between the elements is the file's own layout, and is passed over.
    """
    pieces: list[str] = []
    opened: list[tuple[Kind | str, int]] = []
    preformatted = 0
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        text = element.tail
        if event == "start":
            kind = classify(element)
            opened.append((kind, len(pieces)))
            if isinstance(kind, str):
                pieces.append(kind)
                walk.skip_subtree()
                continue
            if kind is not Kind.INLINE:
                pieces.append(_BREAK)
            preformatted += kind is Kind.PREFORMATTED
            text = element.text
        elif event == "end":
            kind, first = opened.pop()
            preformatted -= kind is Kind.PREFORMATTED
            if kind is Kind.QUOTATION or kind is Kind.REPLY:
                inner = _paragraphs(pieces[first:])
                pieces[first:] = [_BREAK, _set_apart(inner, kind)]
            if isinstance(kind, Kind) and kind is not Kind.INLINE:
                pieces.append(_BREAK)
        if mixed and text and opened:
            pieces.append(text if preformatted else _LAYOUT.sub(" ", text))
    return _paragraphs(pieces)


# No XML or HTML text can hold this character.
_BREAK = "\0"
_LAYOUT = re.compile(r"[\t\r\n][ \t\r\n]*")


def _paragraphs(pieces: list[str]) -> str:
    paragraphs = (paragraph.strip() for paragraph in "".join(pieces).split(_BREAK))
    return "\n\n".join(filter(None, paragraphs))


def _set_apart(text: str, kind: Kind) -> str:
    if kind is Kind.QUOTATION:
        return as_quotation(text)
    return "\n".join(f"> {line}" for line in text.splitlines())
