import csv
import io
import json
import shutil

import pytest

from avd.documents.reading import document_from_text
from avd.paths import reviews_path
from avd.reviews.decisions import Subject
from avd.reviews.store import ReviewStore
from tests.commands import run_avd
from tests.reviews.samples import RESULT, decide
from tests.writers import people_workspace, text


def exported(folder):
    records = json.loads(run_avd("reviews", folder, "--json").stdout)
    return [(record["person"], record["state"], record["standing"]) for record in records]


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "class"
    people_workspace(folder, people=3, words=80)
    decide(folder, "writer-00/essay.txt", "flagged", "=first remark, très curieux")
    decide(folder, "writer-00/essay.txt", "dismissed")
    decide(folder, "writer-01/essay.txt", "confirmed", "Reads like Writer 00")
    decide(folder, "writer-02/essay.txt", "flagged")
    return folder


def test_the_export_says_how_each_decision_stands_after_edits_and_a_move(folder):
    (folder / "writer-01/unknown/essay.txt").write_text(text(1, 7, 80))
    shutil.rmtree(folder / "writer-02")
    expected = [
        ("writer-00", "flagged", "superseded"),
        ("writer-00", "dismissed", "current"),
        ("writer-01", "confirmed", "outdated"),
        ("writer-02", "flagged", "missing"),
    ]
    assert exported(folder) == expected
    assert exported(folder.rename(folder.with_name("archive"))) == expected


def test_the_export_holds_only_this_folder(folder, tmp_path):
    (tmp_path / "class 2").mkdir()
    assert exported(tmp_path / "class 2") == []
    assert exported(folder / "writer-02") == [("writer-02", "flagged", "current")]


def test_a_decision_on_a_pair_is_current(tmp_path):
    pair = {"id": "p1", "pair": [text(1, 0, 80), text(1, 1, 80)]}
    (tmp_path / "pairs.jsonl").write_text(json.dumps(pair))
    known, unknown = (document_from_text(each).digest for each in pair["pair"])
    ReviewStore().record(tmp_path, Subject("p1", "p1", unknown, (known,)), RESULT, "flagged")
    assert exported(tmp_path) == [("p1", "flagged", "current")]


def test_csv_keeps_accents_and_makes_no_formula(folder, tmp_path):
    run_avd("reviews", folder, "-o", tmp_path / "out.csv")
    content = (tmp_path / "out.csv").read_bytes()
    assert content == run_avd("reviews", folder).stdout_bytes
    first = next(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert first["note"] == "'=first remark, très curieux"
    assert (first["problem"], first["probability"]) == ("writer-00/essay.txt", "0.04")
    assert len(first["known"].split()) == 2


def test_a_json_file_name_chooses_json(folder, tmp_path):
    run_avd("reviews", folder, "-o", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())[0]["result"]["log10_lr"] == -1.38


def test_a_mistyped_folder_is_an_error(folder):
    run = run_avd("reviews", folder.with_name("clas"))
    assert run.exit_code == 1
    assert "There is no folder" in run.stderr


def leave_in_place(folder):
    return folder


def move_and_withdraw_the_essay(folder):
    (folder / "writer-00/unknown/essay.txt").unlink()
    return folder.rename(folder.with_name("archive"))


def delete_the_person(folder):
    shutil.rmtree(folder / "writer-00")
    return folder


def delete_the_workspace(folder):
    shutil.rmtree(folder)
    return folder


@pytest.mark.parametrize(
    "change", [leave_in_place, move_and_withdraw_the_essay, delete_the_person, delete_the_workspace]
)
def test_forget_erases_one_person_from_the_file_and_nobody_else(folder, change):
    folder = change(folder)
    run = run_avd("forget", folder, "Writer-00", "--yes")
    assert "Erased 2 decisions" in run.stderr
    assert "still name them: writer-01/essay.txt" in run.stderr
    assert [person for person, _, _ in exported(folder)] == ["writer-01", "writer-02"]
    content = reviews_path().read_bytes()
    assert b"writer-01" in content
    assert b"writer-00" not in content
    assert b"first remark" not in content


def test_forget_follows_a_renamed_person(folder):
    (folder / "writer-00").rename(folder / "renamed")
    run_avd("forget", folder, "renamed", "--yes")
    assert b"writer-00" not in reviews_path().read_bytes()


def test_forget_asks_first(folder):
    assert run_avd("forget", folder, "writer-00", input="n\n").exit_code == 1
    assert len(exported(folder)) == 4


def test_forget_refuses_a_name_that_is_unknown_or_ambiguous(folder, tmp_path):
    assert "These do: writer-00" in run_avd("forget", folder, "writer-09", "--yes").stderr
    other = tmp_path / "evening"
    people_workspace(other, people=1, words=200)
    decide(other, "writer-00/essay.txt", "flagged")
    run = run_avd("forget", tmp_path, "writer-00", "--yes")
    assert "could be class/writer-00, evening/writer-00" in run.stderr
    assert len(exported(tmp_path)) == 5
