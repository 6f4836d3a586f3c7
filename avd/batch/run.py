"""A batch in two passes: one to choose the reference, one to score."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from typing import Self

from avd.batch import tasks
from avd.batch.chunks import Input, size_of
from avd.batch.local import local_workers
from avd.documents.document import Document
from avd.engine.census import Census, reference_of
from avd.engine.items import Item, failure_of
from avd.engine.resources import References, Resources
from avd.engine.scoring import Setting, name_reference
from avd.errors import AvdError
from avd.options import Options
from avd.results import Answer, Failure
from avd.version import __version__

Progress = Callable[[int, int], None]

_CACHE_BYTES = 16_000_000
# Progress is told in these steps, of which the first pass takes a part.
_STEPS, _SURVEY_STEPS = 10_000, 2_500
# Past this many problems, only those of a person's unknowns that are in a reference are recorded.
_MOST_REMEMBERED = 200_000


def answers(
    source: str | os.PathLike[str],
    options: Options,
    progress: Progress | None = None,
    workers: int | None = None,
) -> Iterator[Answer]:
    """Every problem of a folder or pairs file, in order. `workers` defaults to one a core."""
    with Batch(source, options, progress, workers) as batch:
        for chunk in batch.chunks():
            yield from chunk


class Batch:
    """Entering it makes the first pass. Then `problems` counts the problems, and `fingerprint`
    names everything that their answers depend on."""

    def __init__(
        self,
        source: str | os.PathLike[str],
        options: Options,
        progress: Progress | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self._resources = resources = Resources(_CACHE_BYTES)
        self._options = options = resources.checked(options)
        self._progress = progress or (lambda done, total: None)
        self._input = Input(source)
        self.layout = self._input.layout
        self._job = tasks.Job(
            options, resources.exclusion((*options.exclude, *self.layout.exclude))
        )
        self._given = resources.given_references(options, self._job.exclusion)
        self._chunks = self.problems = 0
        self._fingerprint = sha256(repr((__version__, options)).encode())
        if scheduler:
            self._workers = _cluster(scheduler, self.layout.root if self._input.filed else None)
        else:
            self._workers = local_workers(workers)

    def __enter__(self) -> Self:
        try:
            self._survey()
        except BaseException:
            self._workers.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._workers.close()

    @property
    def fingerprint(self) -> str:
        return self._fingerprint.hexdigest()

    def chunks(self, skip: int = 0) -> Iterator[list[Answer]]:
        """The answers of each chunk after the first `skip`."""
        self._workers.share(self._job)
        done = skip
        for chunk in self._workers.map(tasks.score, islice(self._input.chunks(), skip, None), skip):
            done += 1
            yield chunk
            self._progress(_SURVEY_STEPS + (_STEPS - _SURVEY_STEPS) * done // self._chunks, _STEPS)
        if done != self._chunks:
            raise AvdError("changed", "The input changed while the batch ran. Run it again.")

    def _survey(self) -> None:
        census: Census[Document] = Census()
        given = {m.document.digest for r in self._given.values() for m in r.reference.documents}
        cutoffs: dict[str, str] = {}
        languages: set[str] = set()
        remembered = 0
        self._workers.share(self._job)
        surveys = self._workers.map(tasks.survey, ((chunk, cutoffs) for chunk in self._surveyed()))
        for found in surveys:
            for filing in found.filings:
                census.add(filing)
            if any(filing.candidates for filing in found.filings):
                cutoffs.update(census.trim())
            if (remembered := remembered + found.problems) > _MOST_REMEMBERED:
                census.forget_unknowns(given)
                remembered = 0
            languages |= found.languages
            self.problems += found.problems
            self._chunks += 1
            self._fingerprint.update(found.fingerprint)
        settings = {code: self._setting(code, census) for code in sorted(languages)}
        failures = [setting for setting in settings.values() if isinstance(setting, Failure)]
        if failures and len(failures) == len(settings):
            # Such as a damaged model: a file of nothing but 0.5 would help nobody.
            raise failures[0].error
        self._job = replace(
            self._job,
            settings=settings,
            unknowns={} if self._options.reference == "none" else census.all_unknowns(),
        )

    def _surveyed(self) -> Iterator[list[Item]]:
        size, total = 0, max(1, self._input.size)
        for chunk in self._input.chunks():
            yield chunk
            size += size_of(chunk)
            self._progress(_SURVEY_STEPS * min(size, total) // total, _STEPS)

    def _setting(self, language: str, census: Census[Document]) -> Setting | Failure:
        references: References = self._given
        if not self._options.reference and (sample := census.sample(language)):
            references = {language: name_reference(reference_of(sample))}
        try:
            setting = self._resources.setting(language, self._options, references)
        except AvdError as error:
            self._fingerprint.update(error.message.encode(errors="replace"))
            return failure_of(error)
        self._fingerprint.update(f"{setting.model} {setting.reference_name}".encode())
        return setting


def _cluster(address: str, folder: str | None) -> tasks.Workers:
    try:
        from avd.batch.cluster import Cluster
    except ImportError as error:
        raise AvdError(
            "no_cluster",
            "--scheduler needs dask.distributed. Install avd with its `cluster` extra.",
        ) from error
    return Cluster(address, folder)
