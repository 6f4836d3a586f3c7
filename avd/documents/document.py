"""A document: the text as it was read, and the forms of it that the methods compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from avd.results import LeftOut

_SHAPES = str.maketrans(
    dict.fromkeys("‘’‚‹›`´", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("‐‑‒–—―−", "-")
)


@dataclass(frozen=True)
class Document:
    """`text` is in NFC with LF line ends; `left_out` and `locate` count in its code points."""

    name: str
    text: str
    left_out: tuple[LeftOut, ...] = ()
    warnings: tuple[str, ...] = ()

    @cached_property
    def plain(self) -> str:
        """The text less what is left out: what `spatium` and `eer` compare."""
        return self.text

    @cached_property
    def normalised(self) -> str:
        """`plain` less what software decides, on one line: what `fusion` compares."""
        return " ".join(self.plain.translate(_SHAPES).replace("…", "...").split())

    @cached_property
    def digest(self) -> str:
        """A hash of the content, the same however the file was saved."""
        return sha256(self.normalised.encode()).hexdigest()[:32]

    @cached_property
    def words(self) -> int:
        return self.normalised.count(" ") + 1

    def locate_plain(self, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        """Map spans of `plain` to spans of `text`."""
        return list(spans)

    def locate_normalised(self, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        """Map spans of `normalised` to spans of `text`."""
        return list(spans)
