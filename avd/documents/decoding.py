"""Bytes to text."""


def decode(data: bytes, declared: str | None = None, *, html: bool = False) -> str:
    """A byte-order mark decides, then valid UTF-8, then the declared encoding, then detection."""
    # Imported here: a client that only lists folders should not wait for it.
    import bs4

    encodings = ["utf-8", declared] if declared else ["utf-8"]
    return bs4.UnicodeDammit(data, user_encodings=encodings, is_html=html).unicode_markup or ""
