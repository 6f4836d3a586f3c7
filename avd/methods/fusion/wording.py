"""What a likelihood ratio is called, and what a reader should know about this one."""

from collections.abc import Iterator, Mapping
from math import exp

from avd.methods.fusion.calibration import Setting

_STRENGTHS = ((3, "very strong"), (2, "strong"), (1, "moderate"), (0.3, "weak"), (0, "negligible"))

# Texts of fewer tokens than this seldom reach a verdict.
_SHORT_UNKNOWN, _SHORT_KNOWN = 300, 500
_FEW_WRITERS = 15
_MORE_TEXTS = (
    "twenty or more other people's texts of the same kind, in the folder or with --reference"
)

NO_REFERENCE = (
    "The given reference has fewer than three other writers in this language, too few to show "
    "what is ordinary. Add more writers to it, or leave out --reference."
)
GENRES_DIFFER = (
    "The unknown seems to be another kind of text than the known documents. That changes anyone's "
    "style, so the difference counts for less. Known documents of the unknown's kind would help."
)


def strength(log10_lr: float) -> str:
    return next(name for least, name in _STRENGTHS if abs(log10_lr) >= least)


def limitations(figures: Mapping[str, float], setting: Setting, generic: bool) -> Iterator[str]:
    """What held the evidence back, and what would help. `generic` is the any-language model."""
    if exp(figures["unknown length"]) < _SHORT_UNKNOWN:
        yield "The unknown is short, which weakens the evidence. 500 words or more would help."
    if exp(figures["known length"]) < _SHORT_KNOWN:
        yield "There is little known text, which weakens the evidence. More of it would help."
    if setting == "alone" and generic:
        yield (
            "No model covers this language and there is no reference, so the evidence is very "
            f"weak. A careful verdict needs {_MORE_TEXTS}."
        )
    elif setting == "alone":
        yield (
            "Only the model's general reference was used, so likeness of genre is hard to tell "
            "from likeness of author, which weakens the evidence. "
            f"It would help to have {_MORE_TEXTS}."
        )
    elif figures["uncovered"] > 0.5:
        yield (
            "The reference is unlike these texts, which weakens the evidence. "
            f"It would help to have {_MORE_TEXTS}."
        )
    elif figures["eligible writers"] < _FEW_WRITERS:
        yield (
            "The reference has few other writers, which weakens the evidence. "
            f"It would help to have {_MORE_TEXTS}."
        )


def shared(words: int) -> str:
    return (
        f"{words:,} words of the unknown stand word for word in the known documents. "
        "They were left out of both sides, because a copy is not style."
    )


def misfit(name: str) -> str:
    return (
        f"The known document {name} is unlike the other known documents. "
        "Check that it is by the same person."
    )
