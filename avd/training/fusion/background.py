"""Learning a language's background from corpora whose authors are known."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from avd.methods.fusion.adaptation import commonest_slots
from avd.methods.fusion.arrays import Indices, Vectors
from avd.methods.fusion.background import Vocabulary
from avd.methods.fusion.profiles import (
    Columns,
    Profile,
    authors_holding,
    authors_of,
    holders,
    lengths_of,
)
from avd.methods.fusion.space import measure_habits
from avd.methods.fusion.views import SLOTS, VIEW_BITS

DIRECTIONS = 96
# A model is public, so it keeps no feature that fewer authors than this have used. A recipe may
# list a person twice, which leaves at least three people.
FEWEST_AUTHORS = 5
# How strongly all variation, and that within one author, is taken out, for 1,000 documents.
_TOTAL, _WITHIN = 1.0, 8.0
# The documents at which a corpus has half the say of a very large one.
_HALF_SAY = 100


def fit_background(
    corpora: Sequence[Sequence[Profile]], views: Sequence[int] | None = None
) -> dict[str, NDArray[Any]]:
    """The arrays of a `Background`, over the features of these `views`, or of all."""
    say = np.array([len(corpus) / (len(corpus) + _HALF_SAY) for corpus in corpora], np.float32)
    say /= say.sum()
    share = say @ np.array([holders(corpus) / len(corpus) for corpus in corpora], np.float32)
    share[sum(map(authors_holding, corpora)) < FEWEST_AUTHORS] = 0
    if views is not None:
        share[~np.isin(np.arange(SLOTS) >> VIEW_BITS, views)] = 0
    columns = Columns(commonest_slots(share, 0.01))

    tables = [
        (columns.tabulate(corpus), lengths_of(corpus), authors_of(corpus)) for corpus in corpora
    ]
    habits = [measure_habits(*table) for table in tables]
    roots = np.sqrt([each.rate for each in habits])
    repeats = np.array([each.repeats / (each.repeats + _HALF_SAY) for each in habits], np.float32)
    spread = np.sqrt(say @ np.square([each.spread for each in habits]))
    # One corpus shows no drift, so a typical one counts as half a corpus more.
    drift = np.square(roots - say @ roots).T @ say + np.square(0.3 * spread) / (2 * len(corpora))
    figures = np.array(
        [
            np.square(say @ roots),
            spread,
            repeats @ np.array([each.stability for each in habits]) / (repeats.sum() + 1e-6),
            np.sqrt(drift),
        ],
        np.float32,
    )

    space = Vocabulary(columns.slots, *figures).space()
    rows = []
    for (counts, lengths, authors), weight in zip(tables, say, strict=True):
        vectors = space.embed(counts, lengths).vectors
        within = vectors - _author_means(vectors, authors)
        mixed = _TOTAL**0.5 * vectors + ((_TOTAL + _WITHIN) ** 0.5 - _TOTAL**0.5) * within
        rows.append(mixed * np.sqrt(1000 * weight / len(vectors), dtype=np.float32))
    nuisance = _leading_directions(np.concatenate(rows))
    scales = np.abs(nuisance).max(1) / 127
    return {
        "slots": columns.slots,
        "habits": figures,
        "nuisance": np.rint(nuisance / scales[:, None]).astype(np.int8),
        "nuisance.scales": scales,
    }


def _author_means(vectors: Vectors, authors: Indices) -> Vectors:
    members = (authors == np.arange(authors.max() + 1)[:, None]).astype(np.float32)
    means: Vectors = (members @ vectors / members.sum(1, keepdims=True))[authors]
    return means


def _leading_directions(rows: Vectors) -> Vectors:
    """B such that I - B'B shrinks the rows' main directions as (I + rows'rows)^-1 would.

    The first direction that is not kept sets the scale, so that there is no step at the cut.
    """
    count = min(DIRECTIONS, len(rows) // 4)
    # Subspace iteration: the full decomposition would take most of the time of a build.
    basis = np.random.default_rng(0).standard_normal((len(rows), 2 * count), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(rows @ (rows.T @ basis)).Q
    reduced = basis.T @ rows
    values, vectors = np.linalg.eigh((reduced @ reduced.T).astype(float))
    kept, floor = values[: -count - 1 : -1], values[-count - 1]
    shrink = np.sqrt((kept - floor) / (1 + kept) / kept)
    directions: Vectors = (vectors[:, : -count - 1 : -1] * shrink).T.astype(np.float32) @ reduced
    return directions
