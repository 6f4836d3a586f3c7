"""A result for a person at a terminal: a sentence, a small table, and the evidence."""

import shutil
import unicodedata
from collections.abc import Iterator, Sequence

import click

from avd.report.wording import limits, rate, term_label
from avd.results import Explanation, Result, Term
from avd.sentences import likelihood_ratio, percent, printable, sentence

_TERMS = 10
_PASSAGES = 5
_QUOTED_CHARACTERS = 60

Row = Sequence[str]


def describe(result: Result, prior: float | None) -> str:
    blocks = [_wrap(sentence(result)), _table(list(_figures(result, prior)), left=2)]
    if notes := limits(result):
        blocks.append("\n".join(_wrap(note, "Note: ") for note in notes))
    if result.explanation:
        blocks += _evidence(result, result.explanation)
    return "\n\n".join(blocks)


def _figures(result: Result, prior: float | None) -> Iterator[Row]:
    words = result.words
    yield "Verdict", result.verdict
    yield "Probability", f"{percent(result.probability)} for one author, at even prior odds"
    if result.log10_lr is not None:
        yield "Evidence", f"{likelihood_ratio(result.log10_lr)} (log10 LR {result.log10_lr:+.2f})"
    if result.posterior is not None:
        yield "Posterior", f"{percent(result.posterior)} for one author, from a prior of {prior:g}"
    left_out = f", {words.left_out:,} left out" if words.left_out else ""
    yield "Words", f"{words.known:,} known, {words.unknown:,} unknown{left_out}"
    yield "Method", f"{result.method}, with the model {result.model}"
    yield "Reference", result.reference
    yield "Language", result.language


def _evidence(result: Result, explanation: Explanation) -> Iterator[str]:
    if explanation.families:
        rows = [(share.name, f"{share.contribution:+.2f}") for share in explanation.families]
        yield _table([("Family", "log10 LR"), *rows], headed=True)
    if distances := explanation.impostors:
        nearest = ", ".join(f"{distance:.3f}" for distance in distances.impostors)
        yield _table(
            [
                ("Distance to the known", f"{distances.known:.3f}"),
                ("To the nearest impostors", nearest),
                ("Ratio to their mean", f"{distances.ratio:.3f}"),
            ],
            left=2,
        )
    if explanation.votes:
        votes = [
            (
                f"{vote.category} {vote.description}",
                vote.verdict if vote.in_ensemble else f"({vote.verdict})",
                f"{vote.similarity:.3f}",
                f"{vote.threshold:.3f}",
            )
            for vote in explanation.votes
        ]
        header = "Category", "Vote", "Similarity", "Threshold"
        yield _table([header, *votes], left=2, headed=True) + "\n  Votes in brackets do not count."
    terms = sorted(explanation.terms, key=lambda term: -abs(term.contribution))
    if result.log10_lr is None:
        yield from _terms("Differs most", terms, "Share", "{:.1%}")
    else:
        for title, sign in (("For one author", 1), ("For a difference", -1)):
            chosen = [term for term in terms if term.contribution * sign > 0]
            yield from _terms(title, chosen, "log10 LR", "{:+.3f}")
    if terms:
        yield "  Rates are per 1,000. Add --json for every term."
    if explanation.shared:
        yield _passages(explanation)


def _terms(title: str, terms: Sequence[Term], weight: str, style: str) -> Iterator[str]:
    if not terms:
        return
    other = "Impostors" if terms[0].impostors else "Reference"
    rows = [(title, "Family", "Unknown", "Known", other, weight)]
    for term in terms[:_TERMS]:
        usual = sum(term.impostors) / len(term.impostors) if term.impostors else term.reference
        unknown, known, usually = map(rate, (term.unknown, term.known, usual))
        label, contribution = f"“{term_label(term)}”", style.format(term.contribution)
        rows.append((label, term.family, unknown, known, usually, contribution))
    empty = all(row[4] == rate(None) for row in rows[1:])
    yield _table([(*row[:4], row[5]) if empty else row for row in rows], left=2, headed=True)


def _passages(explanation: Explanation) -> str:
    rows = [("Shared word for word", "With", "Words")]
    for passage in sorted(explanation.shared, key=lambda passage: -passage.words)[:_PASSAGES]:
        span = passage.unknown
        text = " ".join(explanation.texts[span.document].text[span.start : span.end].split())
        quoted = text[:_QUOTED_CHARACTERS] + "…" * (len(text) > _QUOTED_CHARACTERS)
        rows.append((quoted, explanation.texts[passage.known.document].name, str(passage.words)))
    return _table(rows, left=2, headed=True)


def _wrap(text: str, label: str = "") -> str:
    width = min(100, shutil.get_terminal_size().columns - 1)
    return click.wrap_text(printable(text), max(40, width), label, " " * len(label))


def _table(rows: Sequence[Row], left: int = 1, headed: bool = False) -> str:
    """The first `left` columns are aligned left, and the figures after them right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [cell + gaps[n] if n < left else gaps[n] + cell for n, cell in enumerate(row)]
        lines.append(f"  {'  '.join(padded)}".rstrip())
    if headed:
        lines[0] = click.style(lines[0], bold=True)
    return "\n".join(lines)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
