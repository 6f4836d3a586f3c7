"""How far a change in the unknown's saved form moves the probability.

The problems are drawn from PAN 2014's training sets in English, Greek and Spanish. Each row saves
every unknown again, leaves the known documents as published, and answers the whole folder.
"""

import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import numpy as np

import avd
from avd.documents.reading import read_document
from avd.folders.scan import scan_folder
from avd.methods.fusion.profiles import Columns
from avd.methods.fusion.stream import Stream
from avd.methods.fusion.views import VIEWS, Features, learn_lexicon, read_features, read_units
from avd.options import Options
from avd.results import Result
from benchmarks import saving
from benchmarks.scoreboard import Scoreboard
from recipes.corpora import DATA

CORPORA = {"english-essays": "cp1252", "greek-articles": "cp1253", "spanish-articles": "cp1252"}
REFERENCES = """

References

Author, A. (2004). Harbours of the north. Port City: Coastal Press.
Writer, B., & Third, C. (1998). Ferries and their towns. Transport Review, 12(3), 45-67.
Fourth, D. (2011). "What the tide left". In E. Fifth (Ed.), Shore Studies (pp. 101-130).
Harbour Office. (n.d.). Timetables of the past. https://example.org/timetables
"""
REPLY = "\n\nOn 3 May 2021, at 10:02, Writer B <writer-b@example.org> wrote:\n" + (
    "> Could you send me the piece that we talked about last week? I should like to read it\n"
    "> before the meeting, and I have not been able to find my own copy anywhere at all.\n"
) * 3  # fmt: skip

# Texts by file stem, and a scratch folder, to the saved files by stem.
Save = Callable[[Mapping[str, str], Path], Mapping[str, Path]]


@dataclass(frozen=True)
class Form:
    """The probability may move by `limit` in `share` of the problems."""

    name: str
    save: Save
    limit: float = 0.05
    share: float = 0.95


def own(suffix: str, write: Callable[[str], str | bytes]) -> Save:
    def save(texts: Mapping[str, str], folder: Path) -> dict[str, Path]:
        paths = {stem: folder / f"{stem}.{suffix}" for stem in texts}
        for stem, path in paths.items():
            content = write(texts[stem])
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return paths

    return save


def legacy(texts: Mapping[str, str], folder: Path) -> dict[str, Path]:
    """A text that its language's code page cannot hold takes no part."""
    paths: dict[str, Path] = {}
    for stem, text in texts.items():
        page = CORPORA[stem.partition("_")[0]]
        if text.encode(page, "ignore").decode(page) == text:
            paths |= own("txt", partial(str.encode, encoding=page))({stem: text}, folder)
    return paths


def pandoc(suffix: str, texts: Mapping[str, str], folder: Path) -> dict[str, Path]:
    paths = {stem: folder / f"{stem}.{suffix}" for stem in texts}
    for stem, path in paths.items():
        command = ["pandoc", "--from=html", "--standalone", "--quiet", f"--output={path}"]
        subprocess.run(command, input=saving.html(texts[stem]), check=True)
    return paths


def office(suffix: str, columns: int, texts: Mapping[str, str], folder: Path) -> dict[str, Path]:
    """LibreOffice opens a file with a header and page numbers, and saves it again."""
    sources = list(own("rtf", partial(saving.rtf, columns=columns))(texts, folder).values())
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", "saved"]
    for first in range(0, len(sources), 100):
        batch = map(str, sources[first : first + 100])
        subprocess.run([*command, *batch], cwd=folder, check=True, capture_output=True)
    return {stem: folder / "saved" / f"{stem}.{suffix}" for stem in texts}


def curly(text: str) -> str:
    text = re.sub(r"(?<!\S)'", "‘", re.sub(r'(?<!\S)"', "“", text))
    return text.replace('"', "”").replace("'", "’").replace("--", "—").replace("...", "…")


def straight(text: str) -> str:
    return text.translate(str.maketrans("“”«»‘’–", '""""\'\'-')).replace("—", "--")


def look_alikes(text: str) -> str:
    return text.translate(str.maketrans("aeopcοΑΤ", "аеорсoAT"))


