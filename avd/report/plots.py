"""The geometry of the plots, in percent of their width and height. The templates draw it."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from avd.results import Distribution, Result, Window

_PROBABILITY_BINS = 20


class Bar(NamedTuple):
    x: float
    width: float
    size: float
    kind: str


class Tick(NamedTuple):
    x: float
    label: str


class Plot(NamedTuple):
    """Bars that rise from a line, or fall from it if their `size` is negative."""

    bars: list[Bar]
    ticks: list[Tick]
    marker: float | None = None


def among_calibration(distribution: Distribution, log10_lr: float) -> Plot:
    """One author's problems above the line, two authors' below, and a marker for this one."""
    edges = distribution.edges
    bins = zip(pairwise(edges), distribution.same, distribution.different, strict=True)
    shown = [log10_lr, *(edge for ends, *shares in bins if any(shares) for edge in ends)]
    low, high = min(math.floor(min(shown)), -1), max(math.ceil(max(shown)), 1)
    tallest = max(*distribution.same, *distribution.different) or 1

    def x(value: float) -> float:
        return 100 * (value - low) / (high - low)

    bars = [
        Bar(x(left), x(right) - x(left), sign * 100 * share / tallest, kind)
        for kind, sign, shares in (
            ("for", 1, distribution.same),
            ("against", -1, distribution.different),
        )
        for (left, right), share in zip(pairwise(edges), shares, strict=True)
        if share
    ]
    powers = range(low, high + 1)
    ticks = [Tick(x(power), f"{10 ** abs(power):,}×" if power else "even") for power in powers]
    return Plot(bars, ticks, x(log10_lr))


def along_text(windows: Sequence[Window], length: int) -> Plot:
    """The evidence of each stretch. A full bar is at least 10 to 1, so that little looks little."""
    tallest = max(1.0, *(abs(window.log10_lr) for window in windows))
    ends = [min(one.span.end, later.span.start) for one, later in pairwise(windows)]
    bars = [
        Bar(
            100 * window.span.start / length,
            100 * (end - window.span.start) / length,
            100 * window.log10_lr / tallest,
            "for" if window.log10_lr > 0 else "against",
        )
        for window, end in zip(windows, [*ends, windows[-1].span.end], strict=True)
    ]
    return Plot(bars, [Tick(0, "start"), Tick(50, "middle"), Tick(100, "end")])


def histogram(results: Sequence[Result]) -> Plot:
    """Probabilities by verdict. A bin's bars are cumulative and tallest first, so they stack."""
    kinds = {"different": "against", "same": "for", "undecided": "neutral"}
    bins: list[list[str]] = [[] for _ in range(_PROBABILITY_BINS)]
    for result in results:
        number = min(int(result.probability * _PROBABILITY_BINS), _PROBABILITY_BINS - 1)
        bins[number].append(kinds[result.verdict])
    tallest, width = max(map(len, bins)), 100 / _PROBABILITY_BINS
    bars = []
    for number, members in enumerate(bins):
        left = len(members)
        for kind in kinds.values():
            if count := members.count(kind):
                bars.append(Bar(number * width, width, 100 * left / tallest, kind))
                left -= count
    return Plot(bars, [Tick(x, f"{x}%") for x in range(0, 101, 25)])
