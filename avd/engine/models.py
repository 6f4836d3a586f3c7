"""The models in use. A retrained folder takes over by itself; a broken one does not."""

import logging
import threading
from pathlib import Path
from typing import NamedTuple

from avd.engine.files import Stamp, stamp_of
from avd.errors import AvdError
from avd.models.catalogue import locate_model
from avd.models.store import META, Model

_MOST_CHOICES = 512

_log = logging.getLogger(__name__)


class _Served(NamedTuple):
    model: Model
    watched: tuple[str, ...]
    stamps: list[Stamp | None]


class Models:
    """Keyed by language and by the `model` option. Any thread may use it."""

    def __init__(self) -> None:
        self._served: dict[tuple[str, str | None], _Served] = {}
        self._lock = threading.Lock()

    @property
    def labels(self) -> list[str]:
        return sorted({served.model.label for served in list(self._served.values())})

    def get(self, language: str, choice: str | None) -> Model:
        key = language, choice
        served = self._served.get(key)
        if served and served.stamps == _stamps(served.watched):
            return served.model
        with self._lock:
            try:
                return self._load(key)
            except AvdError as error:
                if served is None:
                    raise
                _log.warning("%s is still serving: %s", served.model.label, error)
                self._served[key] = served._replace(stamps=_stamps(served.watched))
                return served.model

    def reload(self) -> list[AvdError]:
        """Load every model in use again. Each that fails goes on serving as it was."""
        errors = {}
        with self._lock:
            for key in list(self._served):
                try:
                    self._load(key)
                except AvdError as error:
                    errors[error.message] = error
        return list(errors.values())

    def _load(self, key: tuple[str, str | None]) -> Model:
        language, choice = key
        folders = [locate_model(language, choice)]
        if choice:
            # A folder may yet gain this language, and then it lies over the shipped model.
            folders += [Path(choice), Path(choice, language)]
        watched = tuple(str(folder / META) for folder in folders)
        stamps = _stamps(watched)
        model = Model(folders[0])
        if key in self._served:
            model.check()
        same = (served.model for served in self._served.values())
        model = next((m for m in same if (m.folder, m.label) == (model.folder, model.label)), model)
        self._served[key] = _Served(model, watched, stamps)
        if len(self._served) > _MOST_CHOICES:
            del self._served[next(iter(self._served))]
        return model


def _stamps(paths: tuple[str, ...]) -> list[Stamp | None]:
    return [stamp_of(path) for path in paths]
