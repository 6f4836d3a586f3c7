"""Write a report, or a bundle that holds one."""

from pathlib import Path

from avd.engine.engine import Engine
from avd.options import Options
from avd.report.bundle import write_bundle
from avd.report.gathering import Progress, choose, gather
from avd.report.output import replacing
from avd.report.page import render
from avd.report.privacy import discreet
from avd.reviews.store import ReviewStore


def write_report(
    engine: Engine,
    folder: Path,
    output: Path,
    options: Options,
    problem: str | None = None,
    progress: Progress = lambda done, total: None,
    *,
    person: str | None = None,
    details: int = 20,
    bundle: bool = False,
    store: Path | None = None,
) -> None:
    """Report on a problem, a person or the whole folder, always in the folder's setting.

    An exception from `progress` stops the work and leaves `output` as it was.
    """
    reviews = ReviewStore(store).load(folder)
    with engine.open(folder, options) as workspace, replacing(output, folder) as file:
        while workspace.step():
            progress(*workspace.progress)
        ids = choose(workspace, problem, person)
        contents = gather(workspace, ids, reviews, len(ids) if person else details, progress)
        people = {*workspace.people.values(), *workspace.waiting}
        page = render(discreet(contents, str(workspace.folder), people))
        if bundle:
            write_bundle(file, workspace, contents, page, progress)
        else:
            file.write(page)
