"""The training corpora as `fusion` sees them: authors, genres, and who may share authors."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache

from avd.documents.document import Document
from avd.methods.interface import ReferenceDocument
from avd.training.examples import Example, cut_passages
from avd.training.fusion.people import people_of
from recipes import corpora

# Corpora of one family may share authors or texts, and are left out together.
_FAMILIES = {
    "pan1?/*/greek*": "Greek newspapers",
    "el-pan16-*": "Greek newspapers",
    "pan1?/*/spanish*": "Spanish newspapers",
    "pan1?/*/dutch*": "Dutch students",
    "en-pan16-*": "English newspapers",
    "el-gutenberg": "Greek books",
    "el-openbook": "Greek books",
    "es-cligs": "Spanish novels",
    "es-eltec": "Spanish novels",
}
_GENRES = {
    "*fanfic": "fan fiction",
    "*essays": "essays",
    "*reviews": "reviews",
    "*articles": "articles",
    "en-blogs": "blogs",
    "en-enron": "mail",
    "en-reuters-c50": "news",
    "pan15/*/dutch": "across genres",
    "pan15/*/spanish": "across genres",
    "pan1[35]/*/greek": "articles",
    "pan13/*": "articles",
    "*": "books",
}
_MOST_DOCUMENTS, _MOST_OF_AN_AUTHOR = 900, 8


@dataclass(frozen=True, eq=False)
class Source:
    """A PAN set has `examples`, and its `authors` are pieced together from their labels."""

    corpus: corpora.Corpus
    authors: Mapping[str, Sequence[Document]]
    examples: Sequence[Example] = ()

    @property
    def name(self) -> str:
        return self.corpus.name

    @property
    def language(self) -> str:
        return self.corpus.language

    @property
    def family(self) -> str:
        return family_of(self.name)

    @property
    def genre(self) -> str:
        return next(genre for pattern, genre in _GENRES.items() if fnmatch(self.name, pattern))

    @property
    def size(self) -> int:
        return sum(map(len, self.authors.values()))


def family_of(name: str) -> str:
    return next((family for pattern, family in _FAMILIES.items() if fnmatch(name, pattern)), name)


@cache
def sources(language: str) -> list[Source]:
    found = [
        Source(each, corpora.training_authors(each)) for each in corpora.author_corpora(language)
    ]
    for corpus in corpora.pan_sets(language):
        examples = corpora.training_examples(corpus)
        people = people_of([each.problem for each in examples], [each.same for each in examples])
        found.append(Source(corpus, people, examples))
    return [source for source in found if source.size >= 10]


@cache
def sample(source: Source) -> list[ReferenceDocument]:
    """Passages for the background: a few of each author, from as many documents as there are."""
    generator = random.Random(source.name)
    chosen: list[ReferenceDocument] = []
    for author in generator.sample(sorted(source.authors), len(source.authors)):
        documents = source.authors[author]
        documents = generator.sample(documents, min(len(documents), _MOST_OF_AN_AUTHOR))
        for document in documents:
            passages = cut_passages(document, 900)
            some = generator.sample(passages, min(len(passages), 1 + (len(documents) < 4)))
            # Two passages of one book say nothing of how an author's books differ.
            chosen += [
                ReferenceDocument(passage, f"{author} {place}")
                for place, passage in enumerate(some)
            ]
        if len(chosen) >= _MOST_DOCUMENTS:
            break
    return chosen
