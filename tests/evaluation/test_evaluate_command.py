import json
import shutil

import pytest

from avd.methods.registry import METHODS
from tests.commands import run_avd
from tests.writers import pan_workspace, text, write


def figures(*arguments):
    run = run_avd("evaluate", *arguments, "--json")
    assert run.exit_code == 0, run.stderr
    return json.loads(run.stdout)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("problems")
    pan_workspace(folder, problems=16, words=400)
    return folder


@pytest.fixture
def labels(tmp_path):
    write(tmp_path / "labels" / "truth.txt", "A Y\nB Y\nC N\nD N\n")
    return tmp_path / "labels"


@pytest.mark.parametrize("method", METHODS)
def test_a_method_scores_the_same_as_its_own_answers_file(workspace, tmp_path, method):
    assert run_avd("batch", workspace, "--method", method, "-o", tmp_path / "a.txt").exit_code == 0
    direct = figures(workspace, "--method", method)
    filed = figures(workspace, "--answers", tmp_path / "a.txt")
    assert (direct["problems"], direct["same"], direct["failed"]) == (16, 8, 0)
    assert direct["probability_auc"] > 0.7
    for name in ("c_at_1", "f05u", "f1", "brier", "decided"):
        assert direct[name] == pytest.approx(filed[name], abs=1e-4)
    assert direct["final"] == pytest.approx(direct["auc"] * direct["c_at_1"])
    low, high = direct["intervals"]["cllr"]
    assert low < direct["cllr"] < high
    assert sum(row["problems"] for row in direct["reliability"]) == 16


def test_an_answers_file_needs_only_the_labels_and_a_missing_line_is_unanswered(labels, tmp_path):
    answers = write(tmp_path / "answers.txt", "\ufeffa\t0.9\r\nB 0.4\r\n\r\nC 0.2\r\n")
    run = run_avd("evaluate", labels, "--answers", answers, "--json")
    assert "no line in answers.txt: D" in run.stderr
    found = json.loads(run.stdout)
    assert (found["auc"], found["c_at_1"], found["decided"]) == (0.75, 0.625, 0.75)
    assert (found["false_different"], found["wrong_among_different"]) == (0.5, 0.5)


def test_the_reliability_table_assumes_even_odds(tmp_path):
    write(tmp_path / "truth.txt", "A Y\nB Y\nC Y\nD N\n")
    answers = write(tmp_path.parent / "even.txt", "A 0.6\nB 0.6\nC 0.6\nD 0.6\n")
    [row] = figures(tmp_path, "--answers", answers)["reliability"]
    assert row == pytest.approx(
        {"low": 0.5, "high": 0.7, "problems": 4, "probability": 0.6, "same": 0.5}
    )


def test_a_class_of_true_authors_has_no_auc_and_no_interval_of_zero_width(tmp_path):
    write(tmp_path / "class" / "truth.txt", "A Y\nB Y\n")
    answers = write(tmp_path / "answers.txt", "A 0.9\nB 0.8\n")
    found = figures(tmp_path / "class", "--answers", answers)
    assert (found["auc"], found["final"], found["false_different"]) == (None, None, 0)
    assert "false_different" not in found["intervals"]
    shown = run_avd("evaluate", tmp_path / "class", "--answers", answers).stdout
    assert "Problems: 2 (2 same, 0 different)" in shown
    assert "nan" not in shown


def test_pairs_are_evaluated_by_folder_or_by_file(tmp_path):
    pairs = [{"id": f"p{n}", "pair": [text(n), text(n + 50 * (n % 2), 1)]} for n in range(8)]
    write(tmp_path / "pairs.jsonl", "\n".join(map(json.dumps, pairs)))
    truth = [{"id": f"p{n}", "same": n % 2 == 0} for n in range(8)]
    write(tmp_path / "truth.jsonl", "\n".join(map(json.dumps, truth)))
    found = figures(tmp_path, "--method", "spatium")
    assert found["probability_auc"] > 0.7
    assert figures(tmp_path / "pairs.jsonl", "--method", "spatium") == found


def test_a_failed_problem_is_named_and_counted_as_unanswered(workspace, tmp_path):
    folder = shutil.copytree(workspace, tmp_path / "copy")
    write(folder / "EN003" / "unknown.txt", "")
    run = run_avd("evaluate", folder, "--method", "eer", "--json")
    assert run.exit_code == 1
    assert "EN003/unknown.txt" in run.stderr
    found = json.loads(run.stdout)
    assert (found["problems"], found["failed"], found["decided"]) == (16, 1, 15 / 16)


def test_missing_labels_are_named(workspace, tmp_path):
    folder = shutil.copytree(workspace, tmp_path / "copy")
    write(folder / "truth.txt", "".join(f"EN{n:03} Y\n" for n in range(1, 16)))
    assert "no label for EN016" in run_avd("evaluate", folder).stderr
    (folder / "truth.txt").unlink()
    assert "has no truth.txt" in run_avd("evaluate", folder).stderr


@pytest.mark.parametrize(
    ("lines", "message"),
    [("X 0.9\n", "answers none of the labelled problems"), ("A 0.9\nX 0.1\n", "no label for X")],
)
def test_answers_to_other_problems_are_refused(labels, tmp_path, lines, message):
    run = run_avd("evaluate", labels, "--answers", write(tmp_path / "answers.txt", lines))
    assert (run.exit_code, run.stdout) == (1, "")
    assert message in run.stderr


def test_an_option_that_would_be_ignored_is_refused(labels):
    assert run_avd("evaluate", labels, "--answers", "a.txt", "--method", "eer").exit_code == 2


def test_one_problem_gives_no_intervals(tmp_path):
    write(tmp_path / "truth.txt", "A Y\n")
    assert figures(tmp_path, "--answers", write(tmp_path / "a.txt", "A 0.87\n"))["intervals"] == {}
