"""`fusion` as a method: from problems to findings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from avd.methods.fusion import wording
from avd.methods.fusion.arrays import Figures, Vectors
from avd.methods.fusion.background import Background
from avd.methods.fusion.calibration import SETTINGS, Setting, load_calibration
from avd.methods.fusion.cohort import FEWEST_WRITERS, Cohort
from avd.methods.fusion.evidence import Details, Examiner, gather_cohort
from avd.methods.fusion.profiles import (
    Profile,
    join_profiles,
    read_profiles,
    unpack_profiles,
    writer_of,
)
from avd.methods.fusion.views import NO_WORDS, Lexicon, lexicon_of
from avd.methods.interface import Finding, Parameters, Problem, Reference
from avd.options import Band, Options
from avd.results import Distribution, Explanation, Verdict

# In log10. Leaving these unanswered gives the best AUC x c@1 on the calibration trials.
_PAN_BAND = 0.15
# Fewer tokens than this, once copies are left out, show nothing.
_LEAST_LOG_LENGTH = np.log(30)
# A known document is looked into if its likeness to the others is below this share of theirs.
_SUSPICIOUS = 0.25
_AT_ONCE = 64


class Fusion:
    def __init__(self, parameters: Parameters) -> None:
        arrays = parameters.arrays
        self.values = parameters.values
        self.background = Background(arrays)
        self.calibrations = {each: load_calibration(parameters, each) for each in SETTINGS}
        self.lexicon = Lexicon(arrays["lexicon"]) if "lexicon" in arrays else None
        self._stored = unpack_profiles(arrays)
        self._latest: dict[tuple[str, str], Profile] = {}

    @cached_property
    def alone(self) -> Examiner:
        return Examiner(self.background, self.lexicon or NO_WORDS)

    def read(self, reference: Reference) -> tuple[Lexicon, list[Profile]]:
        """The lexicon, and the profiles of the reference and of a trained model's own documents."""
        lexicon = self.lexicon or lexicon_of(reference.documents)
        # A save changes one document of a workspace's reference, so the rest are not read again.
        latest = self._latest if self.lexicon else {}
        wanted = {(each.document.digest, writer_of(each)): each for each in reference.documents}
        fresh = read_profiles([each for key, each in wanted.items() if key not in latest], lexicon)
        found = latest | {(profile.digest, profile.author): profile for profile in fresh}
        self._latest = kept = {key: found[key] for key in wanted if key in found}
        profiles = list(kept.values())
        if reference.exclusive:
            return lexicon, profiles
        return lexicon, join_profiles(profiles, self._stored)

    def prepare(self, reference: Reference, options: Options) -> "FusionVerifier":
        return FusionVerifier(self, *self.read(reference), reference.exclusive, options.band)


@dataclass(frozen=True)
class Weighed:
    """One problem's evidence, weighed. `weights` are those of its scores in `log10_lr`."""

    setting: Setting
    log10_lr: float
    weights: Figures
    figures: dict[str, float]
    shared_words: int
    likeness: Vectors
    details: Details | None


