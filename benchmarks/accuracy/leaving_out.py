"""Models that hold nothing from a corpus: not in their reference, nor in their calibration."""

from collections.abc import Mapping
from dataclasses import dataclass

from avd.methods.fusion.calibration import Setting
from avd.methods.interface import Parameters
from recipes.corpora import LANGUAGES
from recipes.fusion import shipping
from recipes.fusion.backgrounds import learn_any_language, learn_language
from recipes.fusion.calibrations import Calibrated, assemble
from recipes.fusion.sources import family_of

# A calibration for each family would take hours, so each one leaves out a whole group.
_WITHOUT_CORPORA = tuple(map(frozenset, (
    ("en-blogs", "pan13/train/english", "es"),
    ("en-enron", "pan15/train/english", "el", "de", "pt"),
    ("en-novels", "pan14/train/english-novels", "English newspapers", "fr", "it"),
    ("en-pan18-19-fanfic", "nl"),
    ("en-reuters-c50", "pan14/train/english-essays", "en-aaac-essays", "pl"),
)))  # fmt: skip
_WITHOUT_LANGUAGES = frozenset(LANGUAGES[::2]), frozenset(LANGUAGES[1::2])

Calibrations = Mapping[frozenset[str], Mapping[Setting, Calibrated]]


@dataclass(frozen=True)
class Strangers:
    """Calibrations by the families and languages that they lack."""

    specific: Calibrations
    generic: Calibrations

    def to_corpus(self, name: str, language: str) -> Parameters | None:
        """None if the language has no other family of corpora to learn from."""
        family = family_of(name)
        [calibrated] = [
            each for without, each in self.specific.items() if {family, language} & without
        ]
        learned = learn_language(language, frozenset({family}))
        return learned and assemble(learned, calibrated)

    def to_language(self, language: str) -> Parameters:
        [calibrated] = [each for without, each in self.generic.items() if language in without]
        return assemble(learn_any_language(frozenset({language})), calibrated)


def fit_strangers() -> Strangers:
    groups = [(False, each) for each in _WITHOUT_CORPORA]
    groups += [(True, each) for each in _WITHOUT_LANGUAGES]
    fitted = dict(zip(groups, shipping.calibrations(groups), strict=True))
    return Strangers(
        {without: fitted[False, without] for without in _WITHOUT_CORPORA},
        {without: fitted[True, without] for without in _WITHOUT_LANGUAGES},
    )
