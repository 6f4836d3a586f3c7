"""`avd evaluate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from avd.cli.options import verification_options
from avd.cli.progress import progress_bar, say
from avd.cli.tuning import tune_process
from avd.options import Options

if TYPE_CHECKING:
    from avd.evaluation.summary import Summary

_SCORES = {
    "auc": "AUC",
    "c_at_1": "c@1",
    "final": "Final (AUC x c@1)",
    "f05u": "F0.5u",
    "f1": "F1",
    "brier": "Brier",
    "overall": "Overall",
    "probability_auc": "AUC of the probability",
    "cllr": "Cllr (lower is better)",
}
_RATES = {
    "decided": "Decided",
    "right_when_decided": "Right when decided",
    "false_different": 'True authors called "different"',
    "false_same": 'Others called "same"',
    "wrong_among_different": 'Wrong among "different"',
    "wrong_among_same": 'Wrong among "same"',
}


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--answers",
    "answers_file",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Score this answers file instead of running a method.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@verification_options
def command(folder: Path, answers_file: Path | None, as_json: bool, options: Options) -> None:
    """Measure a method, or an answers file, against a folder's labels."""
    tune_process()
    from avd.batch.run import answers
    from avd.evaluation.outcomes import file_outcomes, method_outcomes
    from avd.evaluation.summary import summarise
    from avd.folders.scan import scan_folder

    if answers_file and options != Options():
        raise click.UsageError("--answers runs no method, so it takes no option but --json.")
    layout = scan_folder(folder.parent if folder.is_file() else folder)
    failures = 0
    if answers_file:
        outcomes = file_outcomes(layout, answers_file, say)
    else:
        with progress_bar("Verifying") as advance:
            outcomes, failures = method_outcomes(layout, answers(folder, options, advance), say)
    summary = summarise(outcomes)
    if as_json:
        rest = msgspec.structs.asdict(summary)
        click.echo(msgspec.json.encode({**rest.pop("figures"), **rest, "failed": failures}))
    else:
        click.echo("\n".join(_lines(summary)))
    if failures:
        raise click.ClickException(
            f"{failures:,} of the problems failed, and were counted as unanswered."
        )


def _lines(summary: "Summary") -> Iterator[str]:
    different = summary.problems - summary.same
    yield f"Problems: {summary.problems:,} ({summary.same:,} same, {different:,} different)"
    yield f"\n{'':32}{'value':>6}   95% interval"
    for names, form in ((_SCORES, ".3f"), (_RATES, ".1%")):
        for key, name in names.items():
            value, bounds = summary.figures[key], summary.intervals.get(key, ())
            shown = "-" if value is None else format(value, form)
            interval = " to ".join(format(bound, form) for bound in bounds)
            yield f"{name:32}{shown:>6}   {interval}".rstrip()
        yield ""
    yield "Probability   problems     mean   really same"
    for row in summary.reliability:
        span = f"{row.low:.1f} to {row.high:.1f}"
        yield f"{span}{row.problems:12,}{row.probability:9.1%}{row.same:14.1%}"
