"""Truth files and answers files: a value for each problem's id."""

import csv
import math
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from avd.documents.decoding import decode
from avd.documents.files import read_bytes
from avd.documents.limits import MAX_TABLE_BYTES
from avd.documents.naming import encodable
from avd.errors import AvdError
from avd.folders.layout import Layout, some
from avd.folders.pairs import parse_record
from avd.folders.spreadsheet import unguard

Value = TypeVar("Value")

_LABELS = dict.fromkeys(("y", "yes", "true", "1", "1.0", "same"), True) | dict.fromkeys(
    ("n", "no", "false", "0", "0.0", "different"), False
)
_ID_COLUMNS = ("id", "problem", "name")
_TRUTH_COLUMNS = ("same", "truth", "label", "value", "answer")
_ANSWER_COLUMNS = ("value", "score", "answer")
_SPACED = re.compile(r"(.*\S)\s+(\S+)")


def read_truth(path: str | os.PathLike[str]) -> dict[str, bool]:
    """Read "id Y" lines, CSV, or PAN's truth.jsonl. True stands for the same author."""
    return _read(os.fspath(path), _TRUTH_COLUMNS, _label, "an id, then Y or N")


def read_answers(path: str | os.PathLike[str]) -> dict[str, float]:
    """Read "id score" lines, CSV with a score column, or PAN's answers.jsonl."""
    return _read(os.fspath(path), _ANSWER_COLUMNS, _score, "an id, then a score from 0 to 1")


def workspace_truth(layout: Layout) -> dict[str, bool]:
    """The labels in all of a workspace's truth files, under the layout's ids where they match.

    A truth file names the problems beside it. The result is empty if there is none.
    """
    truth: dict[str, bool] = {}
    for path in layout.truth:
        parent = os.path.dirname(path)
        folder = layout.folders[parent]
        prefix = "" if parent == layout.root or folder.pairs else f"{folder.name}/"
        for key, same in read_truth(path).items():
            key = folder.name if folder.problems and folder.name.endswith(key) else prefix + key
            if truth.setdefault(key, same) != same:
                raise AvdError(
                    "repeated_id",
                    f"{encodable(path)}: another truth file gives {key} the opposite label. "
                    "Keep one of them.",
                )
    ids = [problem.id for problem in layout.problems] + [fault.id for fault in layout.faults]
    return respell(truth, ids)


def respell(values: Mapping[str, Value], ids: Iterable[str]) -> dict[str, Value]:
    """The values, with a key that differs from one of `ids` only in case or form spelled as it."""
    exact = set(ids)
    spellings = {_folded(key): key for key in sorted(exact.difference(values))}
    return {
        key if key in exact else spellings.pop(_folded(key), key): value
        for key, value in values.items()
    }


def require_labels(truth: Mapping[str, bool], ids: Iterable[str], source: str) -> dict[str, bool]:
    """The label of each id, in order. Raises AvdError that names the ids which have none."""
    wanted = list(ids)
    labels = respell(truth, wanted)
    if missing := [key for key in wanted if key not in labels]:
        raise AvdError(
            "missing_id",
            f"{encodable(source)}: there is no label for {some(missing)}. "
            f'Give each a line such as "{missing[0]} Y" in truth.txt.',
        )
    return {key: labels[key] for key in wanted}


def _folded(key: str) -> str:
    return " ".join(unicodedata.normalize("NFC", key).casefold().replace("\\", "/").split())


def _label(text: str) -> bool | None:
    return _LABELS.get(text.lower())


def _score(text: str) -> float | None:
    try:
        score = float(text.replace(",", "."))
    except ValueError:
        score = math.nan
    return score if 0 <= score <= 1 else None


def _read(
    path: str, columns: tuple[str, ...], parse: Callable[[str], Value | None], form: str
) -> dict[str, Value]:
    name = encodable(path)
    lines = [
        (number, line.strip())
        for number, line in enumerate(decode(read_bytes(path, MAX_TABLE_BYTES)).splitlines(), 1)
        if line.strip(" \t\xa0,;\x1a\ufeff")
    ]
    values: dict[str, Value] = {}
    for number, key, text in _rows(lines, columns, parse):
        key, value = key.strip(" \t\xa0\ufeff"), parse(text.strip())
        if not key or value is None:
            shown = dict(lines)[number][:60]
            raise AvdError("bad_line", f"{name}, line {number}: {shown!r} should give {form}.")
        if key in values:
            raise AvdError(
                "repeated_id", f"{name}, line {number}: {key} is repeated. Keep one of its lines."
            )
        values[key] = value
    if not values:
        raise AvdError("empty_file", f"{name}: it is empty. Each line should give {form}.")
    return values


def _rows(
    lines: list[tuple[int, str]], columns: tuple[str, ...], parse: Callable[[str], object]
) -> Iterator[tuple[int, str, str]]:
    """Line number, id and value. The last two are empty where the line cannot be understood."""
    if lines and lines[0][1].startswith("{"):
        for number, line in lines:
            try:
                record = parse_record(line)
            except ValueError:
                record = {}
            value = next((record[column] for column in columns if column in record), "")
            yield number, str(record.get("id", "")), str(value)
        return
    for index, (_, line) in enumerate(lines[:10]):
        for delimiter in "\t;, ":
            header = [cell.strip().lower() for cell in _cells(line, delimiter)]
            places = [
                next((header.index(name) for name in names if name in header), None)
                for names in (_ID_COLUMNS, columns)
            ]
            if places[0] is None or places[1] is None:
                continue
            for number, row in lines[index + 1 :]:
                if delimiter == " " and places == [0, 1] and len(header) == 2:
                    yield number, *_split(row, parse)
                    continue
                cells = _cells(row, delimiter) + [""] * len(header)
                yield number, unguard(cells[places[0]]), cells[places[1]]
            return
    for number, line in lines:
        key, value = _split(line, parse)
        if key or not line.startswith("#"):
            yield number, key, value


def _split(line: str, parse: Callable[[str], object]) -> tuple[str, str]:
    """Without a header the value comes last, so that an id may hold spaces."""
    spaced = _SPACED.fullmatch(line)
    readings = [_cells(line, "\t"), _cells(line, ";")]
    if spaced and not spaced[1].endswith(","):
        key = spaced[1]
        readings.append([key[1:-1] if key[0] == key[-1] == '"' else key, spaced[2]])
    for cells in (*readings, _cells(line, ",")):
        if len(cells) >= 2 and not any(cells[2:]) and parse(cells[1].strip()) is not None:
            return cells[0], cells[1]
    return "", ""


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
