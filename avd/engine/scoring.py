"""From problems to results, by a method that is prepared for one model and one reference."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from msgspec import structs

from avd.engine.cache import Cache
from avd.engine.census import with_own
from avd.engine.screening import Screened, screen, short_name
from avd.methods.interface import Finding, Method, Parameters, Problem, Reference, Verifier
from avd.methods.registry import create_method
from avd.options import Options
from avd.results import Explanation, Result, Text, Words

_METHODS: Cache[Method] = Cache(16)
_PREPARING = threading.Lock()


@dataclass(frozen=True)
class Scorer:
    """A prepared method, and the names of what it rests on. `warnings` apply to every result.

    `by_same_author` leads from a digest in a labelled reference to all of its author's digests.
    """

    verifier: Verifier
    options: Options
    language: str
    model: str
    reference: str
    warnings: tuple[str, ...] = ()
    by_same_author: Mapping[str, frozenset[str]] = field(default_factory=dict)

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
            Text(short_name(document), document.digest, document.text, document.left_out)
            for document in (problem.unknown, *problem.known)
        )
        explanation = structs.replace(finding.explanation or Explanation(terms=()), texts=texts)
        return structs.replace(self._result(screened, finding, prior), explanation=explanation)

    def as_weighed(self, problem: Problem) -> Problem:
        """The problem as the method sees it, without known documents in other languages."""
        return self._screen(problem).problem

    def _screen(self, problem: Problem) -> Screened:
        for known in problem.known:
            if filed_together := self.by_same_author.get(known.digest):
                problem = with_own(problem, filed_together)
        return screen(problem, self.language, self.options)

    def _no_evidence(self) -> Finding:
        return Finding("undecided", 0.5, log10_lr=0.0 if self.options.method == "fusion" else None)

    def _result(self, screened: Screened, finding: Finding, prior: float | None) -> Result:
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
        names = self.language, self.model, self.reference_name
        return Scorer(verifier, self.options, *names, self.warnings, _by_author(self.reference))


def _by_author(reference: Reference) -> dict[str, frozenset[str]]:
    """Only a given reference says who wrote what. In a workspace, recurrence is no evidence."""
    authors: dict[str | None, list[str]] = {}
    for each in reference.documents if reference.exclusive else ():
        authors.setdefault(each.author, []).append(each.document.digest)
    return {digest: digests for digests in map(frozenset, authors.values()) for digest in digests}


def _posterior(probability: float, prior: float) -> float:
    return probability * prior / (probability * prior + (1 - probability) * (1 - prior))
