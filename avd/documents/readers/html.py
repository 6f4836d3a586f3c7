"""Web pages, and HTML inside mail and Markdown."""

import re

from lxml import etree

from avd.documents.decoding import decode
from avd.documents.readers import Extract
from avd.documents.readers.markup import Element, Kind, flatten, local_name, paragraph_kind
from avd.errors import AvdError

_SKIPPED = re.compile(
    "head|title|script|style|noscript|template|nav|aside|footer|del|svg|math|iframe|object|canvas"
    "|audio|video|button|select|textarea|dialog|figcaption|rt|rp|xml"
)
_PARAGRAPHS = re.compile(
    "p|div|h[1-6]|li|dt|dd|td|th|caption|section|article|main|header|address|hr|figure|summary"
    "|center|ul|ol|table"
)
# The names that Word, LibreOffice, pandoc and mail programs give to what is not running text.
_ASIDE = re.compile(
    r"""footnote-ref|footnotes|sd(?:foot|end)note\w*|doc-(?:noteref|endnotes|toc)|navigation|banner
    |contentinfo|msocom\w+|MsoCommentReference|Mso(?:Foot|End)note(?:Reference|Text)|msoDel
    |gmail_signature|moz-signature|Signature""",
    re.VERBOSE,
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-list\s*:\s*ignore", re.I)
_LEFT_MARGIN = re.compile(r"margin-left\s*:([^;]*)")
_HANGING = re.compile(r"text-indent\s*:\s*-")


def read(data: bytes) -> Extract:
    return Extract(html_text(decode(data, html=True)))


def html_text(markup: str, *, is_mail: bool = False) -> str:
    """In mail, a block quotation is a quoted reply, and comes out under ">" marks."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    # The parser would drop what follows a closing tag, which a browser shows.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", markup).encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise AvdError("damaged_file", "its HTML cannot be read to the end. Save it as plain text.")
    if root is None:
        return ""
    for quote in root.iter("q"):
        quote.text = f"“{quote.text or ''}"
        quote.tail = f"”{quote.tail or ''}"
    main = root.find(".//main")
    return flatten(root if main is None else main, lambda element: _classify(element, is_mail))


def _classify(element: Element, is_mail: bool) -> Kind | str:
    name = local_name(element)
    if _SKIPPED.fullmatch(name) or (element.attrib and _is_aside(element)):
        return ""
    if name == "header" and next(element.iterancestors("article", "main", "section"), None) is None:
        return ""
    if name == "br":
        return "\n"
    if name == "blockquote":
        return Kind.REPLY if is_mail else Kind.QUOTATION
    if name == "pre":
        return Kind.PREFORMATTED if element.find("code") is None else "\n"
    if name == "p" and element.attrib:
        style = element.get("style", "")
        margin = _LEFT_MARGIN.search(style)
        hanging = _HANGING.search(style) is not None
        return paragraph_kind(element.get("class", ""), margin[1] if margin else "", hanging)
    return Kind.PARAGRAPH if _PARAGRAPHS.fullmatch(name) else Kind.INLINE


def _is_aside(element: Element) -> bool:
    names = " ".join(element.get(key, "") for key in ("class", "id", "role")).split()
    return (
        "hidden" in element.attrib
        or element.get("title") in ("header", "footer")
        or _HIDDEN.search(element.get("style", "")) is not None
        or any(map(_ASIDE.fullmatch, names))
    )
