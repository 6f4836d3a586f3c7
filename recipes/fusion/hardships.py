"""Folders that the corpora lack, on which a calibration must learn to doubt itself."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from avd.documents.document import Document
from avd.methods.interface import Problem
from avd.training.examples import Example

_MARK = re.compile(r"[^\w\s']")


def in_house_style(examples: Sequence[Example], generator: random.Random) -> list[Example]:
    """Every text changed in the same way, as by one program, copyist or regional spelling."""
    letters = examples[0].problem.unknown.normalised.lower() if examples else ""
    old, new = (generator.choice([each for each in letters if each.isalpha()] or "a") for _ in "ab")
    changes: list[Callable[[str], str]] = [
        lambda text: _MARK.sub(r" \g<0> ", text),
        lambda text: _MARK.sub(lambda mark: "." * (mark[0] in ".!?"), text),
        lambda text: text.replace(f"{old} ", f"{old}{new} "),
        str.lower,
    ]
    change = generator.choice(changes)

    def changed(document: Document) -> Document:
        return Document(document.name, change(document.normalised))

    return [
        replace(
            each,
            problem=Problem(tuple(map(changed, each.problem.known)), changed(each.problem.unknown)),
        )
        for each in examples
    ]


def across_genres(
    ours: Sequence[Example], theirs: Sequence[Example], generator: random.Random
) -> list[Example]:
    """Known documents of one corpus, and unknowns of another."""
    turned = generator.choice((0, 0.5, 1))
    examples = []
    for pair in zip(ours, theirs, strict=False):
        first, second = pair[::-1] if generator.random() < turned else pair
        problem = Problem(first.problem.known, second.problem.unknown)
        examples.append(Example(problem, same=False))
    return examples
