"""Markdown."""

import re

from markdown_it import MarkdownIt

from avd.documents.decoding import decode
from avd.documents.readers import Extract
from avd.documents.readers.html import html_text

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_FOOTNOTES = re.compile(r"^\[\^[^\]\s]+\]:.*(?:\n.+)*|\[\^[^\]\s]+\]", re.MULTILINE)
# In prose, an indented paragraph is a paragraph and not code.
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")


def read(data: bytes) -> Extract:
    source = "\n".join(decode(data).replace("\0", "").splitlines()) + "\n"
    source = _FOOTNOTES.sub("", _FRONT_MATTER.sub("", source))
    return Extract(html_text(_MARKDOWN.render(source)))
