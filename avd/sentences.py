"""A result in plain words, the same on every screen and page."""

from avd.results import Result

_FINDINGS = {
    "same": "one author wrote the known documents and the unknown",
    "different": "the unknown differs in style from the known documents",
}
_NOT_AN_ACCUSATION = (
    "That is a finding about style, not about conduct: genre, editing and time change style too."
)
# Controls, and the marks that reorder or break a line: in a name they could forge other output.
_UNPRINTABLE = (
    *range(0x20),
    *range(0x7F, 0xA0),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
    *range(0xD800, 0xE000),
)
_REPLACEMENTS = dict.fromkeys(_UNPRINTABLE, "\ufffd") | dict.fromkeys(map(ord, "\t\n\r"), " ")


def sentence(result: Result) -> str:
    """What the evidence supports and how strongly. `result.warnings` say what limits it."""
    if result.verdict == "undecided":
        return f"There is not enough evidence to say whether {_FINDINGS['same']}.{_lean(result)}"
    finding = _FINDINGS[result.verdict]
    if result.strength:
        supported = f"There is {result.strength} evidence that {finding}."
    else:
        supported = f"By the {result.method} method, {finding}."
    return supported if result.verdict == "same" else f"{supported} {_NOT_AN_ACCUSATION}"


def likelihood_ratio(log10_lr: float) -> str:
    """Such as "40 times more likely if the authors differ", which is said of the evidence."""
    times = 10 ** abs(log10_lr)
    if times < 1.05:
        return "equally likely with one author or two"
    rounded = f"{times:.1f}" if times < 9.95 else f"{float(f'{times:.2g}'):,.0f}"
    condition = "there is one author" if log10_lr > 0 else "the authors differ"
    return f"{rounded} times more likely if {condition}"


def percent(probability: float) -> str:
    """A probability that is never rounded to certainty."""
    if 0.01 <= probability <= 0.99:
        return f"{probability:.0%}"
    if 0.001 <= probability <= 0.999:
        return f"{probability:.1%}"
    return "<0.1%" if probability < 0.5 else ">99.9%"


def printable(text: str, keep: str = "") -> str:
    """A user's name or text with nothing left that a terminal would obey, but for `keep`."""
    if text.isprintable():
        return text
    return text.translate(_REPLACEMENTS | {ord(character): character for character in keep})


def _lean(result: Result) -> str:
    if 0.4 < result.probability < 0.6:
        return ""
    side = "one author" if result.probability > 0.5 else "a difference in style"
    return f" It leans towards {side}, too weakly to rely on."
