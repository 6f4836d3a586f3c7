"""Which of a workspace's documents serve as reference, and whose own they are."""

import heapq
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Generic, NamedTuple, TypeVar

from avd.documents.document import Document
from avd.methods.interface import Problem, Reference, ReferenceDocument

SAMPLE_SIZE = 320

Source = TypeVar("Source")


def choose_sample(digests: Iterable[str]) -> list[str]:
    """The documents of one language that join the reference, in digest order.

    The choice is by content alone, and a new document seldom changes it.
    """
    return heapq.nsmallest(SAMPLE_SIZE, digests)


class Summary(NamedTuple):
    """`variant` tells apart the texts that share a digest, and differ in how they were saved."""

    digest: str
    language: str
    variant: int


class Candidate(NamedTuple, Generic[Source]):
    """A document that may join the reference. `source` is whatever leads back to its text."""

    summary: Summary
    author: str | None
    source: Source


class Filing(NamedTuple, Generic[Source]):
    """A set of known documents, named by `author`, and the unknown that is filed under them."""

    author: str
    unknown: str | None
    candidates: list[Candidate[Source]]


def summarise(document: Document, language: str) -> Summary:
    return Summary(document.digest, language, zlib.crc32(document.text.encode()))


def author_of(known: Iterable[str]) -> str:
    """A key for the person with these known digests, which no renaming changes."""
    return sha256("".join(sorted(set(known))).encode()).hexdigest()[:16]


def file_under(
    known: Sequence[tuple[Summary, Source]], unknown: tuple[Summary, Source] | None = None
) -> Filing[Source]:
    author = author_of([summary.digest for summary, _ in known])
    candidates = [Candidate(summary, author, source) for summary, source in known]
    if unknown:
        candidates.append(Candidate(unknown[0], None, unknown[1]))
    return Filing(author, unknown[0].digest if unknown else None, candidates)


class Census(Generic[Source]):
    """What it says depends on which filings it holds, never on the order in which they came."""

    def __init__(self) -> None:
        self._pools: dict[str, dict[str, list[Candidate[Source]]]] = {}
        self._unknowns: dict[str, list[str]] = {}
        self._own: dict[str, frozenset[str]] = {}

    @property
    def languages(self) -> list[str]:
        return sorted(language for language, pool in self._pools.items() if pool)

    def add(self, filing: Filing[Source]) -> None:
        for candidate in filing.candidates:
            digest, language, _ = candidate.summary
            self._pools.setdefault(language, {}).setdefault(digest, []).append(candidate)
        if filing.unknown:
            self._unknowns.setdefault(filing.author, []).append(filing.unknown)
            self._own.pop(filing.author, None)

    def remove(self, filing: Filing[Source]) -> None:
        for candidate in filing.candidates:
            digest, language, _ = candidate.summary
            _discard(self._pools[language], digest, candidate)
        if filing.unknown:
            _discard(self._unknowns, filing.author, filing.unknown)
            self._own.pop(filing.author, None)

    def sample(self, language: str) -> list[Candidate[Source]]:
        pool = self._pools.get(language, {})
        return [min(pool[digest], key=_precedence) for digest in choose_sample(pool)]

    def unknowns(self, author: str) -> frozenset[str]:
        """The digests of every unknown that is filed under this set of known documents."""
        if author not in self._own and author in self._unknowns:
            self._own[author] = frozenset(self._unknowns[author])
        return self._own.get(author, frozenset())

    def trim(self) -> dict[str, str]:
        """Keep only the samples, for a census that will see no removal.

        Returns the highest digest that can still join each language's sample, if that is full.
        """
        cutoffs = {}
        for language in self._pools:
            sample = self.sample(language)
            self._pools[language] = {candidate.summary.digest: [candidate] for candidate in sample}
            if len(sample) == SAMPLE_SIZE:
                cutoffs[language] = sample[-1].summary.digest
        return cutoffs

    def forget_unknowns(self, keep: Collection[str]) -> None:
        """Forget whose the unknowns are, but for those in a sample or in `keep`."""
        needed = set(keep).union(*self._pools.values())
        kept = ((author, needed.intersection(found)) for author, found in self._unknowns.items())
        self._unknowns = {author: list(found) for author, found in kept if found}
        self._own.clear()

    def all_unknowns(self) -> dict[str, frozenset[str]]:
        return {author: frozenset(found) for author, found in self._unknowns.items()}


def with_own(problem: Problem, unknowns: frozenset[str]) -> Problem:
    """Add the person's unknowns to `own`. A method leaves out the problem's documents itself."""
    return replace(problem, own=problem.own | unknowns if problem.own else unknowns)


def reference_of(sample: Iterable[Candidate[Document]], exclusive: bool = False) -> Reference:
    return Reference(tuple(ReferenceDocument(c.source, c.author) for c in sample), exclusive)


def in_folder_setting(problems: Sequence[Problem]) -> tuple[Reference, list[Problem]]:
    """The reference of a folder of these problems, all in one language, and each with its `own`."""
    census: Census[Document] = Census()
    authors = []
    for problem in problems:
        *known, unknown = [(summarise(d, ""), d) for d in (*problem.known, problem.unknown)]
        filing = file_under(known, unknown)
        census.add(filing)
        authors.append(filing.author)
    owned = [with_own(p, census.unknowns(a)) for p, a in zip(problems, authors, strict=True)]
    return reference_of(census.sample("")), owned


def _precedence(candidate: Candidate[Source]) -> tuple[bool, str, int]:
    return candidate.author is None, candidate.author or "", candidate.summary.variant


def _discard(table: dict[str, list[Source]], key: str, value: Source) -> None:
    table[key].remove(value)
    if not table[key]:
        del table[key]
