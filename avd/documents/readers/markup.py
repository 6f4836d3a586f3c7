"""Running text from a tree of elements, for every format that is one."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from lxml import etree

from avd.documents.readers.blocks import as_quotation, is_indented, mark_indented

Element = Any
# No XML or HTML text can hold the first of these, and the second is no character either.
_BREAK, _INDENT = "\0", "\uffff"
_LAYOUT = re.compile(r"[\t\r\n][ \t\r\n]*")
_QUOTATION_STYLE = re.compile("quot|block(?:[ -]|_20_)?text", re.IGNORECASE)
_LENGTH = re.compile(r"\s*(-?\d*\.?\d+)([a-z]*)")
# A length without a unit is Word's, in twentieths of a point.
_POINTS = {"": 0.05, "pt": 1, "px": 0.75, "em": 12, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72}


class Kind(Enum):
    INLINE = auto()
    PARAGRAPH = auto()
    INDENTED = auto()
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


def paragraph_kind(style: str, margin: str, hanging: bool) -> Kind:
    """By the name of its style and its left margin. A hanging first line is a list's."""
    if _QUOTATION_STYLE.search(style):
        return Kind.QUOTATION
    length = _LENGTH.match(margin)
    points = float(length[1]) * _POINTS.get(length[2], 0) if length else 0
    return Kind.INDENTED if is_indented(points) and not hanging else Kind.PARAGRAPH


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
                pieces.append(_BREAK + _INDENT if kind is Kind.INDENTED else _BREAK)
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


def _paragraphs(pieces: list[str]) -> str:
    paragraphs = [
        (text, paragraph.startswith(_INDENT))
        for paragraph in "".join(pieces).split(_BREAK)
        if (text := paragraph.removeprefix(_INDENT).strip())
    ]
    return "\n\n".join(mark_indented(paragraphs))


def _set_apart(text: str, kind: Kind) -> str:
    if kind is Kind.QUOTATION:
        return as_quotation(text)
    return "\n".join(f"> {line}" for line in text.splitlines())
