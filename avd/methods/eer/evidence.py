"""The features that add most to each category's distance."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from avd.features.runs import count_runs
from avd.methods.eer.ensemble import Rule
from avd.methods.eer.features import CATEGORIES, Hashes, Places, Text, extract
from avd.methods.eer.similarity import join_known
from avd.methods.interface import Problem
from avd.methods.occurrences import Occurrences, locate
from avd.results import Term

_TERMS_A_CATEGORY = 10


class _Features:
    """One cell's features in a text, with their spans in the string that it was made from."""

    def __init__(self, text: Text, rule: Rule) -> None:
        self.hashes = extract(text, rule.cell)
        starts, ends = CATEGORIES[rule.category].spans(text, rule.n, rule.k)
        self.starts, self.ends = text.origins[starts], text.origins[ends - 1] + 1

    def rates(self, vocabulary: Hashes) -> NDArray[np.float64]:
        features, counts = count_runs(np.sort(self.hashes))
        rates = np.zeros(len(vocabulary))
        rates[vocabulary.searchsorted(features)] = counts / len(self.hashes)
        return rates

    def within(self, wanted: Places, start: int, end: int) -> Occurrences:
        kept = wanted[(self.starts[wanted] >= start) & (self.ends[wanted] <= end)]
        return Occurrences(self.hashes[kept], self.starts[kept] - start, self.ends[kept] - start)

    def rows_of(self, hashes: Hashes) -> Places:
        return np.isin(self.hashes, hashes).nonzero()[0]


def largest_differences(problem: Problem, rules: Sequence[Rule]) -> tuple[Term, ...]:
    """Each rule's leading features. A contribution is a share of that category's distance."""
    return tuple(_terms(problem, rules))


def _terms(problem: Problem, rules: Sequence[Rule]) -> Iterator[Term]:
    ordered, known_text = join_known(problem)
    unknown_text = Text(problem.unknown.plain)
    joined = " ".join(document.plain for document in ordered)
    offsets = pairwise(accumulate((len(document.plain) + 1 for document in ordered), initial=0))
    extents = {document.digest: next(offsets) for document in ordered}
    for rule in rules:
        known, unknown = _Features(known_text, rule), _Features(unknown_text, rule)
        if not len(known.hashes) or not len(unknown.hashes):
            continue
        vocabulary, _ = count_runs(np.sort(np.concatenate([known.hashes, unknown.hashes])))
        known_rates, unknown_rates = known.rates(vocabulary), unknown.rates(vocabulary)
        gaps = np.abs(known_rates - unknown_rates)
        leading = np.argsort(-gaps, kind="stable")[:_TERMS_A_CATEGORY]
        hashes = vocabulary[leading]

        rows = known.rows_of(hashes)
        in_unknown = unknown.within(unknown.rows_of(hashes), 0, len(problem.unknown.plain))
        in_known = [known.within(rows, *extents[document.digest]) for document in problem.known]
        spans = locate(hashes, (problem.unknown, *problem.known), (in_unknown, *in_known))
        for row, feature, found in zip(leading, hashes, spans, strict=True):
            side, source = (
                (unknown, problem.unknown.plain) if unknown_rates[row] else (known, joined)
            )
            first = (side.hashes == feature).argmax()
            written = re.sub(r"\s+", " ", source[side.starts[first] : side.ends[first]])
            yield Term(
                term=CATEGORIES[rule.category].show(written, rule.n, rule.k),
                family=f"{rule.category} {rule.description}",
                unknown=float(unknown_rates[row]),
                known=float(known_rates[row]),
                contribution=float(gaps[row] / (gaps.sum() or 1)),
                spans=found,
            )
