"""What each meaning looks like. Each has a sign or a text attribute as well as its colour."""

from avd.results import Verdict

MUTED = "dim"
ACCENT = "$text-primary"
HEADING = "bold $text-primary"
KEY = "bold $text-accent"
FRESH = "bold $text-accent"
NOTICE = "$text-warning"
TROUBLE = "bold $text-error"
SAME = "$text-success"
DIFFERENT = "$text-error"
UNDECIDED = "$text-warning"

VERDICT_STYLES: dict[Verdict, str] = {"same": SAME, "different": DIFFERENT, "undecided": UNDECIDED}
VERDICT_SIGNS: dict[Verdict, str] = {"same": "=", "different": "≠", "undecided": "?"}

_AGAINST = "bold $text-error on $error-muted"
MARKS = {
    "for": "underline $text-success",
    "against": _AGAINST,
    "gap": _AGAINST,
    "shared": "italic $text-secondary on $secondary-muted",
    "left-out": "dim strike",
}
MARK_TERM = "reverse bold"


def leaning(contribution: float) -> str:
    return SAME if contribution >= 0 else DIFFERENT