class FusionVerifier:
    def __init__(
        self,
        method: Fusion,
        lexicon: Lexicon,
        profiles: Sequence[Profile],
        exclusive: bool,
        band: Band,
    ) -> None:
        self._method = method
        self._exclusive = exclusive
        self._band = band
        self.cohort: Cohort | None = gather_cohort(method.background, profiles)
        self.examiners = {"alone": method.alone}
        if self.cohort:
            self.examiners["folder"] = Examiner(self.cohort, lexicon)

    def verify(self, problems: Sequence[Problem]) -> list[Finding]:
        weighed = self._weigh(problems)
        return list(map(self._finding, weighed, self._misfits(problems, weighed)))

    def explain(self, problem: Problem) -> Finding:
        from avd.methods.fusion import explanation  # verifying alone starts faster without it

        [weighed] = self._weigh([problem], detailed=True)
        finding = self._finding(weighed, *self._misfits([problem], [weighed]))
        assert weighed.details
        reference = self.examiners[weighed.setting].reference
        spans, windows = explanation.cut_windows(problem)
        told = explanation.explain(weighed.details, reference, weighed.weights, weighed.log10_lr)
        seen = self._method.values["distributions"][weighed.setting]
        return replace(
            finding,
            explanation=Explanation(
                terms=told.terms,
                families=told.families,
                remainder=told.remainder,
                shared=told.shared,
                windows=explanation.windows(
                    spans, [each.log10_lr for each in self._weigh(windows)]
                ),
                distribution=Distribution(
                    *(tuple(seen[name]) for name in ("edges", "same", "different"))
                ),
            ),
        )

    def _weigh(self, problems: Sequence[Problem], detailed: bool = False) -> list[Weighed]:
        """With the reference's documents, or alone where too few of them are other people's."""
        weighed = self._weigh_in("folder" if self.cohort else "alone", problems, detailed)
        lonely = [
            number
            for number, each in enumerate(weighed)
            if each.figures.get("eligible writers", FEWEST_WRITERS) < FEWEST_WRITERS
        ]
        again = self._weigh_in("alone", [problems[number] for number in lonely], detailed)
        for number, each in zip(lonely, again, strict=True):
            weighed[number] = each
        return weighed

    def _weigh_in(
        self, setting: Setting, problems: Sequence[Problem], detailed: bool
    ) -> list[Weighed]:
        weighed = []
        for start in range(0, len(problems), _AT_ONCE):
            evidence = self.examiners[setting].examine(problems[start : start + _AT_ONCE], detailed)
            weighing = self._method.calibrations[setting].weigh(evidence.table, self._exclusive)
            table = evidence.table | {
                "crossing": weighing.crossing,
                "uncovered": weighing.uncovered,
            }
            counts = np.minimum(table["known length"], table["unknown length"]) >= _LEAST_LOG_LENGTH
            counts &= not (self._exclusive and setting == "alone")
            rows = np.array(list(table.values())).T.tolist()
            log10_lrs = np.where(counts, weighing.log10_lr, 0).tolist()
            weights = weighing.weights * counts[:, None]
            weighed += [
                Weighed(
                    setting,
                    log10_lrs[number],
                    weights[number],
                    dict(zip(table, row, strict=True)),
                    evidence.shared_words[number],
                    evidence.likeness[number],
                    evidence.details,
                )
                for number, row in enumerate(rows)
            ]
        return weighed

    def _misfits(self, problems: Sequence[Problem], weighed: Sequence[Weighed]) -> list[str | None]:
        """For each problem, the known document that the rest of them would call "different"."""
        suspects = {}
        for number, (problem, each) in enumerate(zip(problems, weighed, strict=True)):
            if (odd := _odd_one(each.likeness)) is not None:
                rest = problem.known[:odd] + problem.known[odd + 1 :]
                own = problem.own | {problem.unknown.digest}
                suspects[number] = Problem(rest, problem.known[odd], own)
        names: list[str | None] = [None] * len(problems)
        for number, each in zip(suspects, self._weigh(list(suspects.values())), strict=True):
            if self._verdict(each, "careful") == "different":
                names[number] = os.path.basename(suspects[number].unknown.name)
        return names

    def _verdict(self, weighed: Weighed, band: Band) -> Verdict:
        limits = self._method.calibrations[weighed.setting].limits
        low, high = (-_PAN_BAND, _PAN_BAND) if band == "pan" else (limits.different, limits.same)
        if weighed.log10_lr >= high:
            return "same"
        return "different" if weighed.log10_lr <= low else "undecided"

    def _finding(self, weighed: Weighed, misfit: str | None) -> Finding:
        warnings = [wording.shared(weighed.shared_words)] if weighed.shared_words else []
        if self._exclusive and weighed.setting == "alone":
            warnings.append(wording.NO_REFERENCE)
        else:
            generic = self._method.values["generic"]
            warnings += wording.limitations(weighed.figures, weighed.setting, generic)
            if weighed.log10_lr < 0 and weighed.figures["crossing"] > 0.5:
                warnings.append(wording.GENRES_DIFFER)
        if misfit:
            warnings.append(wording.misfit(misfit))
        return Finding(
            self._verdict(weighed, self._band),
            1 / (1 + 10**-weighed.log10_lr),
            tuple(warnings),
            weighed.log10_lr,
            wording.strength(weighed.log10_lr),
            weighed.shared_words,
        )


def _odd_one(likeness: Vectors) -> int | None:
    size = len(likeness)
    if size < 3:
        return None
    totals = (likeness.sum(1) - likeness.diagonal()).tolist()
    least = min(totals)
    among_the_rest = (sum(totals) - 2 * least) / ((size - 1) * (size - 2))
    return int(totals.index(least)) if least / (size - 1) < _SUSPICIOUS * among_the_rest else None
