"""The warm state: documents, models, given references and prepared methods, all bounded."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from msgspec import structs

from avd.documents.document import Document
from avd.documents.exclusion import Exclusion
from avd.documents.reading import read_exclusion
from avd.engine.cache import Cache
from avd.engine.census import Census, file_under, reference_of, summarise
from avd.engine.files import FileCache, is_settled, stamp_of
from avd.engine.items import Source, or_raise, read_source
from avd.engine.languages import UNDETECTED, language_code, language_name, language_of
from avd.engine.models import Models
from avd.engine.scoring import NamedReference, Setting, name_reference
from avd.errors import AvdError
from avd.folders.corpus import scan_corpus
from avd.methods.interface import Problem
from avd.models.catalogue import ANY_LANGUAGE, model_folders
from avd.models.store import Model
from avd.options import Options
from avd.results import Result

# A prepared method weighs its reference documents, and this many for the model's own part.
_MODEL_WEIGHT = 100
SETTINGS_WEIGHT = 5000

References = Mapping[str, NamedReference]

_MODELS_OWN = NamedReference()


@dataclass(frozen=True)
class Case:
    """One problem, and exactly what it is judged by."""

    problem: Problem
    setting: Setting
    model: Model
    prior: float | None

    def result(self, explain: bool = False) -> Result:
        scorer = self.setting.scorer()
        if explain:
            return scorer.explain(self.problem, self.prior)
        return scorer.verify([self.problem], self.prior)[0]


class Resources:
    def __init__(self, cache_bytes: int) -> None:
        self.files = FileCache(cache_bytes)
        self.models = Models()
        self._exclusions: Cache[Exclusion] = Cache(8)
        self._given: Cache[tuple[object, References]] = Cache(4)
        self._settings: Cache[Setting] = Cache(SETTINGS_WEIGHT)

    def checked(self, options: Options) -> Options:
        """The options with their language as a code. Refuses an unknown language or model."""
        if options.language and options.language not in self._own_languages(options):
            options = structs.replace(options, language=language_code(options.language))
        if options.model:
            self.models.get(options.language or ANY_LANGUAGE, options.model)
        return options

    def read(self, source: Source, exclusion: Exclusion | None) -> Document:
        if isinstance(source, str):
            return or_raise(self.files.read(source, exclusion).outcome)
        return or_raise(read_source(source, exclusion))

    def exclusion(self, paths: Iterable[str]) -> Exclusion | None:
        paths = sorted(set(paths))
        key = tuple(self.files.read(path, None).content for path in paths)
        exclusion = self._exclusions.get(key) or read_exclusion(paths)
        return exclusion and self._exclusions.put(key, exclusion)

    def given_references(self, options: Options, exclusion: Exclusion | None) -> References:
        """The sample of each language in `--reference FOLDER`, as the folder is now."""
        if not options.reference or options.reference == "none":
            return {}
        authors = scan_corpus(options.reference)
        stamps = {path: stamp_of(path) for paths in authors.values() for path in paths}
        key = options.reference, options.language, exclusion and exclusion.digest
        if (before := self._given.get(key)) and before[0] == stamps:
            return before[1]
        settled = all(map(is_settled, filter(None, stamps.values())))
        references = self._read_corpus(authors, exclusion, options.language)
        return self._given.put(key, (stamps if settled else None, references))[1]

    def setting(
        self,
        language: str,
        options: Options,
        references: References,
        folders_own: Cache[Setting] | None = None,
    ) -> Setting:
        """A setting that rests on a folder's documents is kept in `folders_own`, to go with it."""
        model = self.models.get(language, options.model)
        named = references.get(language, _MODELS_OWN)
        if options.reference and options.reference != "none" and not named.name:
            raise AvdError(
                "no_reference",
                f"{options.reference} holds no readable documents in {language_name(language)}, "
                "the language of this problem. Add some, or leave out --reference.",
            )
        name = named.name or f"model@{model.digest}"
        warnings = named.warnings
        if model.language not in (language, ANY_LANGUAGE) and language != UNDETECTED:
            # To such a model all texts are strange in the same way, and so look like one author's.
            raise AvdError(
                "wrong_language",
                f"The model is for {language_name(model.language)}, and these texts are in "
                f"{language_name(language)}. Leave out --model to use one that fits, "
                f"or give --language {model.language} if that is their language.",
            )
        if model.shipped and options.model and os.sep in options.model:
            warnings += (
                f"The model folder has nothing for {language_name(language)}, "
                "so the shipped model was used.",
            )
        options = structs.replace(options, prior=None, exclude=())
        kept, key = self._settings, (language, options)
        if folders_own is not None and named.name and not options.reference:
            kept = folders_own
        held, grounds = kept.get(key), (model.label, name, warnings)
        if held and (held.model, held.reference_name, held.warnings) == grounds:
            return held
        parameters = model.parameters(options.method)
        setting = Setting(
            language, model.label, parameters, named.reference, name, options, warnings
        )
        return kept.put(key, setting, _MODEL_WEIGHT + len(named.reference.documents))

    def _own_languages(self, options: Options) -> Iterable[str]:
        """A user's model may be for a language that the detector has no code for."""
        return model_folders(options.model) if options.model else ()

    def _read_corpus(
        self,
        authors: Mapping[str, tuple[str, ...]],
        exclusion: Exclusion | None,
        language: str | None,
    ) -> References:
        census: Census[Document] = Census()
        errors = []
        for number, paths in enumerate(authors.values(), 1):
            documents = []
            for path in paths:
                try:
                    documents.append(self.read(path, exclusion))
                except AvdError as error:
                    errors.append(error.message)
            known = [(summarise(each, language or language_of(each)), each) for each in documents]
            census.add(file_under(known, in_rounds=True))
            if number % 100 == 0:
                census.trim()
        warnings = (
            (f"{len(errors)} of the reference's files could not be read. The first: {errors[0]}",)
            if errors
            else ()
        )
        return {
            code: name_reference(reference_of(census.sample(code), exclusive=True), warnings)
            for code in census.languages
        }
