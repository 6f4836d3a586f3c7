"""The checks that come before every method: language, length and plain repetition."""

import os
from dataclasses import dataclass, replace

from avd.documents.document import Document
from avd.engine.languages import UNDETECTED, language_name, language_of
from avd.methods.interface import Problem
from avd.models.catalogue import ANY_LANGUAGE
from avd.options import Options

FEWEST_WORDS = 40
# The published methods do not weigh how much text they were given.
_FEW_WORDS = 150


@dataclass(frozen=True)
class Screened:
    """A problem as the method may see it. With an `obstacle`, no evidence is weighed."""

    problem: Problem
    warnings: tuple[str, ...]
    obstacle: str | None


def screen(problem: Problem, language: str, options: Options) -> Screened:
    unknown = problem.unknown
    warnings = [note for document in (unknown, *problem.known) for note in document.warnings]
    obstacle = None
    if not options.language:
        problem, obstacle = _same_language(problem, language, warnings)
    elif options.method == "fusion" and language != ANY_LANGUAGE:
        warnings += _seems_foreign(unknown, language)
    warnings += [
        f"The unknown is the same text as the known document {short_name(known)}."
        for known in problem.known
        if known.digest == unknown.digest
    ]
    known_words = sum([known.words for known in problem.known])
    words, side = min((unknown.words, "The unknown"), (known_words, "The known text"))
    if words < FEWEST_WORDS:
        obstacle = (
            f"{side} has {words} word{'s' * (words != 1)}, too few to show a style. "
            f"At least {FEWEST_WORDS} are needed, and several hundred for a clear answer."
        )
    elif words < _FEW_WORDS and options.method != "fusion":
        warnings.append(
            f"{side} has only {words} words, which {options.method} does not allow for. "
            "Do not rely on this result."
        )
    return Screened(problem, tuple(warnings), obstacle)


def short_name(document: Document) -> str:
    """Without its folder, so that a result is the same wherever the files lie."""
    return os.path.basename(document.name)


def _seems_foreign(unknown: Document, language: str) -> list[str]:
    seen = language_of(unknown)
    if seen in (language, UNDETECTED):
        return []
    return [
        f"The unknown reads as {language_name(seen)}, not {language_name(language)}. A model for "
        "another language favours 'same': leave out --language, unless you are sure of it."
    ]


def _same_language(
    problem: Problem, language: str, warnings: list[str]
) -> tuple[Problem, str | None]:
    """Leave out the known documents in other languages; it is an obstacle if none remains."""
    if language == UNDETECTED:
        warnings.append("The language could not be detected. If you know it, give --language.")
        return problem, None
    ours = language_name(language)
    if language_of(problem.unknown) == UNDETECTED:
        warnings.append(f"The unknown's language is mixed or unclear, and was taken as {ours}.")
    foreign = {
        known: language_name(theirs)
        for known in problem.known
        if (theirs := language_of(known)) not in (language, UNDETECTED)
    }
    if not foreign:
        return problem, None
    if len(foreign) == len(problem.known):
        theirs = " and ".join(sorted(set(foreign.values())))
        return problem, (
            f"The unknown is in {ours} and the known documents are in {theirs}. Style cannot "
            f"be compared across languages: add known documents in {ours}."
        )
    warnings += [
        f"{short_name(known)} is in {theirs}, not {ours}, and was left out."
        for known, theirs in foreign.items()
    ]
    kept = tuple(known for known in problem.known if known not in foreign)
    return replace(problem, known=kept, own=problem.own | {k.digest for k in foreign}), None
