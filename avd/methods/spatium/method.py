"""SPATIUM-L1: is the unknown nearer to the known documents than to the nearest impostors?

Kocher and Savoy, poster at PAN 2015.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from avd.features.characters import IDEOGRAPH
from avd.features.tokens import tokenise
from avd.methods.interface import Finding, Parameters, Problem, Reference
from avd.methods.margins import probability
from avd.methods.occurrences import Occurrences, locate
from avd.methods.spatium.impostors import Draw, Impostors, gather_impostors
from avd.methods.spatium.terms import GROUP, Terms, select_terms, term_keys
from avd.options import Options, SpatiumSettings
from avd.results import Distances, Explanation, Term, Verdict

_FEW_TERMS = 10
_NEAREST = 1e-9  # A distance of zero would leave the ratio undefined.

_ADD_OTHERS = "Verify it in a folder with other people's work, or give --reference."
_NO_IMPOSTORS = f"There are no impostors in this language to compare with. {_ADD_OTHERS}"
_MODEL_IMPOSTORS = (
    "Impostors came from the model and may be of another genre, which favours 'same'. "
    + _ADD_OTHERS
)
_FEW_IMPOSTORS = "The reference has too few impostors to fill a round. Add more people's work."
_NO_TERMS = "No word or mark occurs twice in the unknown. A longer text is needed."
_SHORT = f"The result rests on fewer than {_FEW_TERMS} terms. A longer unknown would help."


@dataclass(frozen=True)
class Comparison:
    """L1 distances from each unknown: `known` is (problems,); the nearest are (problems, r)."""

    terms: Terms
    draw: Draw
    known: NDArray[np.float64]
    nearest: NDArray[np.intp]
    nearest_distances: NDArray[np.float64]

    @property
    def ratios(self) -> NDArray[np.float64]:
        """The candidate's distance over the impostors' mean; 1 where there is no impostor."""
        mean = self.nearest_distances.mean(1)
        ratios = np.maximum(self.known, _NEAREST) / np.maximum(mean, _NEAREST)
        return np.where(np.isfinite(mean), ratios, 1.0)


class Spatium:
    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters

    def prepare(self, reference: Reference, options: Options) -> "SpatiumVerifier":
        impostors = gather_impostors(reference, self._parameters)
        return SpatiumVerifier(impostors, self._parameters.values["slopes"], options.spatium)


class SpatiumVerifier:
    def __init__(
        self, impostors: Impostors, slopes: Mapping[str, float], settings: SpatiumSettings
    ) -> None:
        self._impostors = impostors
        self._slopes = slopes
        self._settings = settings

    def verify(self, problems: Sequence[Problem]) -> list[Finding]:
        if not len(self._impostors):
            return [Finding("undecided", 0.5, (_NO_IMPOSTORS,))] * len(problems)
        return [finding for group in self.compare(problems) for finding in self._decide(group)]

    def explain(self, problem: Problem) -> Finding:
        [finding] = self.verify([problem])
        if _NO_IMPOSTORS in finding.warnings:
            return replace(finding, explanation=Explanation(terms=()))
        [comparison] = self.compare([problem])
        distances = Distances(
            known=float(comparison.known[0]),
            impostors=tuple(comparison.nearest_distances[0].tolist()),
            ratio=float(comparison.ratios[0]),
        )
        table = self._term_table(problem, comparison)
        return replace(finding, explanation=Explanation(terms=table, impostors=distances))

    def compare(self, problems: Sequence[Problem]) -> list[Comparison]:
        """The distances, for successive groups of the problems. Needs at least one impostor."""
        return [self._compare(problems[at : at + GROUP]) for at in range(0, len(problems), GROUP)]

    def _compare(self, problems: Sequence[Problem]) -> Comparison:
        terms = select_terms(problems, self._settings.terms)
        draw = self._impostors.draw(problems, terms, self._settings)
        rows = np.arange(len(problems))[:, None]

        # An impostor is measured once, however many rounds draw it.
        idle = np.ones((len(problems), len(self._impostors)), bool)
        idle[rows[:, None], draw.impostors] = False
        measured = idle.argsort(kind="stable")[:, : draw.impostors[0].size]
        rates = self._impostors.rates(terms.key, measured.take(terms.problem, 0))
        distances = np.zeros(idle.shape)
        distances[rows, measured] = _l1(terms, rates, len(problems))

        drawn = np.where(draw.filled, distances[rows[:, None], draw.impostors], np.inf)
        nearest = np.take_along_axis(draw.impostors, drawn.argmin(2)[:, :, None], 2)[:, :, 0]
        known = _l1(terms, terms.known[:, None], len(problems))[:, 0]
        return Comparison(terms, draw, known, nearest, drawn.min(2))

    def _decide(self, comparison: Comparison) -> list[Finding]:
        ratios, draw = comparison.ratios, comparison.draw
        slopes = np.where(draw.from_model, self._slopes["model"], self._slopes["reference"])
        findings = []
        for ratio, chance, terms, impostors, from_model in zip(
            ratios.tolist(),
            probability(-np.log(ratios) * slopes, 1).tolist(),
            np.bincount(comparison.terms.problem, minlength=len(ratios)).tolist(),
            draw.filled[:, 0].sum(1).tolist(),
            draw.from_model.tolist(),
            strict=True,
        ):
            warnings = []
            if impostors < self._settings.m:
                warnings.append(_FEW_IMPOSTORS if impostors else _NO_IMPOSTORS)
            if from_model:
                warnings.append(_MODEL_IMPOSTORS)
            if terms < _FEW_TERMS:
                warnings.append(_SHORT if terms else _NO_TERMS)
            findings.append(Finding(_verdict(ratio, self._settings.band), chance, tuple(warnings)))
        return findings

    def _term_table(self, problem: Problem, comparison: Comparison) -> tuple[Term, ...]:
        terms = comparison.terms
        documents = (problem.unknown, *problem.known)
        tokens = [tokenise(document.plain) for document in documents]
        found = [Occurrences(term_keys(t.hashes), t.starts, t.ends) for t in tokens]
        rates = self._impostors.rates(terms.key, comparison.nearest.take(terms.problem, 0))
        shares = np.abs(terms.unknown - terms.known) / max(comparison.known[0], _NEAREST)
        spans = locate(terms.key, documents, found)
        table = []
        for row, (start, end) in enumerate(found[0].first(terms.key)):
            table.append(
                Term(
                    term=problem.unknown.plain[start:end].lower(),
                    family="words" if tokens[0].kinds[start] >= IDEOGRAPH else "punctuation",
                    unknown=float(terms.unknown[row]),
                    known=float(terms.known[row]),
                    contribution=float(shares[row]),
                    impostors=tuple(rates[row].tolist()),
                    spans=spans[row],
                )
            )
        return tuple(sorted(table, key=lambda term: (-term.contribution, term.term)))


def _l1(terms: Terms, rates: NDArray[np.float64], problems: int) -> NDArray[np.float64]:
    """Sum |unknown - rates|, (terms, profiles), over each problem's terms."""
    sizes = np.bincount(terms.problem, minlength=problems)
    starts = (sizes.cumsum() - sizes)[sizes > 0]
    distances = np.zeros((problems, rates.shape[1]))
    distances[sizes > 0] = np.add.reduceat(np.abs(rates - terms.unknown[:, None]), starts)
    return distances


def _verdict(ratio: float, band: float) -> Verdict:
    if ratio < 1 - band:
        return "same"
    return "different" if ratio > 1 + band else "undecided"
