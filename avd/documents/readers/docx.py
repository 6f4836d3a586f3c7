"""Word documents. Headers, footers, notes and comments lie in parts that are never opened."""

import re

from avd.documents.readers import Extract
from avd.documents.readers.markup import (
    Element,
    Kind,
    attribute,
    flatten,
    local_name,
    paragraph_kind,
)

_TEXT = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"} | dict.fromkeys(
    # Fallback repeats its neighbour's content for older programs.
    ("del", "moveFrom", "Fallback", "oMath", "pPr", "rPr", "sdtPr", "rt"),
    "",
)
_CONTENTS = re.compile(r"toc ?(?:\d|heading)", re.IGNORECASE)
_UNREAD = "it embeds another document, which was not read. Open it in Word and save it again."


def docx_text(document: Element, styles: Element | None) -> Extract:
    by_id = {
        attribute(style, "styleId"): style
        for style in (styles.iterfind("{*}style") if styles is not None else ())
    }
    _join_at_deleted_marks(document)

    def classify(element: Element) -> Kind | str:
        name = local_name(element)
        if name == "t":
            return element.text or ""
        if name == "p":
            return _classify_paragraph(element, by_id)
        if name == "r" and _is_on(element.find("{*}rPr/{*}vanish")):
            return ""
        if name == "sdt" and _is_on(element.find("{*}sdtPr/{*}showingPlcHdr")):
            return ""
        return _TEXT.get(name, Kind.INLINE)

    notes = () if document.find(".//{*}altChunk") is None else (_UNREAD,)
    return Extract(flatten(document, classify, mixed=False), notes)


def _classify_paragraph(paragraph: Element, styles: dict[str, Element]) -> Kind | str:
    name = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
    indent = paragraph.find("{*}pPr/{*}ind")
    if (style := styles.get(name)) is not None:
        # A style's id is translated with the program; its name is not.
        name = attribute(style.find("{*}name"), "val")
        indent = style.find("{*}pPr/{*}ind") if indent is None else indent
    if _CONTENTS.match(name):
        return ""
    listed = paragraph.find("{*}pPr/{*}numPr") is not None or bool(attribute(indent, "hanging"))
    return paragraph_kind(name, attribute(indent, "left") or attribute(indent, "start"), listed)


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def _join_at_deleted_marks(document: Element) -> None:
    """A paragraph whose end mark is a tracked deletion runs on into the next."""
    for mark in reversed(document.findall(".//{*}p/{*}pPr/{*}rPr/{*}del")):
        paragraph = mark.getparent().getparent().getparent()
        following = paragraph.getnext()
        if following is not None and local_name(following) == "p":
            paragraph.extend(list(following))
