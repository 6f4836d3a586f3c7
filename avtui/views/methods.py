"""The three methods side by side."""

from collections.abc import Mapping

from textual.content import Content

from avd.errors import AvdError
from avd.options import MethodName
from avd.results import Distances, Explanation, Result, Vote
from avd.sentences import percent
from avtui.drawing.figures import bar, verdict_label
from avtui.drawing.styles import ACCENT, HEADING, MUTED, NOTICE, VERDICT_STYLES
from avtui.drawing.text import BLANK, flow, join, left, plain, prose, side_by_side
from avtui.views.finding import cautions
from avtui.views.terms import TermColumns, weighed

_ABOUT: dict[MethodName, str] = {
    "fusion": "Weighs many habits against what is ordinary. The most accurate of the three.",
    "spatium": "Is the unknown nearer to the known than to impostors? Shorter is nearer.",
    "eer": "Each category votes “same” if its similarity ● passes its threshold │.",
}
_TERMS = 15

Answers = Mapping[MethodName, Result | AvdError | None]


def compare(answers: Answers, told: tuple[str, ...], width: int) -> list[Content]:
    """In columns where they fit, else one below the other under a line of all three verdicts.

    The warnings that the finding has `told` are not repeated.
    """
    if width >= 132:
        column = (width - 8) // 3
        blocks = [_block(method, answer, told, column) for method, answer in answers.items()]
        terms = [_terms(answer, column) for answer in answers.values()]
        return [*side_by_side(blocks, column), BLANK, *side_by_side(terms, column)]
    lines = flow((_title(method, answer) for method, answer in answers.items()), width)
    for method, answer in answers.items():
        lines += [BLANK, *_block(method, answer, told, width)]
    return lines


def _title(method: MethodName, answer: Result | AvdError | None) -> Content:
    if isinstance(answer, Result):
        state = [verdict_label(answer.verdict), plain(percent(answer.probability))]
    else:
        state = [plain("no answer" if answer else "working…", MUTED)]
    return join([plain(method, HEADING), *state])


def _block(
    method: MethodName, answer: Result | AvdError | None, told: tuple[str, ...], width: int
) -> list[Content]:
    lines = [_title(method, answer), *prose(_ABOUT[method], width, MUTED)]
    if isinstance(answer, AvdError):
        return lines + prose(answer.message, width, NOTICE)
    if answer is None or answer.explanation is None:
        return lines
    lines += _families(answer.explanation, width)
    if answer.explanation.impostors:
        lines += _distances(answer.explanation.impostors, width)
    lines += [_vote(vote, width) for vote in answer.explanation.votes]
    if not all(vote.in_ensemble for vote in answer.explanation.votes):
        lines += prose("Votes in brackets are outside the ensemble and do not count.", width, MUTED)
    return lines + cautions((text for text in answer.warnings if text not in told), width)


def _terms(answer: Result | AvdError | None, width: int) -> list[Content]:
    if not (isinstance(answer, Result) and answer.explanation and answer.explanation.terms):
        return []
    terms = answer.explanation.terms[:_TERMS]
    columns = TermColumns.fitting(answer, terms, width)
    return [columns.heading(), *map(columns.line, terms)]


def _families(explanation: Explanation, width: int) -> list[Content]:
    largest = max((abs(share.contribution) for share in explanation.families), default=0)
    side = min(max((width - 38) // 2, 4), 15)
    return weighed(explanation.families, largest, min(width, 38 + 2 * side), side)


def _distances(distances: Distances, width: int) -> list[Content]:
    largest = max(distances.known, *distances.impostors) or 1
    rows = [("known", distances.known, ACCENT)]
    rows += [(f"impostor {n}", value, MUTED) for n, value in enumerate(distances.impostors, 1)]
    lines = [
        join(
            [
                left(name, 12),
                plain(f"{value:.3f}"),
                bar(value / largest, min(width - 19, 40), style),
            ]
        )
        for name, value, style in rows
    ]
    ratio = f"The known is at {distances.ratio:.3f} times the impostors' mean distance."
    return lines + prose(ratio, width)


def _vote(vote: Vote, width: int) -> Content:
    """The threshold stands in the middle of a track that spans 0.1 to each side."""
    side = 8 if width >= 70 else 3
    margin = vote.similarity - vote.threshold
    steps = min(max(round(abs(margin) / 0.1 * side), 1), side)
    track = [("·", MUTED)] * side + [("│", MUTED)] + [("·", MUTED)] * side
    track[side + (steps if margin > 0 else -steps)] = ("●", VERDICT_STYLES[vote.verdict])
    label = verdict_label(vote.verdict)[: 11 if width >= 56 else 1]
    label = " " + label if vote.in_ensemble else Content.styled(f"({label.plain})", MUTED)
    name = min(width - 2 * side - 15 - (13 if width >= 56 else 3), 32)
    return join(
        [
            left(f"{vote.category} {vote.description}", name, "" if vote.in_ensemble else MUTED),
            plain(f"{vote.similarity:.3f}"),
            Content.assemble(*track),
            plain(f"{vote.threshold:.3f}", MUTED),
            label,
        ]
    )
