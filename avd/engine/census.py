"""Which of a workspace's documents serve as reference, and whose own they are."""

import heapq
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

from avd.documents.document import Document
from avd.methods.interface import Problem, Reference, ReferenceDocument

SAMPLE_SIZE = 400
MOST_BY_ONE_AUTHOR = 8

Source = TypeVar("Source")


class Summary(NamedTuple):
    """`variant` tells apart the texts that share a digest, and differ in how they were saved."""

    digest: str
    language: str
    variant: int


class Candidate(NamedTuple, Generic[Source]):
    """A document that may join the reference, together with the others of its `lot`.

    `source` is whatever leads back to its text.
    """

    lot: str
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
    known: Sequence[tuple[Summary, Source]],
    unknown: tuple[Summary, Source] | None = None,
    in_rounds: bool = False,
) -> Filing[Source]:
    """A known set is one lot, since fusion learns from how one person's documents differ.

    Of a large set, the lot takes the lowest digests. With `in_rounds` the rest follow in further
    lots, each of which comes after every author's earlier ones. An unknown is a lot by itself.
    """
    author = author_of([summary.digest for summary, _ in known])
    candidates = []
    places: dict[str, dict[str, int]] = {}
    for summary, source in sorted(known, key=itemgetter(0)):
        seen = places.setdefault(summary.language, {})
        turn = seen.setdefault(summary.digest, len(seen)) // MOST_BY_ONE_AUTHOR
        if in_rounds or not turn:
            candidates.append(Candidate(f"{turn:06}{author}", summary, author, source))
    if unknown is None:
        return Filing(author, None, candidates)
    summary, source = unknown
    candidates.append(Candidate(f"{0:06}{summary.digest}", summary, None, source))
    return Filing(author, summary.digest, candidates)


def choose_sample(pool: Mapping[str, Sequence[Candidate[Source]]]) -> list[str]:
    """The lots of one language that join the reference: the lowest, until the sample is full.

    A lot is a hash of content, so names and order do not count, and few saves change the choice.
    """
    waiting, chosen = list(pool), []
    heapq.heapify(waiting)
    digests: set[str] = set()
    while waiting and len(digests) < SAMPLE_SIZE:
        chosen.append(heapq.heappop(waiting))
        digests.update([candidate.summary.digest for candidate in pool[chosen[-1]]])
    return chosen


class Census(Generic[Source]):
    """What it says depends on which filings it holds, never on the order in which they came."""

    def __init__(self) -> None:
        self._pools: dict[str, dict[str, list[Candidate[Source]]]] = {}
        self._unknowns: dict[str, list[str]] = {}
        self._own: dict[str, frozenset[str]] = {}
        self._cutoffs: dict[str, str] = {}

    @property
    def languages(self) -> list[str]:
        return sorted(language for language, pool in self._pools.items() if pool)

    def add(self, filing: Filing[Source]) -> None:
        for candidate in filing.candidates:
            pool = self._pools.setdefault(candidate.summary.language, {})
            pool.setdefault(candidate.lot, []).append(candidate)
        if filing.unknown:
            self._unknowns.setdefault(filing.author, []).append(filing.unknown)
            self._own.pop(filing.author, None)

    def remove(self, filing: Filing[Source]) -> None:
        for candidate in filing.candidates:
            _discard(self._pools[candidate.summary.language], candidate.lot, candidate)
        if filing.unknown:
            _discard(self._unknowns, filing.author, filing.unknown)
            self._own.pop(filing.author, None)

    def sample(self, language: str) -> list[Candidate[Source]]:
        """Distinct documents in digest order."""
        pool = self._pools.get(language, {})
        return _distinct(candidate for lot in choose_sample(pool) for candidate in pool[lot])

    def unknowns(self, author: str) -> frozenset[str]:
        """The digests of every unknown that is filed under this set of known documents."""
        if author not in self._own and author in self._unknowns:
            self._own[author] = frozenset(self._unknowns[author])
        return self._own.get(author, frozenset())

    def trim(self) -> dict[str, str]:
        """Keep only the samples, for a census that will see no removal.

        Returns the highest lot that can still join each language's sample, if that is full.
        """
        for language, pool in self._pools.items():
            lots = choose_sample(pool)
            if len(lots) < len(pool):
                self._cutoffs[language] = lots[-1]
            self._pools[language] = {
                lot: _distinct(pool[lot]) if len(pool[lot]) > MOST_BY_ONE_AUTHOR else pool[lot]
                for lot in lots
            }
        return dict(self._cutoffs)

    def forget_unknowns(self, keep: Collection[str]) -> None:
        """Forget whose the unknowns are, but for those in a sample or in `keep`."""
        sampled = (c.summary.digest for language in self._pools for c in self.sample(language))
        needed = {*keep, *sampled}
        kept = ((author, needed.intersection(found)) for author, found in self._unknowns.items())
        self._unknowns = {author: list(found) for author, found in kept if found}
        self._own.clear()

    def all_unknowns(self) -> dict[str, frozenset[str]]:
        return {author: frozenset(found) for author, found in self._unknowns.items()}


def with_own(problem: Problem, digests: frozenset[str]) -> Problem:
    """Add to the person's own documents. A method leaves out the problem's documents itself."""
    return replace(problem, own=problem.own | digests if problem.own else digests)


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


def _distinct(candidates: Iterable[Candidate[Source]]) -> list[Candidate[Source]]:
    """A text that is both someone's known and an unknown counts as known."""
    first: dict[str, Candidate[Source]] = {}
    for candidate in sorted(candidates, key=_precedence):
        first.setdefault(candidate.summary.digest, candidate)
    return list(first.values())


def _precedence(candidate: Candidate[Source]) -> tuple[str, bool, str, int]:
    digest, _, variant = candidate.summary
    return digest, candidate.author is None, candidate.lot, variant


def _discard(table: dict[str, list[Source]], key: str, value: Source) -> None:
    table[key].remove(value)
    if not table[key]:
        del table[key]
