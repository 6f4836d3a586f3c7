import json
import shutil

import pytest

from avd.methods.registry import METHODS
from avd.models.catalogue import load_model
from avd.models.store import Model
from avd.options import SHIPPED
from tests.commands import run_avd
from tests.evaluation.test_evaluate_command import figures
from tests.writers import corpus, pan_workspace, text, write


def train(*arguments):
    run = run_avd("train", *arguments, "--json")
    assert run.exit_code == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    folder = tmp_path_factory.mktemp("problems")
    pan_workspace(folder, problems=20, words=300)
    return folder


@pytest.fixture
def copy(problems, tmp_path):
    return shutil.copytree(problems, tmp_path / "copy")


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mine"


def test_every_method_is_trained_and_then_serves_new_writers(problems, mine, tmp_path):
    [trained] = train(problems, "-o", mine)
    assert (trained["language"], trained["same"], trained["different"]) == ("en", 10, 10)
    assert list(trained["figures"]) == list(METHODS)
    pan_workspace(tmp_path / "new", problems=16, words=300, first=100)
    for method in METHODS:
        assert trained["figures"][method]["tested"] == 20
        assert (
            figures(tmp_path / "new", "--model", mine, "--method", method)["probability_auc"] > 0.7
        )
    card = run_avd("models", mine, "--card").stdout
    assert "20 of the user's own problems" in card
    assert "Schler" in card


def test_one_method_is_trained_and_the_others_stay_as_they_were(problems, mine):
    train(problems, "-o", mine, "--method", "eer")
    first, shipped = Model(mine / "en"), load_model("en")
    assert set(first.methods) == set(shipped.methods)
    assert first.parameters("spatium").values == shipped.parameters("spatium").values
    assert first.parameters("eer").values != shipped.parameters("eer").values
    train(problems, "-o", mine, "--method", "spatium")
    second = Model(mine / "en")
    assert second.parameters("eer").values == first.parameters("eer").values
    assert second.parameters("spatium").values != first.parameters("spatium").values


def test_training_one_language_leaves_the_others_alone(problems, mine):
    train(problems, "-o", mine, "--method", "eer")
    before = {path: path.read_bytes() for path in (mine / "en").iterdir()}
    train(problems, "-o", mine, "--method", "eer", "--language", "Swahili")
    assert {path: path.read_bytes() for path in (mine / "en").iterdir()} == before
    assert [m["language"] for m in json.loads(run_avd("models", mine, "--json").stdout)] == [
        "en",
        "sw",
    ]
    assert "borrowed" not in Model(mine / "sw").parameters("eer").values


def test_the_same_problems_give_the_same_model_even_when_given_twice(problems, copy, tmp_path):
    train(problems, "-o", tmp_path / "once", "--method", "eer")
    train(problems, copy, "-o", tmp_path / "twice", "--method", "eer")
    assert Model(tmp_path / "once/en").digest == Model(tmp_path / "twice/en").digest


def test_problems_are_drawn_from_a_folder_of_authors(mine, tmp_path):
    authors = corpus(tmp_path / "authors", authors=10, documents=2, words=300)
    write(authors / "author-500" / "empty.txt", "")
    run = run_avd("train", authors, "-o", mine, "--method", "spatium")
    assert "from 20 same-author and 20 different-author problems" in run.stdout
    assert "author-500/empty.txt" in run.stderr


def test_too_few_authors_to_cross_validate_still_train_and_say_so(mine, tmp_path):
    run = run_avd("train", corpus(tmp_path / "authors", authors=2, words=300), "-o", mine)
    assert "too many authors or texts to be cross-validated" in run.stdout
    assert set(Model(mine / "en").methods) == set(METHODS)


@pytest.mark.parametrize("reference", [(), ("--reference", "none")])
def test_a_language_with_no_shipped_model_is_trained_and_served(
    problems, mine, tmp_path, reference
):
    train(problems, "-o", mine, "--language", "sw", *reference)
    pan_workspace(tmp_path / "new", problems=16, words=300, first=100)
    found = figures(tmp_path / "new", "--model", mine, "--language", "sw")
    assert found["probability_auc"] > 0.7


def test_a_model_can_be_trained_further_in_place(problems, mine, tmp_path):
    [first] = train(problems, "-o", mine)
    train(corpus(tmp_path / "authors", words=300), "-o", mine, "--model", mine)
    assert Model(mine / "en").card["fusion"]["adapted from"] == first["model"]


def test_unusable_problems_are_named_and_the_rest_train(copy, mine):
    (copy / "EN001" / "unknown.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0")
    write(copy / "EN002" / "unknown.txt", "It is far too short to be of any use.")
    run = run_avd("train", copy, "-o", mine, "--method", "eer")
    assert "from 9 same-author and 9 different-author" in run.stdout
    assert "Left out EN001" in run.stderr
    assert "Left out EN002" in run.stderr


def test_a_given_reference_replaces_the_training_texts(problems, mine, tmp_path):
    arguments = problems, "-o", mine, "--method", "spatium"
    [within] = train(*arguments)
    [given] = train(*arguments, "--reference", corpus(tmp_path / "others", words=300))
    assert given["figures"] != within["figures"]


def refusal(*arguments):
    run = run_avd("train", *arguments)
    assert (run.exit_code, run.stdout) == (1, "")
    return run.stderr


def test_bad_input_is_refused_with_the_fix_and_nothing_is_written(problems, copy, mine, tmp_path):
    write(copy / "truth.txt", "".join(f"EN{n:03} Y\n" for n in range(1, 21)))
    assert "20 same-author and 0 different-author" in refusal(copy, "-o", mine)
    assert "labelled both Y and N" in refusal(problems, copy, "-o", mine)
    (copy / "truth.txt").unlink()
    assert "has no truth.txt" in refusal(copy, "-o", mine)
    assert "nowhere" in refusal(tmp_path / "nowhere", "-o", mine)
    flat = write(tmp_path / "flat" / "essay.txt", text(1)).parent
    assert "FOLDER/AUTHOR/DOCUMENT" in refusal(flat, "-o", mine)
    assert "no language 'elvish'" in refusal(problems, "-o", mine, "--language", "elvish")
    assert "no model" in refusal(problems, "-o", mine, "--model", tmp_path / "nowhere")
    assert "is for Greek" in refusal(problems, "-o", mine, "--model", "el")
    assert not mine.exists()


def test_models_are_not_written_over_the_shipped_or_among_the_texts(problems):
    assert "shipped models" in refusal(problems / "EN001", "-o", SHIPPED)
    assert "among the training texts" in refusal(problems, "-o", problems / "model")
    assert "not a folder that you may write to" in refusal(problems, "-o", "/dev/null/model")


def test_a_model_prints_as_the_papers_tables(problems, mine):
    train(problems, "-o", mine, "--method", "eer")
    lines = run_avd("models", mine, "--tables").stdout.splitlines()
    titles = [line.split(":")[0] for line in lines if line.startswith("Table")]
    assert titles == [f"Table {number}" for number in range(2, 12)]
    ensemble = Model(mine / "en").parameters("eer").values["ensemble"]
    assert f"{ensemble['rules'][0]['threshold']:.3f}" in lines[4]
    assert ", ".join(ensemble["members"]) in lines[-1]


def test_listing_names_the_shipped_models_and_refuses_a_damaged_one(mine):
    assert load_model("el").label in run_avd("models").stdout
    shutil.copytree(SHIPPED / "el", mine / "el")
    next((mine / "el").glob("spatium.counts.*")).write_bytes(b"damage")
    run = run_avd("models", mine)
    assert run.exit_code == 1
    assert "mine/el is damaged" in run.stderr
