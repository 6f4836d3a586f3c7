"""Bytes to text."""


def decode(data: bytes, declared: str | None = None, *, html: bool = False) -> str:
    """A byte-order mark decides, then the declared encoding, then UTF-8, then detection."""
    # Imported here: a client that only lists folders should not wait for it.
    import bs4

    encodings = [declared, "utf-8"] if declared else ["utf-8"]
    return bs4.UnicodeDammit(data, user_encodings=encodings, is_html=html).unicode_markup or ""


def without_surrogates(text: str) -> str:
    """Join the halves of surrogate pairs, and replace a half that stands alone."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
