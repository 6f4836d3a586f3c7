"""File names as text."""


def encodable(name: str) -> str:
    """A path or name that can be encoded: bytes that are not UTF-8 appear as `\\xe9`."""
    if name.isascii():
        return name
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
