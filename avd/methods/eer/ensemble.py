"""The paper's two models: each category's cell and threshold, and the categories that vote."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from avd.methods.eer.features import CATEGORIES, Cell


class Rule(msgspec.Struct, frozen=True):
    """A row of Tables 2 to 10. `spread` is the deviation of the training similarities."""

    category: str
    n: int
    k: int
    threshold: float
    accuracy: float
    spread: float

    @property
    def cell(self) -> Cell:
        return Cell(self.category, self.n, self.k)

    @property
    def description(self) -> str:
        return CATEGORIES[self.category].description.format(n=self.n, k=self.k)


class Ensemble(msgspec.Struct, frozen=True):
    """A rule for every category, and the row of Table 11 with its training accuracy."""

    rules: tuple[Rule, ...]
    members: tuple[str, ...]
    accuracy: float

    @property
    def voters(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.category in self.members]

    def margins(self, similarities: NDArray[np.float64]) -> NDArray[np.float64]:
        """Algorithm 9, from (problems, voters): the median margin has the majority's sign."""
        ordered = np.sort(rule_margins(self.voters, similarities))
        return ordered[:, len(self.members) // 2]


def read_ensemble(values: Mapping[str, Any]) -> Ensemble:
    return msgspec.convert(values["ensemble"], Ensemble)


def rule_margins(rules: Sequence[Rule], similarities: NDArray[np.float64]) -> NDArray[np.float64]:
    """How many deviations each similarity lies above its threshold; 0 where there is none."""
    above = similarities - [rule.threshold for rule in rules]
    return np.nan_to_num(above / [rule.spread for rule in rules])
