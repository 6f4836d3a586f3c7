"""Bytes to text."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4 import UnicodeDammit


def decode(data: bytes, declared: str | None = None, *, html: bool = False) -> str:
    """A byte-order mark decides, then the declared encoding, then UTF-8, then detection."""
    encodings = [declared, "utf-8"] if declared else ["utf-8"]
    return _decoder()(data, user_encodings=encodings, is_html=html).unicode_markup or ""


@cache
def _decoder() -> "type[UnicodeDammit]":
    """Imported on first use: a client that only lists folders should not wait for it."""
    import logging

    from bs4 import UnicodeDammit

    # It would write to stderr of every empty file, without naming it.
    logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())
    return UnicodeDammit


def without_surrogates(text: str) -> str:
    """Join the halves of surrogate pairs, and replace a half that stands alone."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
