"""Each language's lexicon and background, with any families of corpora left out."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from numpy.typing import NDArray

from avd.methods.fusion.profiles import Profile, read_profiles
from avd.methods.fusion.views import NO_WORDS, VIEWS, Lexicon, learn_lexicon
from avd.training.fusion.background import fit_background
from recipes.corpora import LANGUAGES
from recipes.fusion.sources import Source, sample, sources

# The views that hold no word of any language.
_WORDLESS = [number for number, view in enumerate(VIEWS) if view.block == 3]


@dataclass(frozen=True)
class Learned:
    """The model for any language has no `lexicon`: it learns one from each reference."""

    lexicon: Lexicon | None
    arrays: Mapping[str, NDArray[Any]]
    sources: tuple[Source, ...]


@lru_cache(8)
def learn_language(language: str, without: frozenset[str] = frozenset()) -> Learned | None:
    """None if leaving out these families leaves nothing."""
    chosen = tuple(each for each in sources(language) if each.family not in without)
    return _learn(chosen) if chosen else None


@cache
def learn_narrowly(source: Source) -> Learned:
    return _learn((source,))


def _learn(chosen: tuple[Source, ...]) -> Learned:
    texts = [[each.document.normalised for each in sample(source)[:200]] for source in chosen]
    lexicon = learn_lexicon(texts)
    profiles = [read_profiles(sample(source), lexicon) for source in chosen]
    return Learned(lexicon, fit_background(profiles) | {"lexicon": lexicon.hashes}, chosen)


@cache
def learn_any_language(without: frozenset[str] = frozenset()) -> Learned:
    """`without` names the languages to leave out."""
    chosen = tuple(
        source
        for language in LANGUAGES
        if language not in without
        for source in sources(language)
        if source.size >= 60
    )
    return Learned(None, fit_background(list(map(_wordless, chosen)), _WORDLESS), chosen)


@cache
def _wordless(source: Source) -> list[Profile]:
    return read_profiles(sample(source)[:100], NO_WORDS)
