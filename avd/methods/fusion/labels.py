"""What a feature is called in the term table, and where it stands in the texts."""

import numpy as np

from avd.features.characters import DIGIT, IDEOGRAPH, LOWER, SPACE, UPPER
from avd.methods.fusion.arrays import Figures, Indices
from avd.methods.fusion.texts import Texts
from avd.methods.fusion.views import VIEW_BITS, VIEWS, Unit

FAMILIES = (
    "function words", "punctuation", "word endings", "phrasing", "spelling", "vocabulary", "rhythm",
)  # fmt: skip
_FAMILY_OF: dict[Unit, str] = {
    "character": "spelling",
    "word": "vocabulary",
    "stem": "vocabulary",
    "function": "function words",
    "ending": "word endings",
    "inflected": "word endings",
    "common": "phrasing",
    "frame": "phrasing",
    "mark": "punctuation",
    "shape": "punctuation",
    "clause": "rhythm",
    "length": "rhythm",
}
_MIXER = np.intp(1_000_000_007)
_PLACEHOLDERS = {UPPER: "‹Word›", DIGIT: "‹number›"}


class Sightings:
    """The occurrences of features that were counted in one problem's texts."""

    def __init__(self, texts: Texts, width: int) -> None:
        self._texts = texts
        features = texts.features
        self._counted = ((features.rows < features.size) & (texts.columns < width)).nonzero()[0]
        self._columns = texts.columns[self._counted]
        # Later entries overwrite earlier ones, so backwards leaves each column's first occurrence.
        self.first = np.full(width, -1)
        self.first[self._columns[::-1]] = self._counted[::-1]

    def of(self, columns: Indices) -> list[Indices]:
        """Each column's occurrences, in the order of the texts."""
        wanted = np.zeros(len(self.first), bool)
        wanted[columns] = True
        chosen = wanted[self._columns]
        occurrences, theirs = self._counted[chosen], self._columns[chosen]
        return [occurrences[theirs == column] for column in columns]

    def families(self, slots: Indices) -> Indices:
        """Each column's place in FAMILIES. A mark is punctuation in whichever view it stands."""
        views = slots >> VIEW_BITS
        families: Indices = np.array([FAMILIES.index(_FAMILY_OF[view.unit]) for view in VIEWS])[
            views
        ]
        kinds = self._texts.stream.tokens.kinds
        marks = np.append(0, np.cumsum((kinds < IDEOGRAPH) & (kinds != SPACE)))
        for number, view in enumerate(VIEWS):
            if view.unit in ("character", "function"):
                columns = ((views == number) & (self.first >= 0)).nonzero()[0]
                starts, ends = self.spans(number, self.first[columns])
                families[columns[marks[ends] > marks[starts]]] = FAMILIES.index("punctuation")
        return families

    def leaders(self, slots: Indices, contributions: Figures) -> Indices:
        """For each column, the strongest of those that show the very same habit in other views.

        Two are taken as one if every text has as many of each, and they first end in one token.
        """
        texts, keys = self._texts, -1 - np.arange(len(slots))
        tallies = _MIXER ** np.arange(1, len(texts.counts) + 1) @ texts.counts.astype(np.intp)
        for number in range(len(VIEWS)):
            columns = ((slots >> VIEW_BITS == number) & (self.first >= 0)).nonzero()[0]
            _, ends = self.spans(number, self.first[columns])
            keys[columns] = tallies[columns] + texts.stream.tokens.starts.searchsorted(ends)
        order = np.argsort(-np.abs(contributions), kind="stable")
        _, strongest, groups = np.unique(keys[order], return_index=True, return_inverse=True)
        leaders = np.empty_like(order)
        leaders[order] = order[strongest[groups]]
        return leaders

    def spans(self, number: int, occurrences: Indices) -> tuple[Indices, Indices]:
        """Where these occurrences in view `number` start and end in the stream."""
        view, tokens = VIEWS[number], self._texts.stream.tokens
        first = occurrences - self._texts.features.bounds[number]
        last = first + view.length - 1
        if view.unit == "character":
            return first, last + 1
        units = self._texts.units[view.unit]
        if units.first is not None and units.last is not None:
            first, last = units.first[first], units.last[last]
        starts, ends = tokens.starts[first], tokens.ends[last]
        if view.unit == "stem":
            return starts, np.minimum(ends, starts + 3)
        return (np.maximum(starts, ends - 3) if view.unit == "ending" else starts), ends

    def label(self, number: int, occurrence: int) -> str:
        view, stream = VIEWS[number], self._texts.stream
        [start], [end] = self.spans(number, np.array([occurrence]))
        text = stream.text[start:end]
        if view.unit == "character":
            return "[" + text.replace(" ", "␣") + "]"
        if view.unit in ("word", "stem", "ending"):
            return {"word": "{}", "stem": "{}-", "ending": "-{}"}[view.unit].format(text.lower())
        first = occurrence - self._texts.features.bounds[number]
        parts = [self._unit_label(view.unit, place) for place in range(first, first + view.length)]
        label = ("…" if view.unit == "mark" else "").join(parts)
        label = " ".join(label.split()) if view.length > 1 else label.replace(" ", "␣")
        # A bare "t" would not be known for the end of "don't".
        before = stream.text[max(0, start - 2) : start]
        clitic = before[:1].isalpha() and before[1:] == "'" and label[0].isalpha()
        return "'" * clitic + label

    def _unit_label(self, unit: Unit, place: int) -> str:
        """A unit as its view sees it, with the spaces around it where the view counts them."""
        stream, units = self._texts.stream, self._texts.units[unit]
        token = place if units.first is None else int(units.first[place])
        start, end = int(stream.tokens.starts[token]), int(stream.tokens.ends[token])
        text, kind = stream.text[start:end], int(stream.kinds[token])
        if kind < IDEOGRAPH:
            before, after = stream.text[max(0, start - 1) : start], stream.text[end : end + 1]
            return " " * (before in " ") + text + " " * (after in " ")
        if unit == "function":
            return text
        if unit == "length":
            text = f"‹{min(end - start, 12)}{'+' * (end - start >= 12)} long›"
        elif unit == "clause" and units.last is not None:
            least = 1 << (int(units.last[place]) - token + 1).bit_length() - 1
            name = _PLACEHOLDERS.get(kind, "‹word›")[1:-1]
            text = f"‹{least}-{2 * least - 1} {name}s›" if least > 1 else f"‹1 {name}›"
        elif units.hashes[place] == kind:
            text = _PLACEHOLDERS.get(kind, "‹word›")
        elif (
            unit == "inflected"
            and kind == LOWER
            and units.hashes[place] != self._texts.units["frame"].hashes[place]
        ):
            text = f"-{text[-2:]}"
        joined = start and stream.text[start - 1] != " "
        return text if joined else f" {text}"
