"""The term table and its totals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content

from avd.report.wording import TERM_SIGNS, rate, signed, term_label
from avd.results import Explanation, Result, Share, Term
from avtui.drawing.figures import balance, bar, verdict_label
from avtui.drawing.styles import ACCENT, MUTED, leaning
from avtui.drawing.text import BLANK, fit, flow, join, left, plain, prose, right, section, spread

_RATE = 7
_MOST_IMPOSTORS = 3


@dataclass(frozen=True)
class TermColumns:
    """The columns that fit a width. Terms are `weighed` where they add up to a likelihood ratio."""

    weighed: bool
    largest: float
    others: tuple[str, ...]
    term: int
    family: int
    side: int

    @classmethod
    def fitting(cls, result: Result, terms: tuple[Term, ...], width: int) -> "TermColumns":
        impostors = min(len(terms[0].impostors), _MOST_IMPOSTORS if width >= 72 else 1)
        others = tuple(f"imp. {number + 1}" for number in range(impostors))
        if not others and any(term.reference is not None for term in terms):
            others = ("ref.",)
        room = width - (2 + len(others)) * (_RATE + 1) - 10
        families = {term.family for term in terms}
        family = min(max(map(len, families)), room // 3) if room >= 44 and len(families) > 1 else 0
        room -= family + bool(family)
        longest = max(cell_len(term.term) for term in terms)
        term = max(min(longest + 1, max(room // 2, room - 12)), 8)
        side = min(max((room - term) // 2, 3), 24)
        largest = max(abs(term.contribution) for term in terms)
        return cls(result.log10_lr is not None, largest, others, term, family, side)

    def heading(self) -> Content:
        against, towards = ("different ", " same") if self.side >= 10 else ("≠ ", " =")
        scale = against.rjust(self.side) + "│" + towards.ljust(self.side)
        return join(
            [
                left("term", self.term),
                left("family", self.family) if self.family else BLANK,
                *(right(name, _RATE) for name in ("unknown", "known", *self.others)),
                right("weight" if self.weighed else "share", 6),
                plain(scale if self.weighed else "of distance" * (self.side >= 5)),
            ]
        ).stylize("bold")

    def line(self, term: Term) -> Content:
        others = term.impostors[: len(self.others)] or (term.reference,)[: len(self.others)]
        if self.weighed:
            weight = right(signed(term.contribution, 3), 6, leaning(term.contribution))
            picture = balance(term.contribution, self.largest, self.side)
        else:
            weight = right(f"{term.contribution:.1%}", 6)
            picture = bar(term.contribution / (self.largest or 1), 2 * self.side + 1, ACCENT)
        return join(
            [
                left(term_label(term), self.term),
                left(term.family, self.family, MUTED) if self.family else BLANK,
                right(rate(term.unknown), _RATE),
                right(rate(term.known), _RATE),
                *(right(rate(other), _RATE, MUTED) for other in others),
                weight,
                picture,
            ]
        )


def totals_panel(result: Result, explanation: Explanation, width: int) -> list[Content]:
    """Totals by family, and how to read the table."""
    if result.log10_lr is None:
        lines = [spread(plain(name), total, width) for name, total in _totals(explanation)]
        guide = "A term's share is its part of the distance between the unknown and the known"
        guide += ", within its own family." if explanation.votes else "."
    else:
        total = Share("total, log10 LR", result.log10_lr)
        shares = (*explanation.families, *explanation.remainder, total)
        largest = max(abs(share.contribution) for share in shares)
        lines = weighed(explanation.families, largest, width, 5)
        lines += [plain("─" * width, MUTED), weighed([total], largest, width, 5)[0].stylize("bold")]
        lines += [BLANK, plain("Not in the table", "bold")] if explanation.remainder else []
        lines += weighed(explanation.remainder, largest, width, 5)
        guide = "The weights add up to the total. No single term proves anything."
    guide += " Rates are per 1,000, in the unknown, the known and other people's documents."
    signs = [left(sign, 12) + plain(meaning, MUTED) for sign, meaning in TERM_SIGNS.items()]
    notation = [BLANK, *signs] * (result.log10_lr is not None)
    return section("Totals by family", lines) + prose(guide, width, MUTED) + notation


def totals_summary(explanation: Explanation, width: int) -> list[Content]:
    """The same totals, for a narrow screen."""
    totals = (join([plain(name, MUTED), total]) for name, total in _totals(explanation))
    return flow([*totals, plain("(rates are per 1,000)", MUTED)], width, "  ")


def weighed(shares: Sequence[Share], largest: float, width: int, side: int) -> list[Content]:
    """A line and a bar for each share. A long name runs on below."""
    lines, room = [], width - 2 * side - 8
    for share in shares:
        first, *rest = prose(share.name, room)
        figure = right(signed(share.contribution), 5, leaning(share.contribution))
        lines.append(join([fit(first, room), figure, balance(share.contribution, largest, side)]))
        lines += ("  " + line for line in rest)
    return lines


def _totals(explanation: Explanation) -> list[tuple[str, Content]]:
    """A family's weight for `fusion`, its vote for `eer`, and its share for `spatium`."""
    if explanation.families:
        return [
            (share.name, plain(signed(share.contribution), leaning(share.contribution)))
            for share in explanation.families
        ]
    if explanation.votes:
        counting = (vote for vote in explanation.votes if vote.in_ensemble)
        return [(vote.category, verdict_label(vote.verdict)) for vote in counting]
    shares: dict[str, float] = defaultdict(float)
    for term in explanation.terms:
        shares[term.family] += term.contribution
    return [(name, plain(f"{share:.0%}", ACCENT)) for name, share in shares.items()]
