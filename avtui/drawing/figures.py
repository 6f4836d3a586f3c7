"""Numbers as bars, columns and short words."""

from collections.abc import Sequence
from math import ceil

from textual.content import Content

from avd.results import Verdict
from avtui.drawing.styles import DIFFERENT, MUTED, SAME, VERDICT_SIGNS, VERDICT_STYLES

_LEVELS = " ▁▂▃▄▅▆▇█"


def gauge(share: float, width: int, style: str) -> Content:
    """A heavy line along a dotted track, so that it reads without colour."""
    filled, half = divmod(round(min(max(share, 0), 1) * width * 2), 2)
    return Content.assemble(
        ("━" * filled + "╸" * half, style), ("·" * (width - filled - half), MUTED)
    )


def bar(share: float, width: int, style: str) -> Content:
    return Content.styled(("■" * round(min(share, 1) * width)).ljust(width), style)


def balance(value: float, largest: float, side: int) -> Content:
    """A bar from a middle line: leftwards for "different", rightwards for "same"."""
    blocks = "■" * round(min(abs(value) / largest, 1) * side) if largest else ""
    return Content.assemble(
        ((blocks if value < 0 else "").rjust(side), DIFFERENT),
        ("│", MUTED),
        ((blocks if value > 0 else "").ljust(side), SAME),
    )


def columns(values: Sequence[float], largest: float, height: int = 1) -> list[str]:
    """A column chart, top line first. Anything above zero shows."""
    eighths = [ceil(value / largest * height * 8) if largest else 0 for value in values]
    return [
        "".join(_LEVELS[min(max(size - floor * 8, 0), 8)] for size in eighths)
        for floor in reversed(range(height))
    ]


def verdict_label(verdict: Verdict) -> Content:
    return Content.styled(f"{VERDICT_SIGNS[verdict]} {verdict}", VERDICT_STYLES[verdict])


def age(seconds: float) -> str:
    for unit, length in (("y", 31_557_600), ("d", 86_400), ("h", 3_600), ("m", 60)):
        if seconds >= length:
            return f"{int(seconds // length)}{unit}"
    return "now"
