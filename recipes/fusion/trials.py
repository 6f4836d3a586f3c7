"""The trials that calibrations are fitted on: each corpus, scored by a model that never saw it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from avd.engine.census import in_folder_setting
from avd.methods.fusion.arrays import Flags
from avd.methods.fusion.background import Background
from avd.methods.fusion.calibration import Setting
from avd.methods.fusion.cohort import FEWEST_WRITERS
from avd.methods.fusion.evidence import Examiner, gather_cohort
from avd.methods.fusion.profiles import read_profiles
from avd.methods.fusion.views import NO_WORDS, lexicon_of
from avd.training.examples import Example, labels_of
from avd.training.fusion.network import Trials, join_trials
from recipes.fusion.backgrounds import Learned, learn_any_language, learn_language, learn_narrowly
from recipes.fusion.folders import Impostors, Shape, draw_folder
from recipes.fusion.hardships import across_genres, in_house_style
from recipes.fusion.sources import Source, sources

# How often each kind of folder is drawn. A trial's "kind" is its place here.
KINDS = {
    "plain": 12, "few authors": 2, "one author": 1, "one topic": 2, "two genres": 1,
    "wrong genre": 2, "house style": 2, "across genres": 2,
}  # fmt: skip
_IMPOSTORS: dict[str, Impostors] = {"few authors": "one another", "one topic": "same topic"}
_SIZES = (2, 3, 5, 5, 10, 20, 20, 40, 40, 80, 80, 150, 150, 200)
_WORDS = (150, 300, 500, 900, 900, 900, 900, 2500)
_UNKNOWN_WORDS = (None, None, None, None, None, 50, 100, 250, 500)
# A folder's trials share their conditions, so more of them would teach little.
_MOST_OF_A_FOLDER = 30
# The documents at which a corpus has half the say of a very large one.
_HALF_SAY = 150


class _Folder(NamedTuple):
    """`neighbours` make the reference, where that is not the folder itself."""

    kind: str
    examples: list[Example]
    neighbours: list[Example]


def of_kind(trials: Trials, kind: str) -> Flags:
    found: Flags = trials.table["kind"] == list(KINDS).index(kind)
    return found


def language_trials(source: Source, without: frozenset[str] = frozenset()) -> dict[Setting, Trials]:
    """Trials with models that lack the source's family and `without`; none if that leaves none.

    Some use a model of a single other genre, as remote from the texts as a user's may be.
    """
    without |= {source.family}
    learned = learn_language(source.language, without)
    if learned is None:
        return {}
    strangers = [other for other in learned.sources if other.genre != source.genre]
    large = [other for other in strangers if other.size >= 40]
    models = [learned] * 3
    if len(learned.sources) > 1:
        models += map(learn_narrowly, random.Random(source.name).sample(large, min(2, len(large))))
    return _run(source, models, 1600, strangers)


def generic_trials(source: Source, without: frozenset[str] = frozenset()) -> dict[Setting, Trials]:
    """Trials with a model for any language that lacks the source's language and `without`."""
    strangers = [other for other in sources(source.language) if other.genre != source.genre]
    return _run(source, [learn_any_language(without | {source.language})], 600, strangers)


def _run(
    source: Source, models: Sequence[Learned], count: int, strangers: Sequence[Source]
) -> dict[Setting, Trials]:
    backgrounds = [Background(learned.arrays) for learned in models]
    parts: dict[Setting, list[Trials]] = {"alone": [], "folder": []}
    for turn, folder in enumerate(_folders(source, count, strangers)):
        learned, background = models[turn % len(models)], backgrounds[turn % len(models)]
        reference, problems = in_folder_setting([each.problem for each in folder.examples])
        if folder.neighbours:
            reference = in_folder_setting([each.problem for each in folder.neighbours])[0]
        problems, labels = (
            problems[:_MOST_OF_A_FOLDER],
            labels_of(folder.examples)[:_MOST_OF_A_FOLDER],
        )
        examiners = {"alone": Examiner(background, learned.lexicon or NO_WORDS)}
        lexicon = learned.lexicon or lexicon_of(reference.documents)
        if cohort := gather_cohort(background, read_profiles(reference.documents, lexicon)):
            examiners["folder"] = Examiner(cohort, lexicon)
        for setting, examiner in examiners.items():
            table = examiner.examine(problems).table
            table["kind"] = np.full(len(labels), list(KINDS).index(folder.kind))
            writers = table.get("eligible writers", np.full(len(labels), FEWEST_WRITERS))
            trials = Trials(table, labels, np.ones(len(labels)))
            parts[setting].append(trials.where(writers >= FEWEST_WRITERS))
    say = source.size / (source.size + _HALF_SAY)
    joined = {setting: join_trials(some) for setting, some in parts.items() if some}
    return {name: replace(each, weights=each.balanced() * say) for name, each in joined.items()}


def _folders(source: Source, count: int, strangers: Sequence[Source]) -> Iterator[_Folder]:
    generator = random.Random(source.name)
    count = min(count, 8 * source.size)
    while count > 0:
        # Every size gets its turn with about as many trials.
        [size] = generator.choices(_SIZES, [1 / min(size, _MOST_OF_A_FOLDER) for size in _SIZES])
        [kind] = generator.choices(list(KINDS), list(KINDS.values()))
        if "genre" in kind and not strangers:
            continue
        shape = Shape(
            size,
            true=generator.choice((0.5, 0.5, 0.5, 0.5, 0.0, 1.0)) if size < 30 else 0.5,
            words=generator.choice(_WORDS),
            unknown_words=generator.choice(_UNKNOWN_WORDS),
            authors={"few authors": generator.randint(2, 5), "one author": 1}.get(kind),
            impostors=_IMPOSTORS.get(kind, "anyone"),
        )
        examples, neighbours = draw_folder(source, shape, generator), []
        if kind in ("two genres", "wrong genre"):
            neighbours = draw_folder(generator.choice(strangers), Shape(max(size, 10)), generator)
            neighbours += examples if kind == "two genres" else []
        if kind == "house style":
            examples = in_house_style(examples, generator)
        if kind == "across genres":
            others = draw_folder(generator.choice(strangers), shape, generator)
            examples = across_genres(examples, others, generator)
        count -= min(len(examples), _MOST_OF_A_FOLDER) or 1
        if examples:
            yield _Folder(kind, examples, neighbours)
