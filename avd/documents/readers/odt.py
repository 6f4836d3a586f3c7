"""OpenDocument text. Headers and footers lie in a part that is never opened."""

from avd.documents.readers import Extract
from avd.documents.readers.markup import (
    QUOTATION_STYLE,
    Element,
    Kind,
    attribute,
    flatten,
    local_name,
)

_TEXT = {"tab": "\t", "line-break": "\n", "s": " "} | dict.fromkeys(
    # tracked-changes holds what was deleted; insertions stand in the text itself.
    (
        *("tracked-changes", "annotation", "note", "table-of-content", "hidden-text", "script"),
        *("title", "desc", "number", "object", "binary-data", "forms", "ruby-text"),
    ),
    "",
)


def odt_text(content: Element, body: Element) -> Extract:
    parents, hidden = {}, set()
    for style in content.iterfind("{*}automatic-styles/{*}style"):
        parents[attribute(style, "name")] = attribute(style, "parent-style-name")
        if attribute(style.find("{*}text-properties"), "display") == "none":
            hidden.add(attribute(style, "name"))

    def classify(element: Element) -> Kind | str:
        name, style = local_name(element), attribute(element, "style-name")
        if style in hidden:
            return ""
        if name in ("p", "h"):
            quoted = QUOTATION_STYLE.search(parents.get(style, style))
            return Kind.QUOTATION if quoted else Kind.PARAGRAPH
        return _TEXT.get(name, Kind.INLINE)

    return Extract(flatten(body, classify))
