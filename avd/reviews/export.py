"""Decisions as CSV for a spreadsheet, or as JSON for a program."""

import json
from collections.abc import Iterable
from typing import Any

import msgspec

from avd.folders.spreadsheet import csv_header, csv_row
from avd.reviews.history import Entry

_COLUMNS = ("problem", "person", "state", "standing", "note", "time", "reviewer")
_RESULT_COLUMNS = ("verdict", "probability", "log10_lr", "method", "model", "reference", "language")


def as_json(entries: Iterable[Entry]) -> str:
    return json.dumps([_record(entry) for entry in entries], indent=2) + "\n"


def as_csv(entries: Iterable[Entry]) -> str:
    rows = [csv_header((*_COLUMNS, *_RESULT_COLUMNS, "unknown", "known"))]
    for record in map(_record, entries):
        cells = [record[column] for column in _COLUMNS]
        cells += [record["result"].get(column) for column in _RESULT_COLUMNS]
        rows.append(csv_row((*cells, record["unknown"], " ".join(record["known"]))))
    return "".join(rows)


def _record(entry: Entry) -> dict[str, Any]:
    decision = entry.decision
    return {
        "problem": entry.problem,
        "person": entry.person,
        "state": decision.state,
        "standing": entry.standing,
        "note": decision.note,
        "time": msgspec.to_builtins(decision.time),
        "reviewer": decision.reviewer,
        "result": msgspec.to_builtins(decision.result),
        "unknown": decision.subject.unknown,
        "known": decision.subject.known,
    }
