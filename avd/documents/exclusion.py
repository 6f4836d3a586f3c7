"""An assignment's question or template, to be removed from every text."""

from collections.abc import Iterable
from hashlib import sha256


class Exclusion:
    """Build it once and use it for many documents. `digest` names its content, for cache keys."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.digest = sha256("\0".join(sorted(texts)).encode()).hexdigest()[:32]
