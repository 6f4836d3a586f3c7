"""The shipped parameters of the two published methods."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from avd.documents.document import Document
from avd.engine.census import in_folder_setting
from avd.methods.interface import Parameters, Reference
from avd.methods.spatium.impostors import count_terms, tabulate
from avd.methods.spatium.terms import read_terms
from avd.models.catalogue import ANY_LANGUAGE
from avd.training import eer
from avd.training.examples import Example, cut_passages, draw_examples, labels_of
from avd.training.figures import held_out_figures
from avd.training.folds import Fold, split_folds
from avd.training.lesson import Lesson
from avd.training.slopes import fit_slope
from avd.training.spatium import measure_ratios
from recipes import corpora

Item = TypeVar("Item")

_DRAWN_A_CORPUS = 160
_POOLED_A_LANGUAGE = 100
_IMPOSTORS = 64
_IMPOSTOR_PASSAGES = 3
_PASSAGE_WORDS = 900
_PEOPLE_A_CORPUS = 80
_TERMS = 1500
# A term is kept only if this many people use it.
_FEWEST_USERS = 10


@dataclass(frozen=True)
class Source:
    """`people` holds each person's documents, as far as the corpus tells people apart."""

    corpus: corpora.Corpus
    examples: list[Example]
    people: list[Sequence[Document]]
    drawn: bool


def build() -> dict[str, dict[str, Parameters]]:
    """Each language's parameters, by method."""
    sources = {language: _sources(language) for language in corpora.LANGUAGES}
    spatium, thresholds = _spatium(sources), _eer(sources)
    return {name: {"spatium": spatium[name], "eer": thresholds[name]} for name in spatium}


def _sources(language: str) -> list[Source]:
    found = []
    for corpus in corpora.pan_sets(language):
        examples = corpora.training_examples(corpus)
        found.append(Source(corpus, examples, list(_known_sets(examples)), drawn=False))
    for corpus in corpora.author_corpora(language):
        authors = corpora.training_authors(corpus)
        examples = draw_examples(authors, _DRAWN_A_CORPUS, _PASSAGE_WORDS)
        found.append(Source(corpus, examples, list(authors.values()), drawn=True))
    return [source for source in found if source.examples]


def _problem_sources(sources: Sequence[Source]) -> Sequence[Source]:
    """PAN's problems where the language has any, as in the papers."""
    return [source for source in sources if not source.drawn] or sources


def _eer(sources: Mapping[str, Sequence[Source]]) -> dict[str, Parameters]:
    models, pooled, languages = {}, [], []
    for language, some in sources.items():
        used = _problem_sources(some)
        examples = list(_in_turn(source.examples for source in used))
        models[language] = _train_eer(examples, split_folds(examples), used)
        pooled += examples[:_POOLED_A_LANGUAGE]
        languages += [language] * len(examples[:_POOLED_A_LANGUAGE])
    # The model for other languages is tested, and given its slope, on languages left out.
    masks = [np.array(languages) == language for language in sources]
    folds = [Fold((~mask).nonzero()[0], mask.nonzero()[0]) for mask in masks]
    every = [source for some in sources.values() for source in _problem_sources(some)]
    general = _train_eer(pooled, folds, every)
    return models | {ANY_LANGUAGE: Parameters({**general.values, "borrowed": True})}


def _train_eer(
    examples: Sequence[Example], folds: Sequence[Fold], sources: Sequence[Source]
) -> Parameters:
    labels = labels_of(examples)
    learned = eer.train(Lesson([e.problem for e in examples], labels, folds, Reference()))
    card = {
        "problems": len(examples),
        "cross-validated": held_out_figures(learned, labels),
        **_credits(sources),
    }
    return Parameters({**learned.parameters.values, "card": card})


def _spatium(sources: Mapping[str, Sequence[Source]]) -> dict[str, Parameters]:
    in_folders = {
        language: [_folder_margins(source) for source in _problem_sources(some)]
        for language, some in sources.items()
    }
    # A lone problem is seldom of the impostors' genre, so each corpus meets only the others'.
    alone = _slope(
        _margins(_impostors([other for other in some if other is not source]), source.examples)
        for some in sources.values()
        for source in some
        if len(some) > 1
    )
    models = {}
    for language, some in sources.items():
        arrays = _impostors(some).arrays
        slopes = {"reference": _slope(in_folders[language]), "model": alone}
        card = {
            "impostors": len(arrays["lengths"]),
            "terms": len(arrays["terms"]),
            **_credits(some),
        }
        models[language] = Parameters({"slopes": slopes, "card": card}, arrays)
    # Impostors in another language would make every candidate look near, so this model has none.
    slope = _slope(margins for some in in_folders.values() for margins in some)
    every = [source for some in sources.values() for source in _problem_sources(some)]
    values = {
        "slopes": {"reference": slope, "model": alone},
        "card": {"impostors": 0, **_credits(every)},
    }
    return models | {ANY_LANGUAGE: Parameters(values)}


def _impostors(sources: Sequence[Source]) -> Parameters:
    """Counts of widely used terms, in a few passages by people from each corpus in turn."""
    people = list(_in_turn(source.people[:_PEOPLE_A_CORPUS] for source in sources))
    samples = [
        list(_in_turn(cut_passages(one, _PASSAGE_WORDS) for one in person))[:_IMPOSTOR_PASSAGES]
        for person in people[:_IMPOSTORS]
    ]
    terms, table = tabulate(count_terms(read_terms([*samples, *people])))
    counts, users = table[:, : len(samples)], np.count_nonzero(table[:, len(samples) :], axis=1)
    shared = (users >= _FEWEST_USERS).nonzero()[0]
    spread = np.count_nonzero(counts[shared], axis=1)
    kept = np.sort(shared[np.lexsort((-users[shared], -spread))[:_TERMS]])
    arrays = {
        "terms": terms[kept],
        "counts": counts[kept].T.astype(np.uint16),
        "lengths": counts.sum(0),
    }
    return Parameters(arrays=arrays)


def _known_sets(examples: Sequence[Example]) -> Iterator[Sequence[Document]]:
    seen: set[str] = set()
    for example in examples:
        own = {document.digest for document in example.problem.known}
        if seen.isdisjoint(own):
            yield example.problem.known
        seen |= own


Margins = tuple[NDArray[np.float64], NDArray[np.bool_]]


def _folder_margins(source: Source) -> Margins:
    reference, problems = in_folder_setting([example.problem for example in source.examples])
    examples = [replace(e, problem=p) for e, p in zip(source.examples, problems, strict=True)]
    return _margins(Parameters(), examples, reference)


def _margins(
    parameters: Parameters, examples: Sequence[Example], reference: Reference | None = None
) -> Margins:
    problems = [example.problem for example in examples]
    ratios = measure_ratios(parameters, problems, reference or Reference())
    return -np.log(ratios), labels_of(examples)


def _slope(parts: Iterable[Margins]) -> float:
    margins, labels = zip(*parts, strict=True)
    return fit_slope(np.concatenate(margins), np.concatenate(labels))


def _credits(sources: Sequence[Source]) -> dict[str, object]:
    return {"sources": [source.corpus.source for source in sources], "terms of use": corpora.TERMS}


def _in_turn(groups: Iterable[Iterable[Item]]) -> Iterator[Item]:
    return (item for turn in zip_longest(*groups) for item in turn if item is not None)
