"""What one folder holds now, kept up to date in small steps. Every method shares it."""

import os
import threading
import time
from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.limits import megabytes
from avd.documents.naming import encodable
from avd.engine.cache import Cache
from avd.engine.census import (
    Candidate,
    Census,
    Filing,
    Summary,
    file_under,
    reference_of,
    summarise,
)
from avd.engine.files import Stamp, is_settled, stamp_of
from avd.engine.items import Item, Source, folder_items, or_raise, pair_items, pair_prefix
from avd.engine.languages import language_of, problem_language
from avd.engine.resources import SETTINGS_WEIGHT, Resources
from avd.engine.scoring import NamedReference, Setting, name_reference
from avd.errors import AvdError
from avd.folders.layout import Layout
from avd.folders.scan import rescan, scan_in_steps
from avd.results import Failure

STEP_SECONDS = 0.005
# An open workspace holds a pairs file's texts in memory; a batch streams them.
MAX_PAIRS_BYTES = 200_000_000


class _Seen(NamedTuple):
    """One version of a document. Without a summary, it could not be read."""

    stamp: Stamp | None
    content: bytes
    summary: Summary | None


class Record(NamedTuple):
    """An item and its documents' versions. It stays the same object until one of them changes."""

    item: Item
    versions: tuple[_Seen, ...]
    filing: Filing[Source]
    language: str | None

    @property
    def modified(self) -> float | None:
        times = [version.stamp.modified for version in self.versions if version.stamp]
        return max(times) / 1e9 if times else None


class _Group(NamedTuple):
    """The items of one folder or one pairs file, as of its `listing`."""

    listing: object
    records: list[Record]
    settled: dict[Source, _Seen]


class _Sample(NamedTuple):
    candidates: list[Candidate[Source]]
    named: NamedReference


