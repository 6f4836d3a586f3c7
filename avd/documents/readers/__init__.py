"""One module a format. Each has `read(data: bytes) -> Extract`, and runs in a process apart.

A reader raises AvdError with the cause and the remedy; its caller adds the file's name.
"""

from typing import NamedTuple


class Extract(NamedTuple):
    """The author's running text, and sentences on anything that could not be read."""

    text: str
    notes: tuple[str, ...] = ()
