"""Reference documents as feature counts, from which no text can be rebuilt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from avd.features.phrases import sketch
from avd.features.runs import count_runs
from avd.methods.fusion.arrays import Flags, Hashes, Indices, LongHashes, Vectors
from avd.methods.fusion.stream import Stream
from avd.methods.fusion.views import SLOTS, Lexicon, read_features, read_units
from avd.methods.interface import ReferenceDocument

# A reference document shows what is ordinary well enough in its first 3,000 words or so.
LONGEST = 18_000
_FEWEST_TOKENS = 40
_AT_ONCE = 8


@dataclass(frozen=True)
class Profile:
    """`length` is in tokens. Documents with the same `author` are known to be by one person."""

    digest: str
    author: str
    length: int
    slots: Hashes
    counts: NDArray[np.uint16]
    sketch: LongHashes

    def restricted(self, wanted: Flags) -> "Profile":
        """`wanted` has a flag a slot."""
        kept = wanted[self.slots]
        return replace(self, slots=self.slots[kept], counts=self.counts[kept])


class Columns:
    """Some slots, in order, as the columns of a table."""

    def __init__(self, slots: Hashes) -> None:
        self.slots = slots
        self._places = np.full(SLOTS, len(slots), np.uint16)
        self._places[slots] = np.arange(len(slots))

    def __len__(self) -> int:
        return len(self.slots)

    def find(self, slots: Hashes) -> NDArray[np.uint16]:
        """Each slot's column, or `len(self)` where it has none."""
        return self._places.take(slots, mode="wrap")

    def tabulate(self, profiles: Sequence[Profile]) -> Vectors:
        """Counts, (profiles, columns)."""
        counts = np.zeros((len(profiles), len(self) + 1), np.float32)
        for row, profile in zip(counts, profiles, strict=True):
            row.put(self.find(profile.slots), profile.counts)
        return counts[:, :-1]


def read_profiles(documents: Sequence[ReferenceDocument], lexicon: Lexicon) -> list[Profile]:
    """The profiles of the documents that are long enough to have one."""
    profiles = []
    for start in range(0, len(documents), _AT_ONCE):
        some = documents[start : start + _AT_ONCE]
        stream = Stream([each.document.normalised[:LONGEST] for each in some])
        features = read_features(read_units(stream, lexicon), stream.size)
        keys, counts = count_runs(np.sort(features.slots + features.rows * np.uint32(SLOTS)))
        bounds = keys.searchsorted(np.arange(stream.size + 1, dtype=np.uint32) * SLOTS)
        slots, tallies = (keys % SLOTS).astype(np.uint32, copy=False), counts.astype(np.uint16)
        for each, length, (runs, _), low, high in zip(
            some, stream.lengths().tolist(), stream.runs(), bounds, bounds[1:], strict=False
        ):
            digest, part = each.document.digest, slice(low, high)
            if length >= _FEWEST_TOKENS:
                profiles.append(
                    Profile(
                        digest, writer_of(each), length, slots[part], tallies[part], sketch(runs)
                    )
                )
    return profiles


def join_profiles(fresh: Sequence[Profile], stored: Sequence[Profile]) -> list[Profile]:
    """A document in both counts once, and makes its two authors one."""
    authors = {profile.digest: profile.author for profile in stored}
    aliases = {each.author: authors[each.digest] for each in fresh if each.digest in authors}
    seen = {profile.digest for profile in fresh}
    return [
        *(
            replace(each, author=aliases[each.author]) if each.author in aliases else each
            for each in fresh
        ),
        *(profile for profile in stored if profile.digest not in seen),
    ]


def writer_of(entry: ReferenceDocument) -> str:
    """An unknown counts as the only document of a writer of its own."""
    return entry.author or entry.document.digest


def authors_of(profiles: Sequence[Profile]) -> Indices:
    """A number for each profile's author, counting from 0."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(each.author, len(numbers)) for each in profiles], np.intp)


def lengths_of(profiles: Sequence[Profile]) -> Vectors:
    return np.array([each.length for each in profiles], np.float32)


def holders(profiles: Sequence[Profile]) -> Indices:
    """How many of the profiles hold each slot."""
    slots = np.concatenate([np.zeros(0, np.uint32), *(each.slots for each in profiles)])
    return np.bincount(slots, minlength=SLOTS)


def authors_holding(profiles: Sequence[Profile]) -> Indices:
    """How many of their authors hold each slot."""
    counts, latest = np.zeros(SLOTS, np.intp), np.full(SLOTS, -1)
    for author, row in sorted(
        zip(authors_of(profiles).tolist(), range(len(profiles)), strict=True)
    ):
        slots = profiles[row].slots
        counts[slots[latest[slots] != author]] += 1
        latest[slots] = author
    return counts


def pack_profiles(profiles: Sequence[Profile]) -> dict[str, NDArray[Any]]:
    if not profiles:
        return {}
    sizes = [(each.length, len(each.slots), len(each.sketch)) for each in profiles]
    return {
        "reference.digests": np.array([each.digest for each in profiles], "S"),
        "reference.authors": authors_of(profiles),
        "reference.sizes": np.array(sizes, np.int64),
        "reference.slots": np.concatenate([each.slots for each in profiles]),
        "reference.counts": np.concatenate([each.counts for each in profiles]),
        "reference.sketches": np.concatenate([each.sketch for each in profiles]),
    }


def unpack_profiles(arrays: Mapping[str, NDArray[Any]]) -> list[Profile]:
    if "reference.sizes" not in arrays:
        return []
    lengths, features, runs = arrays["reference.sizes"].T
    return list(
        map(
            Profile,
            arrays["reference.digests"].astype(str).tolist(),
            [f"stored {number}" for number in arrays["reference.authors"]],
            lengths.tolist(),
            np.split(arrays["reference.slots"], features.cumsum()[:-1]),
            np.split(arrays["reference.counts"], features.cumsum()[:-1]),
            np.split(arrays["reference.sketches"], runs.cumsum()[:-1]),
        )
    )