class Index:
    """`lock` guards the records and the census. `version` counts the completed updates.

    `watchers` are the open workspaces, whose clients tell of every change.
    """

    def __init__(
        self, resources: Resources, root: str, exclude: tuple[str, ...], language: str | None
    ) -> None:
        self.lock = threading.RLock()
        self.root = root
        self.layout = Layout(root, {})
        self.records: dict[str, Record] = {}
        self.census: Census[Source] = Census()
        self.references: dict[str, NamedReference] = {}
        self.settings: Cache[Setting] = Cache(SETTINGS_WEIGHT)
        self.exclusion: Exclusion | None = None
        self.error: AvdError | None = None
        self.version = 0
        self.progress = 0, 0
        self.watchers: set[int] = set()
        self._resources = resources
        self._exclude = exclude
        self._language = language
        self._groups: dict[str, _Group] = {}
        self._samples: dict[str, _Sample] = {}
        self._update: Iterator[None] | None = None
        # Apart from `lock`, so that telling of a change never waits for a slow file.
        self._telling = threading.Lock()
        self._dirty: set[str] = {root}

    def invalidate(self, paths: Iterable[str]) -> None:
        with self._telling:
            self._dirty.update(paths)

    def step(self) -> bool:
        """Work for a few milliseconds, or on one file. False if there was nothing left to do."""
        with self.lock:
            if self._update is None:
                with self._telling:
                    dirty, self._dirty = self._dirty, set()
                if not dirty:
                    return False
                self._update = self._updating(dirty)
            # If the update raises, the next one must not find it half done and believe it.
            update, self._update = self._update, None
            deadline = time.perf_counter() + STEP_SECONDS
            try:
                for _ in update:
                    if time.perf_counter() > deadline:
                        self._update = update
                        break
            except BaseException:
                self.invalidate([self.root])
                raise
            return True

    def catch_up(self) -> None:
        """Take in every change that was told before this call, however many follow it."""
        with self.lock:
            target = self.version + (self._update is not None) + 1
        while self.version < target and self.step():
            pass

    def read(self, source: Source) -> Document:
        if self.error:
            raise AvdError(self.error.code, self.error.message)
        return self._resources.read(source, self.exclusion)

    def unknowns(self, author: str) -> frozenset[str]:
        with self.lock:
            return self.census.unknowns(author)

    def all_records(self) -> list[Record]:
        """Those of waiting people too."""
        with self.lock:
            return [record for group in self._groups.values() for record in group.records]

    def records_near(self, path: str) -> list[Record]:
        """Those of the folder that is, or holds, `path`."""
        with self.lock:
            while path not in self._groups and len(path) > len(self.root):
                path = os.path.dirname(path)
            return self._groups[path].records if path in self._groups else []

    def filed_with(self, known: Source) -> frozenset[str]:
        """The digests of the person among whose known files this is, if it is."""
        records = self.records_near(known) if isinstance(known, str) else []
        return frozenset(
            version.summary.digest
            for record in records
            if known in record.item.known
            for version in record.versions
            if version.summary
        )

    def _updating(self, dirty: set[str]) -> Iterator[None]:
        yield from self._scan(dirty)
        listings: dict[str, object] = dict(self.layout.folders)
        for path in self.layout.pairs:
            stamp = stamp_of(path)
            same = self._groups[path].listing if path in self._groups else None
            listing = stamp, pair_prefix(self.layout, path), is_settled(stamp) or object()
            listings[path] = same if same == listing else listing
        for path in self._groups.keys() - listings.keys():
            self._replace(self._groups.pop(path).records, [])
            yield
        groups = self._groups
        due = [p for p, new in listings.items() if p not in groups or groups[p].listing is not new]
        for done, path in enumerate(due):
            self.progress = done, len(due)
            yield from self._regroup(path, listings[path])
        self.progress = len(due), len(due)
        samples = {}
        for language in self.census.languages:
            samples[language] = yield from self._reference(language)
        self._samples = samples
        self.references = {language: sample.named for language, sample in samples.items()}
        self.version += 1

    def _scan(self, dirty: set[str]) -> Iterator[None]:
        before = self.exclusion and self.exclusion.digest
        failure = None
        try:
            if self.root in dirty or not self.layout.folders or self.layout.linked:
                self.layout = yield from scan_in_steps(self.root)
            else:
                self.layout = rescan(self.layout, dirty)
        except AvdError as error:
            self.layout, failure = Layout(self.root, {}), error
        yield
        try:
            self.exclusion = self._resources.exclusion((*self._exclude, *self.layout.exclude))
        except AvdError as error:
            failure = failure or error
        self.error = failure
        if before != (self.exclusion and self.exclusion.digest):
            self._samples.clear()
            for path, group in self._groups.items():
                self._groups[path] = _Group(None, group.records, {})

    def _regroup(self, path: str, listing: object) -> Iterator[None]:
        before = self._groups.get(path) or _Group(None, [], {})
        earlier = {record.item.id: record for record in before.records}
        group = _Group(listing, [], {})
        versions: dict[Source, _Seen] = {}
        for item in self._items(path):
            sources = item.known if item.unknown is None else (*item.known, item.unknown)
            for source in sources:
                if source not in versions:
                    versions[source] = self._look(source, before.settled.get(source), group)
                    yield
            seen = tuple([versions[source] for source in sources])
            record = earlier.get(item.id)
            if record is None or (record.item, record.versions) != (item, seen):
                record = _record(item, seen)
            group.records.append(record)
        self._replace(before.records, group.records)
        self._groups[path] = group

    def _items(self, path: str) -> Iterator[Item]:
        if path in self.layout.folders:
            yield from folder_items(self.layout.folders[path])
            return
        try:
            if (stamp := stamp_of(path)) and stamp.size > MAX_PAIRS_BYTES:
                raise AvdError(
                    "too_large",
                    f"{encodable(path)}: an open workspace holds up to "
                    f"{megabytes(MAX_PAIRS_BYTES)} of pairs. Use `avd batch`, which streams them.",
                )
            yield from pair_items(path, pair_prefix(self.layout, path))
        except AvdError as error:
            name = encodable(os.path.relpath(path, self.root))
            yield Item(name, name, (), None, Failure(error.code, error.message))

    def _look(self, source: Source, before: _Seen | None, group: _Group) -> _Seen:
        if before and (not isinstance(source, str) or before.stamp == stamp_of(source)):
            group.settled[source] = before
            return before
        stamp, content, settled, summary = None, b"", True, None
        try:
            if isinstance(source, str):
                reading = self._resources.files.read(source, self.exclusion)
                stamp, content, settled = reading.stamp, reading.content, reading.settled
                document = or_raise(reading.outcome)
            else:
                document = self._resources.read(source, self.exclusion)
            summary = summarise(document, self._language or language_of(document))
        except AvdError:
            pass  # The problem reports it when it is scored.
        seen = _Seen(stamp, content, summary)
        if settled:
            group.settled[source] = seen
        return seen

    def _replace(self, old: list[Record], new: list[Record]) -> None:
        kept = {id(record) for record in old} & {id(record) for record in new}
        for record in old:
            if id(record) not in kept:
                self.census.remove(record.filing)
                if record.item.id is not None and self.records.get(record.item.id) is record:
                    del self.records[record.item.id]
        for record in new:
            if id(record) not in kept:
                self.census.add(record.filing)
                if record.item.id is not None:
                    self.records[record.item.id] = record

    def _reference(self, language: str) -> Generator[None, None, _Sample]:
        chosen = self.census.sample(language)
        before = self._samples.get(language) or _Sample([], NamedReference())
        if chosen == before.candidates:
            return before
        members = zip(before.candidates, before.named.reference.documents, strict=True)
        held = {candidate.summary: member.document for candidate, member in members}
        found, read = [], []
        for candidate in chosen:
            document = held.get(candidate.summary)
            if document is None:
                document = self._reread(candidate)
                yield
            if document is not None:
                found.append(candidate)
                read.append(Candidate(candidate.lot, candidate.summary, candidate.author, document))
        return _Sample(found, name_reference(reference_of(read)))

    def _reread(self, candidate: Candidate[Source]) -> Document | None:
        """None if the file has changed since it was surveyed: another update will follow."""
        try:
            document = self._resources.read(candidate.source, self.exclusion)
        except AvdError:
            return None
        same = summarise(document, candidate.summary.language) == candidate.summary
        return document if same else None


def _record(item: Item, versions: tuple[_Seen, ...]) -> Record:
    summaries = [version.summary for version in versions]
    known = [(s, source) for s, source in zip(summaries, item.known, strict=False) if s]
    if item.unknown is None or summaries[-1] is None:
        return Record(item, versions, file_under(known), None)
    language = problem_language((summary.language for summary, _ in known), summaries[-1].language)
    return Record(item, versions, file_under(known, (summaries[-1], item.unknown)), language)
