"""Edit a text, quickly or with a record of where each character came from.

Cleaning is written once, against `Editor`. Only an explanation needs to map positions back, so
only then does it run again with a `Tracer`.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from operator import itemgetter

Spans = list[tuple[int, int]]
Replacement = str | Callable[[re.Match[str]], str]


class Editor:
    def replace(self, text: str, old: str, new: str) -> str:
        return text.replace(old, new)

    def sub(self, text: str, pattern: re.Pattern[str], new: Replacement) -> str:
        return pattern.sub(new, text)

    def splice(self, text: str, edits: Iterable[tuple[int, int, str]]) -> str:
        """Put each new text in place of `start:end`. Edits are in order and do not overlap."""
        pieces, position = [], 0
        for start, end, new in edits:
            pieces += [text[position:start], new]
            position = end
        return "".join([*pieces, text[position:]])

    def strip(self, text: str) -> str:
        return text.strip(" ")

    def locate(self, spans: Spans) -> Spans:
        """Where spans of the latest text lay in the first. Empty unless edits are traced."""
        return []


class Tracer(Editor):
    def __init__(self) -> None:
        # For each step, its edits as (new start, new end, old start, old end).
        self._steps: list[list[tuple[int, int, int, int]]] = []

    def replace(self, text: str, old: str, new: str) -> str:
        if len(old) == len(new):
            return text.replace(old, new)
        return self.sub(text, re.compile(re.escape(old)), new)

    def sub(self, text: str, pattern: re.Pattern[str], new: Replacement) -> str:
        edits = (
            (*m.span(), new if isinstance(new, str) else new(m)) for m in pattern.finditer(text)
        )
        return self.splice(text, edits)

    def splice(self, text: str, edits: Iterable[tuple[int, int, str]]) -> str:
        edits = [edit for edit in edits if text[edit[0] : edit[1]] != edit[2]]
        step, shift = [], 0
        for start, end, new in edits:
            step.append((start + shift, start + shift + len(new), start, end))
            shift += len(new) - (end - start)
        if step:
            self._steps.append(step)
        return super().splice(text, edits)

    def strip(self, text: str) -> str:
        text = self.splice(text, [(len(text.rstrip(" ")), len(text), "")])
        return self.splice(text, [(0, len(text) - len(text.lstrip(" ")), "")])

    def locate(self, spans: Spans) -> Spans:
        for step in reversed(self._steps):
            spans = [(_start(step, start), _end(step, end)) for start, end in spans]
        return [(start, max(start, end)) for start, end in spans]


_NEW_START = itemgetter(0)


def _start(step: list[tuple[int, int, int, int]], position: int) -> int:
    if not (index := bisect_right(step, position, key=_NEW_START)):
        return position
    _, new_end, old_start, old_end = step[index - 1]
    return old_start if position < new_end else old_end + position - new_end


def _end(step: list[tuple[int, int, int, int]], position: int) -> int:
    if not (index := bisect_left(step, position, key=_NEW_START)):
        return position
    _, new_end, _, old_end = step[index - 1]
    return old_end + max(0, position - new_end)
