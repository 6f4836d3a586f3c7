"""The score, split into terms that a person can check against the texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from avd.documents.document import Document
from avd.methods.fusion.arrays import Figures, Indices
from avd.methods.fusion.background import Background
from avd.methods.fusion.cohort import Cohort
from avd.methods.fusion.evidence import Details
from avd.methods.fusion.labels import FAMILIES, Sightings
from avd.methods.fusion.texts import Texts
from avd.methods.fusion.views import VIEW_BITS
from avd.methods.interface import Problem
from avd.methods.occurrences import MOST_SPANS
from avd.results import Passage, Share, Span, Term, Window

# Each family's strongest terms on either side are listed.
_EACH_WAY = 6
_WINDOW_WORDS, _MOST_WINDOWS = 300, 40
_BASELINE = "baseline for texts like these"


@dataclass(frozen=True)
class Account:
    terms: tuple[Term, ...]
    families: tuple[Share, ...]
    remainder: tuple[Share, ...]
    shared: tuple[Passage, ...]


def explain(
    details: Details, reference: Background | Cohort, weights: Figures, log10_lr: float
) -> Account:
    """`weights` are those of the direct and then the relative scores."""
    texts, slots = details.texts, reference.columns.slots.astype(np.intp)
    contributions = np.zeros(len(slots))
    for terms, ours in zip(details.terms, weights.reshape(2, -1), strict=True):
        for part, weight in zip(reference.space.blocks, ours, strict=True):
            contributions[part] += weight * terms[part]

    sightings = Sightings(texts, len(slots))
    leaders = sightings.leaders(slots, contributions)
    contributions[:] = np.bincount(leaders, contributions, len(slots))
    families, seen = sightings.families(slots), sightings.first >= 0
    ranked = [column for column in np.argsort(-np.abs(contributions)).tolist() if seen[column]]
    kinds = 2 * families[ranked] + (contributions[ranked] > 0)
    places = np.concatenate(
        [(kinds == kind).nonzero()[0][:_EACH_WAY] for kind in range(2 * len(FAMILIES))]
    )
    listed = np.array(ranked, np.intp)[np.sort(places)]
    listed = listed[contributions[listed] != 0]

    unknown = texts.counts[0] / texts.lengths[0]
    known = texts.counts[1:].sum(0) / texts.lengths[1:].sum()
    views = (slots[listed] >> VIEW_BITS).tolist()
    found = [
        sightings.spans(view, some) for view, some in zip(views, sightings.of(listed), strict=True)
    ]
    rows = tuple(
        Term(
            term=sightings.label(view, int(sightings.first[column])),
            family=FAMILIES[families[column]],
            unknown=float(unknown[column]),
            known=float(known[column]),
            reference=float(reference.space.rate[column]),
            contribution=float(contributions[column]),
            spans=spans,
        )
        for column, view, spans in zip(listed.tolist(), views, _locate(texts, found), strict=True)
    )

    baseline = Share(_BASELINE, log10_lr - float(contributions.sum()))
    totals = np.bincount(families, contributions, len(FAMILIES)).tolist()
    smaller = float(contributions[seen].sum() - contributions[listed].sum())
    return Account(
        rows,
        (*map(Share, FAMILIES, totals), baseline),
        (
            Share(f"{seen.sum() - len(listed):,} smaller terms", smaller),
            Share("common terms that neither side uses", float(contributions[~seen].sum())),
            baseline,
        ),
        _passages(texts),
    )


def cut_windows(problem: Problem) -> tuple[list[Span], list[Problem]]:
    """Stretches of a long unknown, and the problem with each of them as its unknown."""
    unknown = problem.unknown
    text, count = unknown.normalised, min(_MOST_WINDOWS, unknown.words // _WINDOW_WORDS)
    if count < 2:
        return [], []
    cuts = [len(text) * part // count for part in range(1, count)]
    cuts = [cut + 1 + text[cut : cut + 40].find(" ") for cut in cuts]
    bounds = list(pairwise([0, *cuts, len(text)]))
    own = problem.own | {unknown.digest}
    return (
        [Span(0, start, end) for start, end in unknown.locate_normalised(bounds)],
        [
            Problem(problem.known, Document(unknown.name, text[start:end]), own)
            for start, end in bounds
        ],
    )


def windows(spans: Sequence[Span], log10_lrs: Sequence[float]) -> tuple[Window, ...]:
    return tuple(map(Window, spans, log10_lrs))


def _passages(texts: Texts) -> tuple[Passage, ...]:
    tokens, [copies] = texts.stream.tokens, texts.copies
    pairs = np.array([(copy.unknown, copy.known) for copy in copies], np.intp).reshape(-1, 2, 2)
    found = [(tokens.starts[pair[:, 0]], tokens.ends[pair[:, 1]]) for pair in pairs]
    return tuple(
        Passage(unknown, known, copy.words)
        for copy, (unknown, known) in zip(copies, _locate(texts, found), strict=True)
    )


def _locate(texts: Texts, found: Sequence[tuple[Indices, Indices]]) -> list[tuple[Span, ...]]:
    """Lists of spans of the stream, each in order, as spans of the documents as they were read."""
    spans: list[list[Span]] = [[] for _ in found]
    offsets = texts.stream.offsets
    bounds = [starts.searchsorted(offsets).tolist() for starts, _ in found]
    for number, document in enumerate(texts.documents):
        parts = [
            slice(each[number], min(each[number + 1], each[number] + MOST_SPANS)) for each in bounds
        ]
        offset, size = offsets[number], len(document.normalised)
        inside = [
            (start, min(end, size))
            for (starts, ends), part in zip(found, parts, strict=True)
            for start, end in zip(
                (starts[part] - offset).tolist(), (ends[part] - offset).tolist(), strict=True
            )
        ]
        located = iter(document.locate_normalised(inside))
        for row, part in zip(spans, parts, strict=True):
            row += (Span(number, *span) for span in islice(located, part.stop - part.start))
    return [tuple(row) for row in spans]