def forms(own_only: bool) -> Iterator[Form]:
    exact = partial(Form, limit=0.02, share=1.0)
    yield exact("UTF-8 with a mark", own("txt", lambda text: text.encode("utf-8-sig")))
    yield exact("UTF-16", own("txt", lambda text: text.encode("utf-16")))
    yield exact("Legacy code page", legacy)
    yield exact("CRLF", own("txt", lambda text: text.replace("\n", "\r\n")))
    yield exact("Wrapped at 60", own("txt", partial(saving.wrapped, width=60)))
    yield exact("One line", own("txt", lambda text: " ".join(text.split())))
    yield exact("NFD", own("txt", partial(unicodedata.normalize, "NFD")))
    yield Form("Curly quotes", own("txt", curly))
    yield Form("Straight quotes", own("txt", straight))
    yield Form("Look-alike letters", own("txt", look_alikes))
    for suffix in ("docx", "odt", "rtf", "html", "eml", "pdf"):
        yield Form(f"{suffix}, own writer", own(suffix, getattr(saving, suffix)))
    yield Form("References added", own("txt", lambda text: text + REFERENCES))
    yield Form("References added, pdf", own("pdf", lambda text: saving.pdf(text + REFERENCES)))
    yield Form("Quoted reply added", own("txt", lambda text: text + REPLY))
    yield Form("Quoted reply added, eml", own("eml", lambda text: saving.eml(text + REPLY)))
    if own_only:
        return
    for program in ("pandoc", "soffice"):
        if not shutil.which(program):
            sys.exit(f"{program} is not installed: install it, or pass --own-only.")
    for suffix in ("docx", "odt", "md"):
        yield Form(f"{suffix}, pandoc", partial(pandoc, suffix))
    for suffix in ("docx", "odt", "rtf", "html", "pdf"):
        yield Form(f"{suffix}, LibreOffice", partial(office, suffix, 1))
    yield Form("pdf in columns, LibreOffice", partial(office, "pdf", 2))


def draw(workspace: Path, count: int, seed: int) -> dict[str, Path]:
    """Copy the known documents of `count` problems a language; return each one's unknown."""
    unknowns = {}
    for corpus in CORPORA:
        problems = scan_folder(DATA / "pan14" / "train" / corpus).problems
        for problem in random.Random(seed).sample(problems, min(count, len(problems))):
            folder = workspace / f"{corpus}_{problem.id}"
            folder.mkdir(parents=True)
            for path in problem.known:
                shutil.copyfile(path, folder / Path(path).name)
            unknowns[folder.name] = Path(problem.unknown)
    return unknowns


def answer(
    workspace: Path, unknowns: Mapping[str, Path], method: str
) -> dict[tuple[str, str], Result | None]:
    """Each problem's result in the folder setting, and alone."""
    for stem, path in unknowns.items():
        for earlier in (workspace / stem).glob("unknown.*"):
            earlier.unlink()
        shutil.copyfile(path, workspace / stem / f"unknown{path.suffix}")
    return {
        (found.id, setting): found.result
        for setting, reference in (("folder", None), ("alone", "none"))
        for found in avd.verify_folder(workspace, method=method, reference=reference)
    }


def check_form(
    board: Scoreboard, form: Form, pairs: Mapping[str, list[tuple[Result | None, Result | None]]]
) -> None:
    """The worse of the two settings counts. An error counts as a move of 1."""
    within, worst, flips = 1.0, 0.0, 0
    for results in pairs.values():
        moves = [abs(a.probability - b.probability) if a and b else 1.0 for a, b in results]
        within = min(within, sum(move <= form.limit for move in moves) / len(moves))
        worst = max(worst, *moves)
        flips += sum({a.verdict, b.verdict} == {"same", "different"} for a, b in results if a and b)
    board.check(
        f"{form.name}, {len(pairs['folder'])} problems",
        f"{within:6.1%} within, largest {worst:.3f}, {flips} flips",
        f"{form.limit} in {form.share:.0%}, no flips",
        within >= form.share and not flips,
    )


def check_cost(board: Scoreboard, paths: list[Path]) -> None:
    texts = [read_document(path).normalised for path in paths]
    lexicon = learn_lexicon([texts])

    def features(some: list[str]) -> Features:
        return read_features(read_units(Stream(some), lexicon), len(some))

    slots, counts = np.unique(features(texts).slots, return_counts=True)
    columns = Columns(np.sort(slots[counts.argsort()[-sum(view.size for view in VIEWS) :]]))

    def count() -> None:
        for first in range(0, len(texts), 30):
            found = features(texts[first : first + 30])
            np.bincount(found.rows * np.intp(len(columns) + 1) + columns.find(found.slots))

    reading, counting = (
        min(timeit.repeat(work, timer=time.process_time, number=1)) / len(paths) * 1e6
        for work in (lambda: list(map(read_document, paths)), count)
    )
    board.check(
        "Reading and cleaning a plain file",
        f"{reading:.0f} us",
        f"under counting its features, {counting:.0f} us",
        reading < counting,
    )


@click.command(help=__doc__)
@click.option("--problems", default=50, help="In each language.")
@click.option("--own-only", is_flag=True, help="Without pandoc and LibreOffice.")
@click.option("--method", default=Options().method)
@click.option("--seed", default=0)
def main(problems: int, own_only: bool, method: str, seed: int) -> None:
    board, chosen = Scoreboard(), list(forms(own_only))
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch, "workspace")
        published = draw(workspace, problems, seed)
        texts = {stem: read_document(path).text for stem, path in published.items()}
        before = answer(workspace, published, method)
        for form in chosen:
            saved = form.save(texts, Path(tempfile.mkdtemp(dir=scratch)))
            after = answer(workspace, {**published, **saved}, method)
            pairs = {
                setting: [(before[stem, setting], after[stem, setting]) for stem in saved]
                for setting in ("folder", "alone")
            }
            check_form(board, form, pairs)
        check_cost(board, list(published.values()))
    board.finish()


if __name__ == "__main__":
    main()
