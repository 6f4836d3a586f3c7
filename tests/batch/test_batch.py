import csv
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from avd.batch import run
from avd.batch.formats import FORMATS
from avd.batch.run import answers
from avd.engine import census
from avd.engine.engine import Engine
from avd.folders.labels import read_answers
from avd.methods.spatium.method import SpatiumVerifier
from avd.models.catalogue import load_model
from avd.models.store import save_model
from avd.options import Options
from avd.results import Answer, Result, Words
from tests.batch.driving import batch, records, start_batch, write_pairs
from tests.engine.samples import METHODS, PASSAGES, assert_equal
from tests.writers import corpus, pan_workspace, text, write

SPATIUM = ("--method", "spatium", "--workers", "1")


@pytest.fixture
def folder(tmp_path):
    pan_workspace(tmp_path / "work", words=200)
    return tmp_path / "work"


@pytest.mark.parametrize("method", METHODS)
def test_worker_processes_answer_as_the_engine_does(tmp_path, method):
    ids = list(pan_workspace(tmp_path / "work", problems=20, words=100))
    output = tmp_path / "out.jsonl"
    with start_batch(
        tmp_path / "work", "-o", output, "--method", method, "--workers", 3
    ) as process:
        assert process.stderr.read().startswith("20 problems: ")
    assert process.returncode == 0
    with Engine().open(tmp_path / "work", Options(method=method)) as workspace:
        expected = workspace.score(workspace.changes().changed)
    assert [record["id"] for record in records(output)] == ids
    for record, answer in zip(records(output), expected, strict=True):
        assert record.pop("value") == record["score"]
        del record["id"]
        assert_equal(record, answer.result)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.jsonl", "work"]


@pytest.mark.parametrize("reference", [None, "none", "given"])
def test_a_streamed_sample_is_the_workspaces(tmp_path, monkeypatch, reference):
    monkeypatch.setattr(census, "SAMPLE_SIZE", 20)
    monkeypatch.setattr(run, "_MOST_REMEMBERED", 30)
    write_pairs(tmp_path / "work" / "pairs.jsonl", 120)
    given = str(corpus(tmp_path / "given", words=80)) if reference == "given" else reference
    options = Options(method="spatium", reference=given)
    streamed = list(answers(tmp_path / "work" / "pairs.jsonl", options, workers=1))
    with Engine().open(tmp_path / "work", options) as workspace:
        workspace.changes()
        expected = workspace.score([answer.id for answer in streamed])
    assert len(streamed) == 120
    for answer, wanted in zip(streamed, expected, strict=True):
        assert_equal(answer.result, wanted.result)


def test_every_format_reads_back_with_the_same_scores(folder, tmp_path):
    (folder / "EN001").rename(folder / "=Zoë, [2026] b")
    (folder / "EN002" / "unknown.txt").write_text("")
    scores = {}
    for form in FORMATS:
        batch(folder, "-o", tmp_path / f"out.{form}", *SPATIUM)
        scores[form] = read_answers(tmp_path / f"out.{form}")
        printed = batch(folder, "--format", form, *SPATIUM).stdout_bytes
        assert printed == (tmp_path / f"out.{form}").read_bytes()
    assert scores["csv"] == scores["jsonl"] == pytest.approx(scores["txt"], abs=1e-6)
    assert len(scores["txt"]) == 6
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        first, failed, *_ = csv.DictReader(file)
    assert (first["id"], first["error"], first["language"]) == ("'=Zoë, [2026] b", "", "en")
    assert (failed["score"], failed["verdict"]) == ("0.5", "")
    assert "unknown.txt" in failed["error"]


@pytest.mark.parametrize("score", [0.5000001, 0.4999999, 1e-9, 1 - 1e-9])
def test_rounding_never_unanswers_a_problem_or_makes_it_certain(score):
    result = Result(
        verdict="same",
        probability=score,
        score=score,
        method="eer",
        model="",
        reference="",
        language="en",
        words=Words(1, 1, 0),
        warnings=(),
    )
    line = FORMATS["txt"].line(Answer(id="two\nlines", person="", result=result))
    assert line == f"two lines {score}\n"


def test_failed_problems_are_reported_and_answered_a_half(folder, tmp_path):
    (folder / "EN002" / "known01.txt").write_bytes(b"\0\1\2")
    for known in (folder / "EN004").glob("known*"):
        known.unlink()
    write(folder / "later" / "known" / "1.txt", text(9))
    write(folder / "stray.txt", "a note")
    outcome = batch(folder, "-o", tmp_path / "out.jsonl", *SPATIUM)
    assert (outcome.exit_code, outcome.stdout) == (3, "")
    failed = {
        r["id"]: (r["value"], r["error"]["code"])
        for r in records(tmp_path / "out.jsonl")
        if "error" in r
    }
    assert failed == {"EN002": (0.5, "binary_file"), "EN004": (0.5, "no_known")}
    for told in ("EN002/known01.txt", "no known document", "yet: later", "stray.txt", "2 failed"):
        assert told in outcome.stderr


