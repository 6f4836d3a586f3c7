"""The rows of corpora, languages and odd folders that the model has never seen."""

import random
import runpy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from avd.documents.reading import distinct, document_from_text
from avd.engine.census import in_folder_setting
from avd.errors import AvdError
from avd.methods.fusion.calibration import SETTINGS
from avd.methods.fusion.method import Fusion
from avd.methods.interface import Problem
from avd.models.store import save_model
from avd.training.examples import Example
from benchmarks.accuracy.batches import batch_row, write_problems
from benchmarks.accuracy.leaving_out import Strangers
from benchmarks.accuracy.rows import Folder, Row, answer_rows, pool
from recipes import corpora
from recipes.fusion.folders import Shape, draw_folder
from recipes.fusion.shipping import in_parallel
from recipes.fusion.sources import Source, sources

FIVE = ("en-blogs", "en-reuters-c50", "en-enron", "en-novels", "en-pan18-19-fanfic")
WRONG_GENRE = "reference of a wrong genre"
ODD_FOLDERS = {
    "2 problems": Shape(2),
    "5 problems": Shape(5),
    "20 problems": Shape(20),
    "1,000 problems": Shape(1000),
    "all true": Shape(25, true=1),
    "all false": Shape(25, true=0),
    "three authors repeated": Shape(12, authors=3, impostors="one another"),
    "one person's known documents": Shape(20, authors=1, one_known_set=True),
    "impostors on the same topic": Shape(100, impostors="same topic"),
    WRONG_GENRE: Shape(100),
}
_POOLED, _FEWEST_PROBLEMS, _SEEDS_OF_THE_FIVE = 1000, 50, 3
_MIXED = {"en": "en-pan18-19-fanfic", "es": "es-pan18-19-fanfic"}

_jobs: list[Callable[[], list[Row]]] = []


def left_out_rows(strangers: Strangers, held_out: bool) -> list[Row]:
    names = [corpus.name for corpus in corpora.author_corpora()] + [*corpora.HELD_OUT] * held_out
    everything = [corpora.Corpus(name) for name in names] + corpora.pan_sets()
    # The workers are forked, and find their jobs here without a model being pickled.
    _jobs[:] = [partial(_odd_rows, strangers, name) for name in FIVE]
    _jobs.extend(partial(_corpus_rows, strangers, corpus) for corpus in everything)
    parts: dict[tuple[str, str, str, int | None], list[Row]] = {}
    for rows in in_parallel(_run, range(len(_jobs))):
        for row in rows:
            parts.setdefault((row.group, row.name, row.setting, row.words), []).append(row)
    return [pool(rows, rows[0].name) for rows in parts.values()] + _mixed_rows(strangers)


def _run(number: int) -> list[Row]:
    return _jobs[number]()


def _corpus_rows(strangers: Strangers, corpus: corpora.Corpus) -> list[Row]:
    """Its own rows, and its part of its language's."""
    name, language = corpus.name, corpus.language
    if name.startswith("pan"):
        folders = [Folder(corpora.training_examples(corpus))]
    else:
        folders = usual_folders(name, _SEEDS_OF_THE_FIVE if name in FIVE else 1)
    if sum(len(folder.examples) for folder in folders) < _FEWEST_PROBLEMS:
        return []
    rows = []
    if parameters := strangers.to_corpus(name, language):
        rows += answer_rows("corpus", name, language, Fusion(parameters), folders)
    if not name.startswith("pan") and name not in corpora.HELD_OUT:
        generic = Fusion(strangers.to_language(language))
        rows += answer_rows(
            "language", language, language, generic, folders[:1] if name in FIVE else folders
        )
    return rows


def usual_folders(name: str, seeds: int) -> list[Folder]:
    """What make_problems.py draws with its defaults, from seed 0 on.

    A small corpus is drawn from more often, until it has given enough problems.
    """
    tool = runpy.run_path(str(corpora.DATA.parent / "tools" / "make_problems.py"))
    passages: dict[str, list[list[str]]] = {}
    for author, text in tool["read_corpus"](corpora.DATA / "authors" / f"{name}.tar.xz"):
        passages.setdefault(author, []).append(tool["cut"](text, 900))
    folders: list[Folder] = []
    while len(folders) < seeds or sum(len(each.examples) for each in folders) < _FEWEST_PROBLEMS:
        unused = {author: list(map(list, documents)) for author, documents in passages.items()}
        drawn = islice(tool["draw"](unused, 4, random.Random(len(folders))), 200)
        folders.append(Folder(list(_examples(drawn))))
    return folders


def _examples(drawn: Iterator[tuple[list[str], str, bool]]) -> Iterator[Example]:
    for known, unknown, same in drawn:
        try:
            *ours, theirs = (document_from_text(text, "text") for text in (*known, unknown))
        except AvdError:
            continue
        yield Example(Problem(distinct(ours), theirs), same)


def _odd_rows(strangers: Strangers, name: str) -> list[Row]:
    """One corpus's share of each row."""
    source, fusion = _source(name), Fusion(strangers.to_corpus(name, "en"))
    rows = []
    for title, shape in ODD_FOLDERS.items():
        generator = random.Random(f"{name} {title}")
        if shape.problems < _POOLED:
            folders = list(_draws(source, shape, _POOLED // len(FIVE), generator))
        elif name == "en-blogs":
            folders = list(_draws(source, shape, _POOLED, generator))
        else:
            continue
        if title == WRONG_GENRE:
            others = generator.sample([each for each in FIVE if each != name], len(folders))
            folders = [
                _with_reference(folder, draw_folder(_source(other), shape, generator))
                for folder, other in zip(folders, others, strict=True)
            ]
        settings = ("folder",) if title == WRONG_GENRE else SETTINGS
        rows += answer_rows("odd folder", title, "en", fusion, folders, settings)
    return rows


def _draws(source: Source, shape: Shape, total: int, generator: random.Random) -> Iterator[Folder]:
    while total > 0:
        if examples := draw_folder(source, shape, generator)[:total]:
            total -= len(examples)
            yield Folder(examples)


def _with_reference(folder: Folder, others: Sequence[Example]) -> Folder:
    reference, _ = in_folder_setting([example.problem for example in others])
    return replace(folder, reference=replace(reference, exclusive=True))


def _mixed_rows(strangers: Strangers) -> list[Row]:
    """Through `avd batch`, which must tell the languages apart by itself."""
    rows = []
    with TemporaryDirectory() as scratch:
        models = Path(scratch, "models")
        for language, name in _MIXED.items():
            save_model(models / language, language, {"fusion": strangers.to_corpus(name, language)})
        for seed in range(5):
            generator, folder = random.Random(seed), Path(scratch, str(seed))
            drawn = [draw_folder(_source(each), Shape(100), generator) for each in _MIXED.values()]
            write_problems(folder, [example for examples in drawn for example in examples])
            rows.append(batch_row("odd folder", "folder", folder, models, ("careful", "pan")))
    return [pool(rows, "two languages mixed")]


def _source(name: str) -> Source:
    return next(source for source in sources(name[:2]) if source.name == name)
