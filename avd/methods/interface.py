"""What every method is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from numpy.typing import NDArray

from avd.documents.document import Document
from avd.options import Options
from avd.results import Explanation, Verdict


@dataclass(frozen=True)
class Problem:
    """Distinct known documents, at least one, and the unknown.

    `own` holds the digests of the person's other documents. Neither they nor the problem's
    documents may serve as its reference.
    """

    known: tuple[Document, ...]
    unknown: Document
    own: frozenset[str] = frozenset()


@dataclass(frozen=True)
class ReferenceDocument:
    """`author` is an opaque key, shared by one person's known documents; None for an unknown."""

    document: Document
    author: str | None


@dataclass(frozen=True)
class Reference:
    """Distinct documents of one language in digest order; none in the alone setting.

    With `exclusive`, they replace the model's own reference instead of adding to it.
    """

    documents: tuple[ReferenceDocument, ...] = ()
    exclusive: bool = False


@dataclass(frozen=True)
class Parameters:
    """What one method learned for one language: JSON values and arrays."""

    values: Mapping[str, Any] = field(default_factory=dict)
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Finding:
    """A method's answer. `shared_words` counts the unknown's words left out as copied."""

    verdict: Verdict
    probability: float
    warnings: tuple[str, ...] = ()
    log10_lr: float | None = None
    strength: str | None = None
    shared_words: int = 0
    explanation: Explanation | None = None


class Verifier(Protocol):
    """A method bound to a reference and options. Several threads may call it at once."""

    def verify(self, problems: Sequence[Problem]) -> list[Finding]:
        """Answer each problem as if it were the only one. Chunks of some dozens are fastest."""

    def explain(self, problem: Problem) -> Finding:
        """The same finding with its explanation, all but `texts`."""


class Method(Protocol):
    """A method bound to a model, made once by calling its class with `Parameters`."""

    def prepare(self, reference: Reference, options: Options) -> Verifier:
        """Do the work that all problems with this reference share."""