def test_a_fault_in_the_method_fails_only_the_problem_that_met_it(folder, monkeypatch):
    verify = SpatiumVerifier.verify

    def faulty(self, problems):
        if any("EN003" in problem.unknown.name for problem in problems):
            raise ValueError(problems[0].unknown.text)
        return verify(self, problems)

    monkeypatch.setattr(SpatiumVerifier, "verify", faulty)
    found = list(answers(folder, Options(method="spatium"), workers=1))
    [failed] = [answer for answer in found if answer.error]
    assert (len(found), failed.id, failed.error.code) == (6, "EN003", "internal_error")
    assert len(failed.error.message) < 100


def test_each_language_has_its_own_model_and_reference(folder):
    before = list(answers(folder, Options(method="spatium"), workers=1))
    write(folder / "GR001" / "known01.txt", PASSAGES["el"])
    write(folder / "GR001" / "unknown.txt", PASSAGES["el"] * 2)
    *english, greek = answers(folder, Options(method="spatium"), workers=1)
    assert english == before
    assert greek.result.model.startswith("el@")
    assert greek.result.reference != english[0].result.reference


def test_ids_stay_apart_where_pairs_files_and_folders_meet(folder):
    write(folder / "pairs.jsonl", json.dumps({"id": "EN001", "pair": [text(1), text(2)]}))
    ids = [answer.id for answer in answers(folder, Options(method="spatium"), workers=1)]
    assert (ids[0], ids[-1]) == ("EN001", "pairs.jsonl/EN001")


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["absent"], "no such folder"),
        (["empty"], "FOLDER/NAME/known/*"),
        (["empty.jsonl"], "it is empty"),
        (["work/truth.txt"], "single file"),
        (["work", "--language", "elvish"], "no language 'elvish'"),
        (["work", "--model", "absent"], "no model"),
        (["work", "--reference", "absent"], "no such folder"),
        (["work", "--exclude", "absent.txt"], "absent.txt"),
        (["work", "--prior", "1"], "prior"),
        (["work", "--spatium", "q=1"], "`q`"),
    ],
)
def test_a_refused_batch_leaves_the_old_answers_alone(
    folder, tmp_path, monkeypatch, arguments, told
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    write(tmp_path / "empty.jsonl", "\n")
    old = write(tmp_path / "out" / "answers.txt", "EN001 0.9\n")
    outcome = batch(*arguments, "-o", old, *SPATIUM)
    assert outcome.exit_code == (2 if {"--prior", "--spatium"} & {*arguments} else 1)
    assert told in outcome.stderr
    assert [path.read_text() for path in old.parent.iterdir()] == ["EN001 0.9\n"]


@pytest.mark.parametrize("name", ["truth.txt", "EN001/unknown.txt", "EN001/known/x.txt", "x.xls"])
def test_an_input_is_never_overwritten(folder, tmp_path, name):
    before = shutil.copytree(folder, tmp_path / "before")
    assert batch(folder, "-o", folder / name, *SPATIUM).exit_code == 2
    assert [p.read_bytes() for p in sorted(folder.rglob("*.*"))] == [
        p.read_bytes() for p in sorted(before.rglob("*.*"))
    ]


def test_an_unwritable_output_is_named(folder, tmp_path):
    outcome = batch(folder, "-o", tmp_path / "absent" / "out.txt", *SPATIUM)
    assert outcome.exit_code == 1
    assert "Cannot write" in outcome.stderr


def test_progress_rises_to_its_total(folder):
    told = []
    list(answers(folder, Options(method="spatium"), lambda *step: told.append(step), workers=1))
    assert told == sorted(told)
    assert told[-1][0] == told[-1][1]


def test_a_script_that_abandons_a_batch_still_exits(tmp_path):
    pairs = write_pairs(tmp_path / "pairs.jsonl", 100)
    code = "import sys, avd; next(left := avd.verify_folder(sys.argv[1], workers=2, method='eer'))"
    subprocess.run([sys.executable, "-c", code, pairs], check=True, timeout=60)


def test_workers_are_spawned_when_the_caller_has_threads(folder):
    options = Options(method="spatium")
    with ThreadPoolExecutor(1) as pool:
        found = pool.submit(lambda: list(answers(folder, options, workers=2))).result()
    assert found == list(answers(folder, options, workers=1))


def test_a_model_that_can_answer_nothing_is_refused_at_once(folder, tmp_path):
    save_model(tmp_path / "model", "en", {"eer": load_model("en").parameters("eer")})
    outcome = batch(folder, "--model", tmp_path / "model", *SPATIUM)
    assert (outcome.exit_code, outcome.stdout) == (1, "")
    assert "holds nothing for spatium" in outcome.stderr
