"""Verification with warm state, as the library and the daemon use it."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from avd.engine.cache import Cache
from avd.engine.census import with_own
from avd.engine.index import Index
from avd.engine.items import Inline, Item, Source, detect_language, load_problem
from avd.engine.locating import locate_alone, locate_within
from avd.engine.resources import Case, Resources
from avd.engine.workspace import Workspace
from avd.errors import AvdError
from avd.folders.listing import contains, entries
from avd.options import Options
from avd.results import Result

CACHE_BYTES = 32 << 20
_CLOSED_WORKSPACES = 2
_DEFAULTS = Options()


class Usage(NamedTuple):
    """The document cache, and the models that are loaded."""

    cache_bytes: int
    cache_limit: int
    documents: int
    models: list[str]


class Engine:
    """Keeps models, prepared methods and documents between calls, within fixed bounds.

    Any thread may call it. What it holds changes only how soon it answers, never the answer.
    """

    def __init__(self, cache_bytes: int = CACHE_BYTES) -> None:
        self._resources = Resources(cache_bytes)
        self._indexes: WeakValueDictionary[object, Index] = WeakValueDictionary()
        self._recent: Cache[Index] = Cache(_CLOSED_WORKSPACES)
        self._lock = threading.Lock()

    def verify(
        self,
        known: Sequence[str | Path],
        unknown: str | Path,
        options: Options = _DEFAULTS,
        workspace: Path | None = None,
        explain: bool = False,
    ) -> Result:
        """A `str` is a text and a `Path` is a file. `workspace` gives the folder setting."""
        sources = tuple(_source(text, f"known {number}") for number, text in enumerate(known, 1))
        item = Item("", "", sources, _source(unknown, "unknown"))
        if workspace is None:
            return self._alone(item, options, ()).result(explain)
        paths = [source for source in (*sources, item.unknown) if isinstance(source, str)]
        view, index = self._current(workspace, options, paths)
        problem = load_problem(item, index.read, view.unknowns)
        if options.reference != "none":
            for source in sources:
                problem = with_own(problem, index.filed_with(source))
        return view.case_of(problem).result(explain)

    def verify_problem(
        self,
        problem: Path,
        options: Options = _DEFAULTS,
        workspace: Path | None = None,
        explain: bool = False,
    ) -> Result:
        """`problem` is a folder with one unknown, an unknown's file, or `workspace / id`."""
        path = os.path.abspath(problem)
        if workspace is None:
            item, exclude = locate_alone(path)
            return self._alone(item, options, exclude).result(explain)
        root = os.path.abspath(workspace)
        view, index = self._current(workspace, options, [path])
        if contains(root, path) and (problem_id := locate_within(index, path)):
            return view.case(problem_id).result(explain)
        item, _ = locate_alone(path)
        return view.case_of(load_problem(item, index.read, view.unknowns)).result(explain)

    def open(self, folder: Path, options: Options = _DEFAULTS, rescan: bool = True) -> Workspace:
        """Nothing is read yet. While it is open, the folder is trusted to change only as told.

        Without `rescan`, a folder that is already open elsewhere is taken as it stands there.
        """
        options = self._resources.checked(options)
        index = self._index(folder, options)
        if rescan or not index.watchers:
            index.invalidate([index.root])
        workspace = Workspace(self._resources, index, options)
        index.watchers.add(id(workspace))
        return workspace

    def reload_models(self) -> None:
        """Load the models in use again. A broken one is reported, and its old self still serves."""
        if errors := self._resources.models.reload():
            reasons = " ".join(error.message for error in errors)
            raise AvdError(errors[0].code, f"{reasons} The model loaded before is still serving.")

    def usage(self) -> Usage:
        readings = self._resources.files.readings
        return Usage(readings.weight, readings.limit, len(readings), self._resources.models.labels)

    def _alone(self, item: Item, options: Options, exclude: tuple[str, ...]) -> Case:
        resources = self._resources
        options = resources.checked(options)
        exclusion = resources.exclusion((*options.exclude, *exclude))
        problem = load_problem(item, lambda s: resources.read(s, exclusion), lambda _: frozenset())
        language = options.language or detect_language(problem)
        references = resources.given_references(options, exclusion)
        setting = resources.setting(language, options, references)
        return Case(problem, setting, resources.models.get(language, options.model), options.prior)

    def _current(self, folder: Path, options: Options, paths: list[str]) -> tuple[Workspace, Index]:
        """A view of a workspace that is up to date, at least in `paths`."""
        options = self._resources.checked(options)
        index = self._index(folder, options)
        inside = [path for path in paths if contains(index.root, path)]
        index.invalidate(inside if index.watchers else [index.root])
        index.catch_up()
        return Workspace(self._resources, index, options), index

    def _index(self, folder: Path, options: Options) -> Index:
        root = os.path.abspath(folder)
        if not os.path.isdir(root):
            entries(root)
        key = root, options.exclude, options.language
        with self._lock:
            index = self._indexes.get(key) or Index(self._resources, *key)
            self._indexes[key] = self._recent.put(key, index)
        return index


def _source(given: str | Path, name: str) -> Source:
    return Inline(name, given) if isinstance(given, str) else os.path.abspath(given)
