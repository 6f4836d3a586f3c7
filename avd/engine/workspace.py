"""One client's view of a folder: what changed since it last asked, and the answers."""

import os
from collections.abc import Generator, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from msgspec import structs

from avd.documents.naming import encodable
from avd.engine.index import Index, Record
from avd.engine.items import Item, Source, answer_items, detect_language, load_problem
from avd.engine.leads import search_leads
from avd.engine.resources import Case, References, Resources
from avd.engine.scoring import Setting
from avd.errors import AvdError
from avd.folders.layout import Layout
from avd.methods.interface import Problem
from avd.options import Options
from avd.results import Answer, Leads, Result

_NOBODY: frozenset[str] = frozenset()


class Changes(NamedTuple):
    """Problem ids. The documents of the `stale` are as they were: only the setting has moved."""

    changed: list[str]
    stale: list[str]
    removed: list[str]


class _State(NamedTuple):
    record: Record
    setting: object
    own: frozenset[str]


class Workspace:
    """Made by `Engine.open`. Any thread may call it.

    Tell it of changes with `invalidate`, call `step` until it returns False, then `score` what
    `changes` names. Once that is done, the answers equal those of a fresh batch.
    """

    def __init__(self, resources: Resources, index: Index, options: Options) -> None:
        self.folder = Path(index.root)
        self.options = options
        self._resources = resources
        self._index = index
        self._told: dict[str, _State] = {}
        self._given: References | AvdError | None = None
        self._told_version: int | None = None
        self._told_settings: dict[str | None, object] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._index.watchers.discard(id(self))

    def invalidate(self, paths: Iterable[str | os.PathLike[str]] | None = None) -> None:
        """Say which files or folders changed, absolute or from the folder; None for any."""
        root = self._index.root
        changed = [root] if paths is None else [os.path.join(root, path) for path in paths]
        self._index.invalidate(map(os.path.normpath, changed))

    def step(self) -> bool:
        """Scan and read for a few milliseconds. False once everything told has been taken in."""
        return self._index.step()

    @property
    def progress(self) -> tuple[int, int]:
        """How many folders the latest update has read, of how many."""
        return self._index.progress

    @property
    def layout(self) -> Layout:
        return self._index.layout

    @property
    def error(self) -> AvdError | None:
        """What is wrong with the whole: the folder is gone, or a file to exclude is unreadable."""
        return self._index.error

    @property
    def ids(self) -> list[str]:
        return sorted(self.people)

    @property
    def people(self) -> dict[str, str]:
        """The person of each problem id."""
        with self._index.lock:
            return {key: record.item.person for key, record in self._index.records.items()}

    @property
    def waiting(self) -> list[str]:
        """People with no unknown yet."""
        return [folder.name for folder in self.layout.waiting]

    @property
    def unplaced(self) -> list[str]:
        """Files that fit no layout, from the folder."""
        return list(filter(None, map(self._relative, self.layout.unplaced)))

    def changes(self) -> Changes:
        """What needs scoring or dropping since the last call. At first, everything has changed."""
        self._index.catch_up()
        self._load_given()
        changes = Changes([], [], [])
        with self._index.lock:
            if self._told_version == self._index.version and all(
                self._setting_names(language) == told
                for language, told in self._told_settings.items()
            ):
                return changes
            self._told_version, self._told_settings = self._index.version, {}
            before, self._told = self._told, self._states(self._index.records, self._told_settings)
            for key, state in self._told.items():
                told = before.pop(key, None)
                if told is None or told.record is not state.record:
                    changes.changed.append(key)
                elif told.setting != state.setting or not (
                    told.own is state.own or told.own == state.own
                ):
                    changes.stale.append(key)
        return Changes(sorted(changes.changed), sorted(changes.stale), sorted(before))

    def score(self, ids: Sequence[str]) -> list[Answer]:
        """A result or an error for each of these problems that still exists."""
        with self._index.lock:
            states = self._states(ids, {})
            records = [state.record for state in states.values()]
            options = self.options
            answers = answer_items(
                [record.item for record in records],
                self._load,
                self._setting,
                options.language,
                options.prior,
            )
            for key, state in states.items():
                # Scored in a state that `changes` never saw, which the folder may yet leave.
                if key in self._told and self._told[key] != state:
                    self._told[key] = self._told[key]._replace(setting=object())
                    self._told_version = None
        return [
            structs.replace(
                answer,
                known_paths=tuple(filter(None, map(self._relative, record.item.known))),
                unknown_path=self._relative(record.item.unknown),
                modified=record.modified,
            )
            for answer, record in zip(answers, records, strict=True)
        ]

    def case(self, problem_id: str) -> Case:
        """A problem's documents, model and reference as they are now."""
        self._index.catch_up()
        with self._index.lock:
            return self.case_of(self._load(self._record(problem_id).item))

    def case_of(self, problem: Problem) -> Case:
        language = self.options.language or detect_language(problem)
        model = self._resources.models.get(language, self.options.model)
        return Case(problem, self._setting(language), model, self.options.prior)

    def explain(self, problem_id: str) -> Result:
        return self.case(problem_id).result(explain=True)

    def leads(self, problem_id: str) -> Leads:
        """Who else writes most like this unknown, and which other unknowns share its passages."""
        search = self.search_leads(problem_id)
        while True:
            try:
                next(search)
            except StopIteration as stop:
                found: Leads = stop.value
                return found

    def search_leads(self, problem_id: str) -> Generator[None, None, Leads]:
        """`leads` in steps of a few milliseconds; the generator returns them."""
        case = self.case(problem_id)
        with self._index.lock:
            record = self._record(problem_id)
        return (yield from search_leads(self._index, record, case))

    def _relative(self, source: Source | None) -> str | None:
        root = len(os.path.join(self._index.root, ""))
        return encodable(source[root:]) if isinstance(source, str) else None

    def _record(self, problem_id: str) -> Record:
        if problem_id not in self._index.records:
            theirs = sorted(key for key in self._index.records if key.startswith(f"{problem_id}/"))
            hint = f", such as {theirs[0]!r}" if theirs else ""
            raise self.error or AvdError(
                "unknown_problem",
                f"{encodable(self._index.root)} has no problem {problem_id!r}. "
                f"Give an id as `avd batch` prints it{hint}.",
            )
        return self._index.records[problem_id]

    def _load(self, item: Item) -> Problem:
        return load_problem(item, self._index.read, self.unknowns)

    def unknowns(self, author: str) -> frozenset[str]:
        """What is filed under a set of known documents, and so may not be their reference."""
        return _NOBODY if self.options.reference == "none" else self._index.unknowns(author)

    def _load_given(self) -> None:
        try:
            self._given = self._resources.given_references(self.options, self._index.exclusion)
        except AvdError as error:
            self._given = error

    def _setting(self, language: str) -> Setting:
        if self._given is None:
            self._load_given()
        if isinstance(self._given, AvdError):
            raise AvdError(self._given.code, self._given.message)
        references = self._given if self.options.reference else self._index.references
        kept = self._index.settings
        return self._resources.setting(language, self.options, references or {}, kept)

    def _states(self, ids: Iterable[str], settings: dict[str | None, object]) -> dict[str, _State]:
        """Also fills `settings` with the names of what each language's results rest on."""
        records, states = self._index.records, {}
        for key in ids:
            if record := records.get(key):
                if record.language not in settings:
                    settings[record.language] = self._setting_names(record.language)
                own = self.unknowns(record.filing.author)
                states[key] = _State(record, settings[record.language], own)
        return states

    def _setting_names(self, language: str | None) -> object:
        exclusion = self._index.exclusion
        whole = str(self.error), exclusion and exclusion.digest
        if language is None:
            return whole
        try:
            setting = self._setting(language)
        except AvdError as error:
            return whole, error.message
        return whole, setting.model, setting.reference_name, setting.warnings
