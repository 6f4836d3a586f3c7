"""What a worker does with a chunk, on this machine or another."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple, Protocol, TypeVar

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.engine.cache import Cache
from avd.engine.census import Candidate, Filing, Summary, file_under, summarise
from avd.engine.files import weigh
from avd.engine.items import Item, Source, answer_items, load_problem, or_raise, read_source
from avd.engine.languages import language_of, problem_language
from avd.engine.scoring import Setting
from avd.errors import AvdError
from avd.options import Options
from avd.results import Answer, Failure

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# What a worker read in the first pass, as far as it fits, so that the second need not read it.
Kept = Cache[Document | Failure]

_NOBODY: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Job:
    """What every chunk needs, sent to each worker once. The survey has no use for the last two."""

    options: Options
    exclusion: Exclusion | None
    settings: Mapping[str, Setting | Failure] = field(default_factory=dict)
    unknowns: Mapping[str, frozenset[str]] = field(default_factory=dict)


class Workers(Protocol):
    def share(self, job: Job) -> None:
        """Send the job that the following tasks belong to."""

    def map(
        self, function: Callable[[Job, Kept, Task], Outcome], tasks: Iterable[Task], first: int = 0
    ) -> Iterator[Outcome]:
        """The outcomes in order. Tasks are numbered from `first`, and drawn only a few ahead."""

    def close(self) -> None: ...


class Survey(NamedTuple):
    """Of a chunk: the documents that may still join the reference, and its problems' languages."""

    filings: list[Filing[Document]]
    languages: set[str]
    problems: int
    fingerprint: bytes


def survey(job: Job, kept: Kept, task: tuple[Sequence[Item], Mapping[str, str]]) -> Survey:
    """The task is a chunk, and the highest lot that can join each language's sample."""
    items, cutoffs = task
    filings, languages, content = [], set(), []
    for item in items:
        known = [found for source in item.known if (found := _summary(job, kept, source))]
        unknown = None if item.unknown is None else _summary(job, kept, item.unknown)
        author, digest, candidates = file_under(known, unknown)
        content.append((item.id, [summary for summary, _ in known], unknown and unknown[0]))
        if unknown:
            languages.add(problem_language((s.language for s, _ in known), unknown[0].language))
        filings.append(Filing(author, digest, [c for c in candidates if _may_join(c, cutoffs)]))
    problems = sum(item.id is not None for item in items)
    return Survey(filings, languages, problems, sha256(repr(content).encode()).digest())


def score(job: Job, kept: Kept, items: Sequence[Item]) -> list[Answer]:
    def setting_for(language: str) -> Setting:
        setting = job.settings.get(language)
        if setting is None:
            raise AvdError("changed", "Its files changed while the batch ran. Run it again.")
        return or_raise(setting)

    def read(source: Source) -> Document:
        return or_raise(_read(job, kept, source))

    return answer_items(
        items,
        lambda item: load_problem(item, read, lambda author: job.unknowns.get(author, _NOBODY)),
        setting_for,
        job.options.language,
        job.options.prior,
    )


def _read(job: Job, kept: Kept, source: Source) -> Document | Failure:
    if outcome := kept.get(source):
        return outcome
    outcome = read_source(source, job.exclusion)
    return kept.put(source, outcome, weigh(outcome))


def _summary(job: Job, kept: Kept, source: Source) -> tuple[Summary, Document] | None:
    document = _read(job, kept, source)
    if isinstance(document, Failure):
        return None
    return summarise(document, job.options.language or language_of(document)), document


def _may_join(candidate: Candidate[Document], cutoffs: Mapping[str, str]) -> bool:
    return candidate.lot <= cutoffs.get(candidate.summary.language, candidate.lot)
