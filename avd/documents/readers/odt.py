"""OpenDocument text. Headers and footers lie in a part that is never opened."""

from avd.documents.readers import Extract
from avd.documents.readers.markup import (
    Element,
    Kind,
    attribute,
    flatten,
    local_name,
    paragraph_kind,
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
    kinds, hidden = {}, set()
    for style in content.iterfind("{*}automatic-styles/{*}style"):
        layout = style.find("{*}paragraph-properties")
        kinds[attribute(style, "name")] = paragraph_kind(
            attribute(style, "parent-style-name"),
            attribute(layout, "margin-left"),
            attribute(layout, "text-indent").startswith("-"),
        )
        if attribute(style.find("{*}text-properties"), "display") == "none":
            hidden.add(attribute(style, "name"))

    def classify(element: Element) -> Kind | str:
        name, style = local_name(element), attribute(element, "style-name")
        if style in hidden:
            return ""
        if name in ("p", "h"):
            return kinds.get(style) or paragraph_kind(style, "", False)
        return _TEXT.get(name, Kind.INLINE)

    return Extract(flatten(body, classify))
