"""What a reference says of some problems, before it is turned into a likelihood ratio."""

from dataclasses import dataclass

from avd.methods.fusion.arrays import Figures


@dataclass(frozen=True)
class Comparison:
    """`scores`, (problems, blocks), is the likeness of known and unknown in each block of views.

    `conditions` are the figures, one a problem, that say what such a likeness is worth. `terms`,
    (problems, features), splits the scores by feature, when that is asked for.
    """

    scores: Figures
    conditions: dict[str, Figures]
    terms: Figures | None = None
