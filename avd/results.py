"""A result and its explanation, as the library returns them and the protocol carries them."""

from typing import Literal

from msgspec import Struct

from avd.errors import AvdError
from avd.options import MethodName

Verdict = Literal["same", "different", "undecided"]


class Span(Struct, frozen=True):
    """Code points `start:end` of one of `Explanation.texts`: 0 is the unknown, then the known."""

    document: int
    start: int
    end: int


class LeftOut(Struct, frozen=True):
    """Code points `start:end` of a text that were not compared, and why."""

    start: int
    end: int
    reason: str


class Text(Struct, frozen=True):
    """A document as it was read."""

    name: str
    digest: str
    text: str
    left_out: tuple[LeftOut, ...]


class Term(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A row of the term table. Rates are relative frequencies.

    For `fusion`, `contribution` is a part of `log10_lr`, positive towards "same". For `spatium`
    and `eer` it is the term's share of the distance. `impostors` follows `Explanation.impostors`.
    """

    term: str
    family: str
    unknown: float
    known: float
    contribution: float
    reference: float | None = None
    impostors: tuple[float, ...] = ()
    spans: tuple[Span, ...] = ()


class Share(Struct, frozen=True):
    """A named part of `log10_lr`."""

    name: str
    contribution: float


class Distances(Struct, frozen=True):
    """SPATIUM's L1 distances from the unknown: to the known, and to each round's nearest."""

    known: float
    impostors: tuple[float, ...]
    ratio: float


class Vote(Struct, frozen=True):
    """One feature category of `eer`. Only those `in_ensemble` count."""

    category: str
    description: str
    similarity: float
    threshold: float
    verdict: Verdict
    in_ensemble: bool


class Passage(Struct, frozen=True):
    """Words that the unknown shares with a known document."""

    unknown: Span
    known: Span
    words: int


class Window(Struct, frozen=True):
    """The evidence in one stretch of a long unknown, weighed alone."""

    span: Span
    log10_lr: float


class Distribution(Struct, frozen=True):
    """The share of calibration problems of each kind between successive `log10_lr` edges."""

    edges: tuple[float, ...]
    same: tuple[float, ...]
    different: tuple[float, ...]


class Explanation(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What lies behind a result. Each method fills the parts that it has.

    For `fusion`, `terms` plus `remainder` add up to `log10_lr`, and so do `families`.
    """

    terms: tuple[Term, ...]
    texts: tuple[Text, ...] = ()
    families: tuple[Share, ...] = ()
    remainder: tuple[Share, ...] = ()
    shared: tuple[Passage, ...] = ()
    windows: tuple[Window, ...] = ()
    distribution: Distribution | None = None
    impostors: Distances | None = None
    votes: tuple[Vote, ...] = ()


class Words(Struct, frozen=True):
    """How many words were compared, and how many were left out."""

    known: int
    unknown: int
    left_out: int


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A verdict with its figures. `model` and `reference` read `name@content-hash`."""

    verdict: Verdict
    probability: float
    score: float
    method: MethodName
    model: str
    reference: str
    language: str
    words: Words
    warnings: tuple[str, ...]
    log10_lr: float | None = None
    strength: str | None = None
    posterior: float | None = None
    explanation: Explanation | None = None


class Failure(Struct, frozen=True):
    """Why a problem has no result: an `AvdError` as a value."""

    code: str
    message: str

    @property
    def error(self) -> AvdError:
        return AvdError(self.code, self.message)


class Answer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One problem of a folder, with either its result or its error.

    `known` and `unknown` are the documents' digests, which an error may lack. `modified` is the
    newest of its files' times, in seconds since the epoch. Paths start at the workspace.
    """

    id: str
    person: str
    result: Result | None = None
    error: Failure | None = None
    known: tuple[str, ...] = ()
    unknown: str | None = None
    known_paths: tuple[str, ...] = ()
    unknown_path: str | None = None
    modified: float | None = None


class Lead(Struct, frozen=True):
    """Another person, and the result of comparing the unknown with their known documents."""

    person: str
    probability: float
    log10_lr: float | None = None


class Copy(Struct, frozen=True):
    """Another problem whose unknown has about this many words in common passages with this one."""

    id: str
    words: int


class Leads(Struct, frozen=True):
    """Where to look next, strongest first. The best of many people is never a verdict."""

    similar: tuple[Lead, ...]
    copies: tuple[Copy, ...]
