"""A report as one HTML file that needs nothing else."""

from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from avd.report import highlights, plots, wording
from avd.report.contents import Contents
from avd.sentences import likelihood_ratio, percent, printable, sentence
from avd.version import __version__


def render(contents: Contents) -> bytes:
    page = _environment().get_template("report.html")
    return page.render(report=contents).encode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("avd.report"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        highlights=highlights, wording=wording, plots=plots, version=__version__
    )
    environment.filters.update(
        count="{:,}".format,
        error_rate=_error_rate,
        largest=_largest,
        likelihood_ratio=likelihood_ratio,
        percent=percent,
        rate=wording.rate,
        sentence=sentence,
        signed=wording.signed,
        term_label=wording.term_label,
    )
    return environment


def _as_text(value: object) -> object:
    """Escaping keeps markup out; this keeps out the controls that would reorder a line."""
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value, keep="\n\t")
    return value


def _error_rate(share: float) -> str:
    """No test shows that a method never errs."""
    return f"{share:.1%}" if share >= 0.001 else percent(share)


def _largest(values: Iterable[float]) -> float:
    """What to divide by, so that the longest bar is full."""
    return max(map(abs, values), default=0) or 1
