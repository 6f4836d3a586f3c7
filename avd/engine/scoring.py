"""From problems to results: the checks that every method needs, the method, and the figures."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from msgspec import structs

from avd.documents.document import Document
from avd.engine.cache import Cache
from avd.engine.languages import UNDETECTED, language_name, language_of
from avd.methods.interface import Finding, Method, Parameters, Problem, Reference, Verifier
from avd.methods.registry import create_method
from avd.options import Options
from avd.results import Explanation, Result, Text, Words

FEWEST_WORDS = 40
# The published methods do not weigh how much text they were given.
_FEW_WORDS = 150

_METHODS: Cache[Method] = Cache(16)
_PREPARING = threading.Lock()


@dataclass(frozen=True)
class _Screened:
    """A problem as the method may see it. With an `obstacle`, no evidence is weighed."""

    problem: Problem
    warnings: tuple[str, ...]
    obstacle: str | None


@dataclass(frozen=True)
class Scorer:
    """A prepared method, and the names of what it rests on. `warnings` apply to every result."""

    verifier: Verifier
    options: Options
    language: str
    model: str
    reference: str
    warnings: tuple[str, ...] = ()

    def verify(self, problems: Sequence[Problem], prior: float | None = None) -> list[Result]:
        screened = [self._screen(problem) for problem in problems]
        sound = [each.problem for each in screened if not each.obstacle]
        findings = iter(self.verifier.verify(sound) if sound else ())
        return [
            self._result(each, self._no_evidence() if each.obstacle else next(findings), prior)
            for each in screened
        ]

    def explain(self, problem: Problem, prior: float | None = None) -> Result:
        screened = self._screen(problem)
        problem = screened.problem
        finding = self._no_evidence() if screened.obstacle else self.verifier.explain(problem)
        texts = tuple(
            Text(_name(document), document.digest, document.text, document.left_out)
            for document in (problem.unknown, *problem.known)
        )
        explanation = structs.replace(finding.explanation or Explanation(terms=()), texts=texts)
        return structs.replace(self._result(screened, finding, prior), explanation=explanation)

    def _screen(self, problem: Problem) -> _Screened:
        unknown = problem.unknown
        warnings = [note for document in (unknown, *problem.known) for note in document.warnings]
        obstacle = None
        if not self.options.language:
            problem, obstacle = self._same_language(problem, warnings)
        warnings += [
            f"The unknown is the same text as the known document {_name(known)}."
            for known in problem.known
            if known.digest == unknown.digest
        ]
        known_words = sum([known.words for known in problem.known])
        words, side = min((unknown.words, "The unknown"), (known_words, "The known text"))
        if words < FEWEST_WORDS:
            obstacle = (
                f"{side} has {words} word{'s' * (words != 1)}, too few to show a style. "
                f"At least {FEWEST_WORDS} are needed, and several hundred for a clear answer."
            )
        elif words < _FEW_WORDS and self.options.method != "fusion":
            warnings.append(
                f"{side} has only {words} words, which {self.options.method} does not allow for. "
                "Do not rely on this result."
            )
        return _Screened(problem, tuple(warnings), obstacle)

    def _same_language(self, problem: Problem, warnings: list[str]) -> tuple[Problem, str | None]:
        """Leave out the known documents in other languages; it is an obstacle if none remains."""
        ours = language_name(self.language)
        if self.language == UNDETECTED:
            warnings.append("The language could not be detected. If you know it, give --language.")
            return problem, None
        if language_of(problem.unknown) == UNDETECTED:
            warnings.append(f"The unknown's language is mixed or unclear, and was taken as {ours}.")
        foreign = {
            known: language_name(language)
            for known in problem.known
            if (language := language_of(known)) not in (self.language, UNDETECTED)
        }
        if not foreign:
            return problem, None
        if len(foreign) == len(problem.known):
            theirs = " and ".join(sorted(set(foreign.values())))
            return problem, (
                f"The unknown is in {ours} and the known documents are in {theirs}. Style cannot "
                f"be compared across languages: add known documents in {ours}."
            )
        warnings += [
            f"{_name(known)} is in {theirs}, not {ours}, and was left out."
            for known, theirs in foreign.items()
        ]
        kept = tuple(known for known in problem.known if known not in foreign)
        return replace(problem, known=kept, own=problem.own | {k.digest for k in foreign}), None

    def _no_evidence(self) -> Finding:
        return Finding("undecided", 0.5, log10_lr=0.0 if self.options.method == "fusion" else None)

    def _result(self, screened: _Screened, finding: Finding, prior: float | None) -> Result:
        known, unknown = screened.problem.known, screened.problem.unknown
        left_out = unknown.left_out_words + sum([document.left_out_words for document in known])
        limits = (screened.obstacle,) if screened.obstacle else finding.warnings + self.warnings
        probability = finding.probability
        return Result(
            verdict=finding.verdict,
            probability=probability,
            score=0.5 if finding.verdict == "undecided" else probability,
            method=self.options.method,
            model=self.model,
            reference=self.reference,
            language=self.language,
            words=Words(
                known=sum([document.words for document in known]),
                unknown=max(0, unknown.words - finding.shared_words),
                left_out=left_out + finding.shared_words,
            ),
            warnings=limits + screened.warnings,
            log10_lr=finding.log10_lr,
            strength=finding.strength,
            posterior=None if prior is None else _posterior(probability, prior),
        )


@dataclass(frozen=True)
class NamedReference:
    """A reference, with the `name@content-hash` that results give it; "" for the model's own."""

    reference: Reference = field(default_factory=Reference)
    name: str = ""
    warnings: tuple[str, ...] = ()


def name_reference(reference: Reference, warnings: tuple[str, ...] = ()) -> NamedReference:
    content = [f"{each.document.plain_digest} {each.author}" for each in reference.documents]
    digest = sha256("\n".join(content).encode()).hexdigest()[:12]
    kind = "given" if reference.exclusive else "workspace"
    return NamedReference(reference, f"{kind}@{digest}", warnings)


@dataclass
class Setting:
    """All that a result depends on but its texts. It pickles until `scorer` is first called."""

    language: str
    model: str
    parameters: Parameters
    reference: Reference
    reference_name: str
    options: Options
    warnings: tuple[str, ...] = ()
    _scorer: Scorer | None = None

    def scorer(self) -> Scorer:
        if self._scorer is None:
            with _PREPARING:
                self._scorer = self._scorer or self._prepare()
        return self._scorer

    def _prepare(self) -> Scorer:
        key = self.options.method, self.model
        method = _METHODS.get(key) or _METHODS.put(key, create_method(key[0], self.parameters))
        verifier = method.prepare(self.reference, self.options)
        return Scorer(
            verifier, self.options, self.language, self.model, self.reference_name, self.warnings
        )


def _name(document: Document) -> str:
    return os.path.basename(document.name)


def _posterior(probability: float, prior: float) -> float:
    return probability * prior / (probability * prior + (1 - probability) * (1 - prior))
