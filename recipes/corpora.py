"""The public corpora as documents, with their credits, less whatever overlaps PAN 2014's test set.

A name is an archive's, such as "en-blogs", or a PAN folder's, such as "pan15/train/greek".
"""

import tarfile
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from avd.documents.document import Document
from avd.documents.reading import distinct, document_from_text, read_document
from avd.errors import AvdError
from avd.features.phrases import word_runs
from avd.features.runs import count_runs
from avd.folders.labels import workspace_truth
from avd.folders.scan import scan_folder
from avd.methods.interface import Problem
from avd.training.examples import Example

DATA = Path(__file__).parents[2] / "shared" / "data"
LANGUAGES = ("de", "el", "en", "es", "fr", "it", "nl", "pl", "pt")
HELD_OUT = ("en-aaac-essays", "en-pan16-articles", "it-pan18-19-fanfic")
TERMS = (
    "The sources' terms mostly allow research use or are not stated. The model holds only "
    "statistics of features that many authors share, from which no passage can be rebuilt."
)

_PAN_LANGUAGES = {"dutch": "nl", "english": "en", "greek": "el", "spanish": "es"}
_CREDITS = {
    "pan13/*": "Juola and Stamatatos (2013); Zenodo 3715999",
    "pan14/*": "Stamatatos et al. (2014); Zenodo 3716033",
    "pan15/*": "Stamatatos, Daelemans, Verhoeven, Juola, López-López, Potthast and Stein (2015); "
    "Zenodo 3737563",
    "en-blogs": "Blog Authorship Corpus: Schler, Koppel, Argamon and Pennebaker (2006); "
    "for non-commercial research use",
    "en-reuters-c50": "Reuters RCV1; Houvardas and Stamatatos (2006)",
    "en-enron": "FERC and CMU; prepared by Drexel PSAL",
    "en-aaac-essays": "Juola (2004)",
    "nl-aaac-essays": "Juola (2004), from van Halteren",
    "*-pan18-19-fanfic": "Kestemont et al. (2018, 2019)",
    "*-pan16-*": "Stamatatos et al. (2016)",
    "*-novels": "Computational Stylistics Group",
    "*-eltec": "ELTeC, COST Action CA16204",
    "es-cligs": "CLiGS: Calvo Tello, Henny-Krahmer and Schöch",
    "el-gutenberg": "Project Gutenberg; gathered by Barzokas, Papagiannopoulou and Tsoumakas",
    "nl-gutenberg": "Project Gutenberg; OpenBoek",
    "el-openbook": "openbook.gr; gathered by Barzokas, Papagiannopoulou and Tsoumakas",
}

# A document overlaps the test set if this many, or this share, of its runs of words are in it.
_SHARED_RUNS = 40
_SHARED_SHARE = 0.1


@dataclass(frozen=True)
class Corpus:
    name: str

    @property
    def language(self) -> str:
        if not self.name.startswith("pan"):
            return self.name[:2]
        return _PAN_LANGUAGES[Path(self.name).name.split("-")[0]]

    @property
    def credit(self) -> str:
        return next(credit for pattern, credit in _CREDITS.items() if fnmatch(self.name, pattern))

    @property
    def source(self) -> str:
        """A line for a model's card."""
        return f"{self.name}: {self.credit}"


def require_data() -> None:
    if not DATA.is_dir():
        raise click.ClickException(f"The corpora are not in {DATA}. Put them there first.")


def pan_sets(language: str | None = None, part: str = "train") -> list[Corpus]:
    found = [
        Corpus(each.relative_to(DATA).as_posix()) for each in sorted(DATA.glob(f"pan*/{part}/*"))
    ]
    return [corpus for corpus in found if language in (None, corpus.language)]


def author_corpora(language: str | None = None) -> list[Corpus]:
    """The archives that may be trained on: all but HELD_OUT."""
    names = [path.name.removesuffix(".tar.xz") for path in sorted(DATA.glob("authors/*.tar.xz"))]
    found = [Corpus(name) for name in names if name not in HELD_OUT]
    return [corpus for corpus in found if language in (None, corpus.language)]


def read_examples(name: str) -> list[Example]:
    """A PAN set as it was published, in the order of its ids."""
    layout = scan_folder(DATA / name)
    truth = workspace_truth(layout)
    return [
        Example(
            Problem(distinct(map(read_document, files.known)), read_document(files.unknown)),
            truth[files.id],
        )
        for files in layout.problems
    ]


def training_examples(corpus: Corpus) -> list[Example]:
    """A PAN set less the documents that overlap the test set, and the problems left incomplete."""
    examples = []
    for example in read_examples(corpus.name):
        known = _apart_from_test(example.problem.known, corpus.language)
        if known and not overlaps_test(example.problem.unknown, corpus.language):
            examples.append(Example(Problem(known, example.problem.unknown), example.same))
    return examples


def read_authors(name: str) -> dict[str, list[Document]]:
    """An archive as it was published, less the files in which no words remain."""
    authors: dict[str, list[Document]] = {}
    with tarfile.open(DATA / "authors" / f"{name}.tar.xz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                try:
                    document = document_from_text(file.read().decode("utf-8-sig"), member.name)
                except AvdError:
                    continue
                authors.setdefault(Path(member.name).parent.name, []).append(document)
    return authors


def training_authors(corpus: Corpus) -> dict[str, tuple[Document, ...]]:
    """An archive less the documents that overlap the test set."""
    authors = {
        author: _apart_from_test(documents, corpus.language)
        for author, documents in read_authors(corpus.name).items()
    }
    return {author: documents for author, documents in authors.items() if documents}


def overlaps_test(document: Document, language: str) -> bool:
    """Whether this is a copy or near-copy of a test document, or holds a part of one."""
    test = _test_runs(language)
    if not len(test):
        return False
    runs = np.sort(word_runs(document.normalised))
    shared = np.count_nonzero(test.take(test.searchsorted(runs), mode="clip") == runs)
    return bool(shared and shared >= min(_SHARED_RUNS, _SHARED_SHARE * len(runs)))


def _apart_from_test(documents: Sequence[Document], language: str) -> tuple[Document, ...]:
    return tuple(document for document in documents if not overlaps_test(document, language))


@cache
def _test_runs(language: str) -> NDArray[np.uint64]:
    documents = distinct(
        document
        for corpus in pan_sets(language, "test")
        for example in read_examples(corpus.name)
        for document in (*example.problem.known, example.problem.unknown)
    )
    runs = [word_runs(document.normalised) for document in documents]
    return count_runs(np.sort(np.concatenate([np.zeros(0, np.uint64), *runs])))[0]
