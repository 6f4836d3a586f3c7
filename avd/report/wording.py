"""How figures, terms, limits and errors are written, the same in a report and in avtui."""

import os

from msgspec.structs import replace

from avd.results import Answer, Result, Term

TERM_SIGNS = {
    "‹word›": "any word",
    "‹Word›": "any word with a capital",
    "‹2-3 words›": "so many words between two marks",
    "‹5 long›": "a word of that many letters",
    "-ed": "a word's ending",
    "upo-": "a word's beginning",
    "[th]": "a run of characters",
    "␣": "a space",
}
PUBLISHED_METHOD = (
    "This method is kept for comparison, and is often wrong: base no decision about a person on it."
)


def limits(result: Result) -> tuple[str, ...]:
    """What a reader must know beside the finding."""
    return (PUBLISHED_METHOD,) * (result.method != "fusion") + result.warnings


def from_workspace(answer: Answer, root: str) -> Answer:
    """The answer with the paths in its error starting at the workspace."""
    if answer.error is None:
        return answer
    message = answer.error.message.replace(os.path.join(root, ""), "")
    return replace(answer, error=replace(answer.error, message=message))


def term_label(term: Term) -> str:
    """A space at either end is part of the term, so it has to show."""
    return term.term if term.term == term.term.strip(" ") else term.term.replace(" ", "␣")


def rate(frequency: float | None) -> str:
    """Per thousand."""
    return "–" if frequency is None else f"{frequency * 1000:.1f}"


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")
