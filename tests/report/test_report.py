import os
import shutil
import stat

import pytest

from avd.engine.engine import Engine
from avd.methods.registry import METHODS
from avd.options import Options
from avd.report.writing import write_report
from avd.sentences import percent
from tests.commands import run_avd
from tests.report.samples import parse, prose
from tests.reviews.samples import decide
from tests.writers import corpus, people_workspace, text, write

PROBLEM = "writer-01/essay.txt"


@pytest.fixture
def folder(tmp_path):
    people_workspace(tmp_path / "class", words=300)
    return tmp_path / "class"


def report(folder, *arguments):
    output = folder.parent / "report.html"
    run = run_avd("report", folder, "-o", output, *arguments)
    assert run.exit_code == 0, run.stderr
    return output.read_text()


def rows(page):
    table = parse(page).find("h2", string="Problems").find_next("tbody")
    return [[cell.get_text() for cell in row("td")] for row in table("tr")]


@pytest.mark.parametrize("method", METHODS)
def test_a_problems_report_has_the_figure_of_the_folder_setting(folder, method):
    result = Engine().verify_problem(folder / PROBLEM, Options(method=method), workspace=folder)
    page = parse(report(folder, "--problem", PROBLEM, "--method", method))
    assert page.select_one(".figures dd").get_text() == percent(result.probability)
    assert result.verdict in page.select_one(".finding .verdict").get_text()
    assert result.reference in page.get_text()
    assert page.select(".terms .term")
    assert page.select(".text mark")


def test_a_folders_report_lists_everything_and_explains_the_most_doubtful(folder):
    write(folder / "writer-03/unknown/empty.txt", "")
    write(folder / "waiting/known/1.txt", text(9))
    write(folder / "stray.txt", "A file.")
    decide(folder, "writer-00/essay.txt", "flagged")
    for number in range(1, 6):
        decide(folder, f"writer-0{number}/essay.txt", "dismissed", f"remark {number}")
    page = report(folder, "--details", 2)
    first, *rest, failed = rows(page)
    assert (first[0], first[-1]) == ("writer-00/essay.txt", "flagged")
    probabilities = [float(row[2].strip("<>%")) for row in rest]
    assert len(rest) == 5
    assert probabilities == sorted(probabilities)
    assert failed[2].startswith("writer-03/unknown/empty.txt")
    assert [h.get_text() for h in parse(page).select("article h1")] == [first[0], rest[0][0]]
    for part in ("No unknown yet: waiting", "stray.txt", *(f"remark {n}" for n in range(1, 6))):
        assert prose(page).count(part) == 1
    assert str(folder) not in page


@pytest.mark.parametrize("scope", [("--problem", PROBLEM), ("--person", "Writer-01")])
def test_a_report_on_one_person_shows_nobody_else(folder, tmp_path, scope):
    write(folder / "writer-01/unknown/second.txt", text(1, 5, 300))
    reply = "\nOn Monday, writer-04 wrote:\n> A private question, asked by someone else.\n> More.\n"
    write(folder / "writer-01/known/2.txt", text(1, 1, 300) + reply)
    write(folder / "writer-07/known/1.txt", text(7))
    write(folder / "writer-08.txt", "A stray file.")
    reference = corpus(tmp_path / "reference", authors=4, words=300)
    write(reference / "author-500/empty.txt", "")
    decide(folder, PROBLEM, "flagged", "Sat next to Writer 02; ask writer-01.")
    decide(folder, "writer-03/essay.txt", "flagged", "Another matter")
    for options in ((), ("--reference", reference)):
        page = report(folder, *scope, *options)
        assert "Sat next to [another person]; ask writer-01." in page
        for secret in (*(f"writer-0{n}" for n in (0, 2, 3, 4, 5, 7, 8)), "author-5", str(tmp_path)):
            assert secret not in page
        for secret in ("Another matter", "A private question", text(2, 0)[:40], text(3, 0)[:40]):
            assert secret not in prose(page)
        assert text(1, 0)[:40] in prose(page)
    assert len(parse(page).select(".finding")) == (2 if scope[0] == "--person" else 1)


def test_a_note_on_the_last_holder_of_a_folders_name_is_withheld(folder):
    decide(folder, PROBLEM, "flagged", "Last year's case")
    write(folder / "writer-01/unknown/essay.txt", text(1, 8, 300))
    page = prose(report(folder, "--problem", PROBLEM))
    assert "outdated" in page
    assert "Last year's case" in page
    for number in (1, 2):
        write(folder / f"writer-01/known/{number}.txt", text(50, number, 300))
    assert "Last year's case" not in prose(report(folder, "--problem", PROBLEM))


def test_the_error_rates_are_those_of_the_setting_that_weighed_the_problem(folder):
    assert "In a folder (as here)" in prose(report(folder, "--problem", PROBLEM))
    assert "Alone (as here)" in prose(report(folder / "writer-01"))
    for person in sorted(folder.glob("*/"))[2:]:
        shutil.rmtree(person)
    assert "Alone (as here)" in prose(report(folder, "--problem", PROBLEM))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--problem", "writer-99"), "has no problem 'writer-99'"),
        (("--problem", "writer-01"), f"such as '{PROBLEM}'"),
        (("--person", "writer-99"), "Nobody named writer-99"),
        (("--problem", "writer-03/empty.txt"), "empty.txt"),
    ],
)
def test_a_failure_says_why_and_keeps_the_earlier_report(folder, tmp_path, arguments, message):
    write(folder / "writer-03/unknown/empty.txt", "")
    output = write(tmp_path / "out/report.html", "earlier")
    run = run_avd("report", folder, "-o", output, *arguments)
    assert run.exit_code == 1
    assert message in run.stderr
    assert output.read_text() == "earlier"
    assert list(output.parent.iterdir()) == [output]


def test_an_empty_or_missing_folder_is_explained(tmp_path):
    (tmp_path / "empty").mkdir()
    assert "Lay out" in run_avd("report", tmp_path / "empty", "-o", tmp_path / "r.html").stderr
    assert "absent" in run_avd("report", tmp_path / "absent", "-o", tmp_path / "r.html").stderr


def test_a_report_never_replaces_a_document_a_bundle_or_a_special_file(folder, tmp_path):
    essay = folder / "writer-01/unknown/essay.txt"
    before = essay.read_bytes()
    (tmp_path / "link.html").symlink_to(essay)
    os.mkfifo(tmp_path / "pipe")
    archive = shutil.make_archive(tmp_path / "appeal", "zip", folder / "writer-00")
    for output in (essay, tmp_path / "link.html", tmp_path / "pipe", archive, tmp_path / "no/r"):
        assert "Choose another place" in run_avd("report", folder, "-o", output).stderr
    assert essay.read_bytes() == before


def test_a_report_is_private_to_its_owner_and_can_be_cancelled(folder, tmp_path):
    def cancel(done, total):
        raise KeyboardInterrupt

    output = tmp_path / "report.html"
    with pytest.raises(KeyboardInterrupt):
        write_report(Engine(), folder, output, Options(), progress=cancel)
    assert not output.exists()
    write_report(Engine(), folder, output, Options(), PROBLEM)
    assert stat.S_IMODE(output.stat().st_mode) == 0o600
