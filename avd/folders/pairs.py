"""pairs.jsonl, the layout of PAN 2020 and later, read a line at a time."""

import io
import json
import os
from collections.abc import Iterator

from msgspec import Struct

from avd.documents.decoding import decode
from avd.documents.files import open_file
from avd.documents.limits import MAX_LINE_BYTES, megabytes
from avd.documents.naming import encodable
from avd.errors import AvdError
from avd.folders.layout import Fault

_FORM = 'Each line must read {"id": "...", "pair": ["known text", "unknown text"]}.'


class Pair(Struct, frozen=True):
    """The first text of a line is the known, and the second the unknown."""

    id: str
    known: str
    unknown: str


def read_pairs(path: str | os.PathLike[str]) -> Iterator[Pair | Fault]:
    """Stream the pairs. A bad line or a repeated id yields a Fault, and the rest go on."""
    name = encodable(os.fspath(path))
    seen: set[str] = set()
    key = None
    for number, line in enumerate(_lines(os.fspath(path)), 1):
        if line is not None and not line.strip():
            continue
        key = f"line-{number}"
        try:
            if line is None:
                raise ValueError(f"it is longer than the limit of {megabytes(MAX_LINE_BYTES)}")
            record = parse_record(line)
            given = record.get("id")
            if not isinstance(given, str | int) or not str(given).strip():
                raise ValueError("it has no id")
            given = str(given).strip().encode("utf-8", "replace").decode()
            if given in seen:
                raise ValueError(f"the id {given} is repeated")
            seen.add(key := given)
            match record.get("pair"):
                case [str(known), str(unknown)]:
                    yield Pair(key, known, unknown)
                case _:
                    raise ValueError('"pair" is not a list of two texts')
        except ValueError as error:
            yield Fault(key, key, "bad_pair", f"{name}, line {number}: {error}. {_FORM}")
    if key is None:
        raise AvdError("no_problems", f"{name}: it is empty. {_FORM}")


def parse_record(line: str) -> dict[str, object]:
    """A line of JSON Lines, with its keys in lower case. Raises ValueError with the cause."""
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise ValueError("it is not a whole JSON object")
    return {key.strip().lower(): value for key, value in record.items()}


def _lines(path: str) -> Iterator[str | None]:
    """Each line, or None for one that is too long to hold."""
    with open(open_file(path)[0], "rb") as file:
        if b"\0" in file.peek(4)[:4]:
            raise AvdError(
                "bad_pairs", f"{encodable(path)}: JSON Lines must be UTF-8. Save it again as UTF-8."
            )
        # Latin-1 maps bytes one to one: this only splits at every kind of line end.
        lines = io.TextIOWrapper(file, "latin-1")
        while line := lines.readline(MAX_LINE_BYTES):
            if len(line) < MAX_LINE_BYTES:
                yield decode(line.encode("latin-1"))
                continue
            while line and not line.endswith("\n"):
                line = lines.readline(MAX_LINE_BYTES)
            yield None
