import json
import shutil

import pytest

import avd
from avd.models.catalogue import locate_model
from avd.report.wording import term_label
from tests.commands import run_avd
from tests.conftest import private_home
from tests.engine.samples import METHODS, PASSAGES, assert_equal
from tests.writers import pan_workspace, text, write


@pytest.fixture(scope="module")
def home():
    """One daemon for the module, started by the first command that needs it."""
    with private_home() as folder:
        yield folder


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    pan_workspace(tmp_path, words=300)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_json_is_the_librarys_result(folder):
    files = "--known", "EN001/known01.txt", "--known", "EN001/known02.txt"
    expected = avd.verify_problem("EN001")
    assert_equal(json.loads(run_avd("verify", "EN001", "--json").stdout), expected)
    printed = run_avd("verify", *files, "--unknown", "EN001/unknown.txt", "--json").stdout
    assert_equal(json.loads(printed), expected)


def test_a_workspace_gives_the_batchs_result(folder):
    printed = run_avd("verify", "EN002", "--workspace", ".", "--method", "spatium", "--json").stdout
    assert_equal(json.loads(printed), list(avd.verify_folder(".", method="spatium"))[1].result)


def test_a_model_folder_with_a_short_name_is_found(folder):
    shutil.copytree(locate_model("en"), folder / "my" / "en")
    assert (
        json.loads(run_avd("verify", "EN001", "--model", "my", "--json").stdout)["language"] == "en"
    )


def test_people_get_a_sentence_and_a_table():
    outcome = run_avd("verify", "EN001", "--prior", "0.9")
    result = avd.verify_problem("EN001")
    assert (outcome.exit_code, outcome.stderr) == (0, "")
    shown = " ".join(outcome.stdout.split())
    assert shown.startswith(avd.sentence(result))
    for row in (f"Verdict {result.verdict}", f"LR {result.log10_lr:+.2f}", "from a prior of 0.9"):
        assert row in shown


@pytest.mark.parametrize(
    ("method", "heading"), list(zip(METHODS, ["Family", "impostors", "Threshold"], strict=True))
)
def test_explain_shows_the_methods_own_evidence(method, heading):
    shown = run_avd("verify", "EN002", "--explain", "--method", method).stdout
    terms = avd.verify_problem("EN002", explain=True, method=method).explanation.terms
    assert heading in shown
    assert f"“{term_label(max(terms, key=lambda term: abs(term.contribution)))}”" in shown
    assert ("often wrong" in " ".join(shown.split())) == (method != "fusion")
    assert max(map(len, shown.splitlines())) <= 100


def test_explain_quotes_a_shared_passage(folder):
    write(folder / "EN001" / "known01.txt", f"{PASSAGES['en']} {text(0)}")
    write(folder / "EN001" / "unknown.txt", f"{PASSAGES['en']} {text(0, 100)}")
    assert "The ferry leaves at seven" in run_avd("verify", "EN001", "--explain").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "told"),
    [
        (["--known", "absent.txt", "--unknown", "EN001/unknown.txt"], 1, "absent.txt"),
        (["--known", "\x1b[2J.txt", "--unknown", "EN001/unknown.txt"], 1, "\ufffd[2J.txt"),
        (["."], 1, "avd batch"),
        (["EN001", "--language", "elvish"], 1, "elvish"),
        (["EN001", "--model", "absent"], 1, "absent"),
        (["EN001", "--reference", ""], 2, "`reference` is wrong"),
        (["EN001", "--spatium", "k=1"], 2, "Choose from: m, r, band, terms"),
        (["EN001", "EN002"], 2, "avd batch"),
        (["a.txt", "b.txt"], 2, "use --known FILE and --unknown FILE"),
        (["--known", "EN001", "--unknown", "b"], 2, "Put --known before each file"),
        (["EN001", "--prior", "95"], 2, "0.95 for 95%"),
        ([], 2, "--known FILE"),
        (["--known", "a", "b", "c", "--unknown", "d"], 2, "put --known before it"),
        (["--known", "a", "--unknown", "b", "--unknown", "c"], 2, "one --unknown"),
    ],
)
def test_a_refusal_names_its_cause_on_stderr(arguments, status, told):
    outcome = run_avd("verify", *arguments)
    assert (outcome.exit_code, outcome.stdout) == (status, "")
    assert told in outcome.stderr
