"""How much is read. War and Peace is 3.2 million characters, on about 1,300 pages."""

from avd.errors import AvdError

MAX_CHARACTERS = 20_000_000
MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_PAGES = 5_000
MAX_LINE_BYTES = 50_000_000
MAX_TABLE_BYTES = 1_000_000_000
READER_SECONDS = 60.0
READER_MEMORY_BYTES = 2_000_000_000


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def too_long() -> AvdError:
    message = f"its text is longer than the limit of {MAX_CHARACTERS:,} characters. Split it."
    return AvdError("too_large", message)
