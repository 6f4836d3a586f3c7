"""A majority vote of simple similarities, each against its equal-error threshold.

Halvani and Winter, "A Generic Authorship Verification Scheme Based on Equal Error Rates", PAN 2015.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from avd.methods.eer.ensemble import read_ensemble, rule_margins
from avd.methods.eer.evidence import largest_differences
from avd.methods.eer.similarity import similarities
from avd.methods.interface import Finding, Parameters, Problem, Reference
from avd.methods.margins import probability
from avd.options import Options
from avd.results import Explanation, Verdict, Vote


class Eer:
    """The method and its verifier in one, since it uses no reference and has no options."""

    def __init__(self, parameters: Parameters) -> None:
        self._ensemble = read_ensemble(parameters.values)
        self._slope = parameters.values["slope"]
        self._fewest_words = parameters.values["fewest_words"]
        self._borrowed = parameters.values.get("borrowed", False)

    def prepare(self, reference: Reference, options: Options) -> "Eer":
        return self

    def verify(self, problems: Sequence[Problem]) -> list[Finding]:
        return [self._decide(problem) for problem in problems]

    def explain(self, problem: Problem) -> Finding:
        rules = self._ensemble.rules
        found = similarities(problem, [rule.cell for rule in rules])
        margins = rule_margins(rules, np.array(found))
        votes = tuple(
            Vote(
                category=rule.category,
                description=rule.description,
                similarity=0.0 if math.isnan(similarity) else similarity,
                threshold=rule.threshold,
                verdict=_verdict(margin),
                in_ensemble=rule.category in self._ensemble.members,
            )
            for rule, similarity, margin in zip(rules, found, margins, strict=True)
        )
        voters_first = sorted(rules, key=lambda rule: rule.category not in self._ensemble.members)
        terms = largest_differences(problem, voters_first)
        return replace(self._decide(problem), explanation=Explanation(terms=terms, votes=votes))

    def _decide(self, problem: Problem) -> Finding:
        voters = self._ensemble.voters
        found = similarities(problem, [rule.cell for rule in voters])
        [margin] = self._ensemble.margins(np.array([found]))
        warnings = [
            f"{rule.category} has no vote: a text has no {rule.description}."
            for rule, similarity in zip(voters, found, strict=True)
            if math.isnan(similarity)
        ]
        if self._borrowed:
            warnings.append(
                "The thresholds were learned on other languages and may not fit this one. "
                "Train on labelled problems in it with `avd train --method eer`."
            )
        words = min(problem.unknown.words, sum(known.words for known in problem.known))
        if 2 * words < self._fewest_words:
            warnings.append(
                f"The thresholds were learned on texts of {self._fewest_words} words or more, and "
                "shorter ones look 'different'. Use longer texts, or train on texts like these."
            )
        return Finding(_verdict(margin), float(probability(margin, self._slope)), tuple(warnings))


def _verdict(margin: float) -> Verdict:
    if margin > 0:
        return "same"
    return "different" if margin < 0 else "undecided"
