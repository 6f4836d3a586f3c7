"""Answers as lines of text. A problem that failed is answered 0.5."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from avd.folders.spreadsheet import csv_header, csv_row
from avd.results import Answer
from avd.sentences import printable

_UNANSWERED = 0.5
_FIGURES = ("verdict", "probability", "score", "log10_lr", "strength", "posterior")
_GROUNDS = ("method", "model", "reference", "language")
_WORDS = ("known", "unknown", "left_out")
_COLUMNS = ("id", *_FIGURES, *_GROUNDS, *(f"words_{n}" for n in _WORDS), "warnings", "error")


class Format(NamedTuple):
    header: str
    line: Callable[[Answer], str]


def _text_line(answer: Answer) -> str:
    score = answer.result.score if answer.result else _UNANSWERED
    # Rounded, a verdict must not become "unanswered", nor a probability a certainty.
    shown = score if round(score, 6) in (0, _UNANSWERED, 1) else f"{score:.6f}"
    return f"{printable(answer.id)} {shown}\n"


def _json_line(answer: Answer) -> str:
    if answer.result:
        record = {"value": answer.result.score, **msgspec.to_builtins(answer.result)}
    else:
        record = {"value": _UNANSWERED, "score": _UNANSWERED, "error": answer.error}
    return msgspec.json.encode({"id": answer.id, **record}).decode() + "\n"


def _csv_line(answer: Answer) -> str:
    result = answer.result
    if result is None:
        cells = {
            "id": answer.id,
            "score": _UNANSWERED,
            "error": answer.error and answer.error.message,
        }
        return csv_row(map(cells.get, _COLUMNS))
    fields = [getattr(result, name) for name in (*_FIGURES, *_GROUNDS)]
    words = [getattr(result.words, name) for name in _WORDS]
    return csv_row([answer.id, *fields, *words, " ".join(result.warnings), None])


FORMATS = {
    "txt": Format("", _text_line),
    "jsonl": Format("", _json_line),
    "csv": Format(csv_header(_COLUMNS), _csv_line),
}
