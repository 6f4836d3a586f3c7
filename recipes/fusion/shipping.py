"""Trials of every corpus, run on all cores and kept until the code changes, and the models."""

import multiprocessing
import os
import pickle
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

from avd.methods.fusion.calibration import Setting
from avd.methods.interface import Parameters
from avd.models.catalogue import ANY_LANGUAGE
from recipes.corpora import LANGUAGES
from recipes.fusion.backgrounds import learn_any_language, learn_language
from recipes.fusion.calibrations import Calibrated, Series, assemble, calibrate
from recipes.fusion.sources import sources
from recipes.fusion.trials import generic_trials, language_trials

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

ROOT = Path(__file__).parents[2]
# All that a trial depends on. It is hashed now, as the files may be edited during a run.
_CODE = (
    "avd/documents/*.py", "avd/features/*.py", "avd/engine/census.py", "avd/training/examples.py",
    "recipes/corpora.py",
    *(f"avd/methods/fusion/{name}.py" for name in (
        "adaptation", "background", "cohort", "copies", "divergence", "evidence", "profiles",
        "space", "stream", "texts", "views",
    )),
    *(f"avd/training/fusion/{name}.py" for name in ("background", "people")),
    *(f"recipes/fusion/{name}.py" for name in (
        "backgrounds", "folders", "hardships", "sources", "trials",
    )),
)  # fmt: skip
_FINGERPRINT = sha256(
    b"".join(path.read_bytes() for pattern in _CODE for path in sorted(ROOT.glob(pattern)))
).hexdigest()


def build() -> dict[str, Parameters]:
    calibrated, generic = calibrations([(False, frozenset()), (True, frozenset())])
    models = {
        language: assemble(learned, calibrated)
        for language in LANGUAGES
        if (learned := learn_language(language))
    }
    return models | {ANY_LANGUAGE: assemble(learn_any_language(), generic)}


def calibrations(
    wanted: Sequence[tuple[bool, frozenset[str]]],
) -> list[dict[Setting, Calibrated]]:
    """One for each pair of arguments to `all_series`."""
    return in_parallel(_calibrate, [(all_series(*each), each[0]) for each in wanted])


def _calibrate(job: tuple[list[Series], bool]) -> dict[Setting, Calibrated]:
    return calibrate(*job)


def all_series(generic: bool, without: frozenset[str] = frozenset()) -> list[Series]:
    """Every corpus's trials, but for the families and languages in `without`.

    No model that scored them has seen those either.
    """
    jobs = []
    for language in sorted(set(LANGUAGES) - without):
        ours = without if generic else without & {each.family for each in sources(language)}
        kept = [each for each in sources(language) if each.family not in without]
        jobs += [(language, each.name, generic, ours) for each in kept]
    return [series for series in in_parallel(_series, jobs) if series.trials]


def in_parallel(work: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """Workers are forked, so that they share the corpora that are already read."""
    context = multiprocessing.get_context("fork")
    with threadpool_limits(1), ProcessPoolExecutor(mp_context=context) as pool:
        return list(pool.map(work, items))


def _series(job: tuple[str, str, bool, frozenset[str]]) -> Series:
    language, name, generic, without = job
    key = sha256(repr((_FINGERPRINT, name, generic, sorted(without))).encode()).hexdigest()
    path = ROOT / ".cache" / "trials" / key[:24]
    if not path.exists():
        [source] = [each for each in sources(language) if each.name == name]
        trials = (generic_trials if generic else language_trials)(source, without)
        path.parent.mkdir(parents=True, exist_ok=True)
        series = Series(name, language, source.family, source.genre, trials)
        unfinished = path.with_suffix(f".{os.getpid()}")
        unfinished.write_bytes(pickle.dumps(series))
        unfinished.replace(path)
    found: Series = pickle.loads(path.read_bytes())
    return found
