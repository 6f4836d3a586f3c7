import json
import shutil
import tempfile
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from avd.batch.run import answers
from avd.engine import census
from avd.engine.engine import Engine
from avd.engine.scoring import Scorer
from avd.errors import AvdError
from avd.options import Options
from tests.engine.samples import METHODS, PASSAGES, assert_equal
from tests.writers import pan_workspace, people_workspace, text, write

SPATIUM = Options(method="spatium")


def settle(workspace, held):
    """Do as a daemon does, and return what changed."""
    while workspace.step():
        pass
    changes = workspace.changes()
    for key in changes.removed:
        del held[key]
    held |= {answer.id: answer for answer in workspace.score(changes.changed + changes.stale)}
    return changes


def assert_equals_a_fresh_batch(held, folder, options):
    try:
        fresh = {answer.id: answer for answer in answers(folder, options, workers=1)}
    except AvdError as error:
        assert error.code == "no_problems"
        fresh = {}
    assert held.keys() == fresh.keys()
    for key, answer in fresh.items():
        assert (held[key].error, held[key].known) == (answer.error, answer.known)
        if answer.result:
            assert_equal(held[key].result, answer.result)


@pytest.fixture
def opened(tmp_path):
    people_workspace(tmp_path, words=200)
    with Engine().open(tmp_path, SPATIUM) as workspace:
        held = {}
        settle(workspace, held)
        yield workspace, held


@pytest.mark.parametrize("method", METHODS)
def test_every_way_to_ask_in_a_workspace_gives_one_result(tmp_path, method):
    people_workspace(tmp_path, words=300)
    write(tmp_path / "writer-00" / "unknown" / "second.txt", text(0, 5, 300))
    engine, options, held = Engine(), Options(method=method), {}
    with engine.open(tmp_path, options) as workspace:
        settle(workspace, held)
    assert_equals_a_fresh_batch(held, tmp_path, options)
    expected = held["writer-00/essay.txt"].result
    known = sorted((tmp_path / "writer-00" / "known").iterdir())
    unknown = tmp_path / "writer-00" / "unknown" / "essay.txt"
    texts = [path.read_text() for path in known]
    assert expected.reference.startswith("workspace@")
    assert_equal(engine.verify(known, unknown, options, tmp_path), expected)
    assert_equal(engine.verify(texts, unknown.read_text(), options, tmp_path), expected)
    assert_equal(engine.verify_problem(unknown, options, tmp_path), expected)
    assert_equal(
        engine.verify_problem(tmp_path / "writer-00/essay.txt", options, tmp_path), expected
    )


def test_a_save_changes_its_problem_and_makes_the_rest_stale(opened, tmp_path):
    workspace, held = opened
    assert settle(workspace, held) == ([], [], [])
    workspace.invalidate([write(tmp_path / "writer-01/unknown/essay.txt", text(1, 9, 200))])
    changes = settle(workspace, held)
    assert changes.changed == ["writer-01/essay.txt"]
    assert changes.stale == [key for key in workspace.ids if key not in changes.changed]
    answer = held["writer-01/essay.txt"]
    assert answer.unknown_path == "writer-01/unknown/essay.txt"
    assert answer.modified == pytest.approx((tmp_path / answer.unknown_path).stat().st_mtime)


def test_a_rescan_that_finds_nothing_new_changes_nothing(opened):
    workspace, held = opened
    workspace.invalidate()
    assert settle(workspace, held) == ([], [], [])


def test_most_saves_in_a_large_folder_change_one_result(tmp_path, monkeypatch):
    monkeypatch.setattr(census, "SAMPLE_SIZE", 6)
    ids = list(pan_workspace(tmp_path, problems=40, words=60))
    with Engine().open(tmp_path, SPATIUM) as workspace:
        workspace.changes()
        alone = 0
        for number, key in enumerate(ids[:20]):
            workspace.invalidate([write(tmp_path / key / "unknown.txt", text(number, 7, 60))])
            alone += workspace.changes() == ([key], [], [])
    assert alone >= 14


def test_waiting_people_are_listed_and_serve_as_reference(opened, tmp_path):
    workspace, held = opened
    known = write(tmp_path / "newcomer" / "known" / "1.txt", text(50))
    workspace.invalidate([known, write(tmp_path / "stray.txt", "a note")])
    assert settle(workspace, held) == ([], workspace.ids, [])
    assert (workspace.waiting, workspace.unplaced) == (["newcomer"], ["stray.txt"])
    reference = workspace.case(workspace.ids[0]).setting.reference
    assert text(50) in [each.document.text for each in reference.documents]


def test_a_persons_other_documents_are_never_their_reference(tmp_path):
    people_workspace(tmp_path, people=5, known=3)
    engine, person = Engine(), tmp_path / "writer-00"
    ask = [person / "known" / "1.txt"], person / "unknown" / "essay.txt", SPATIUM, tmp_path
    before = engine.verify(*ask)
    write(person / "unknown" / "second.txt", text(0, 5))
    write(person / "known" / "2.txt", text(0, 6))
    after = engine.verify(*ask)
    assert after.reference != before.reference
    assert after.probability == before.probability


def test_a_bad_file_fails_its_own_problem_until_it_is_mended(opened, tmp_path):
    workspace, held = opened
    workspace.invalidate([write(tmp_path / "writer-02/known/1.txt", "")])
    settle(workspace, held)
    assert [key for key in held if held[key].error] == ["writer-02/essay.txt"]
    assert "writer-02/known/1.txt" in held["writer-02/essay.txt"].error.message
    workspace.invalidate([write(tmp_path / "writer-02/known/1.txt", text(2))])
    settle(workspace, held)
    assert all(answer.result for answer in held.values())


def test_a_folder_that_goes_and_comes_back(opened, tmp_path):
    workspace, held = opened
    ids = workspace.ids
    shutil.rmtree(tmp_path)
    workspace.invalidate()
    assert settle(workspace, held) == ([], [], ids)
    assert workspace.error.code == "missing_folder"
    people_workspace(tmp_path, words=200)
    workspace.invalidate(["writer-00"])
    assert settle(workspace, held) == (ids, [], [])
    assert workspace.error is None


def test_a_result_scored_in_a_passing_state_is_stale_afterwards(opened, tmp_path):
    workspace, held = opened
    key, passing = workspace.ids[0], write(tmp_path / "guest" / "known" / "1.txt", text(50))
    workspace.invalidate([passing])
    workspace.explain(key)
    [held[key]] = workspace.score([key, "no such id"])
    passing.unlink()
    workspace.invalidate([passing])
    assert settle(workspace, held) == ([], [key], [])


def test_a_pairs_file_is_a_workspace_too(tmp_path):
    lines = [json.dumps({"id": f"p{n}", "pair": [text(n), text(n, 1)]}) + "\n" for n in range(5)]
    pairs, held = write(tmp_path / "pairs.jsonl", "".join(lines)), {}
    with Engine().open(tmp_path, SPATIUM) as workspace:
        settle(workspace, held)
        workspace.invalidate([write(pairs, "".join([*lines[1:], "{broken\n"]))])
        assert settle(workspace, held) == (["line-5"], ["p1", "p2", "p3", "p4"], ["p0"])
    assert_equals_a_fresh_batch(held, tmp_path, SPATIUM)


def test_a_case_holds_all_that_its_result_rests_on(opened, tmp_path):
    workspace, held = opened
    key = workspace.ids[0]
    case = workspace.case(key)
    shutil.rmtree(tmp_path)
    setting = case.setting
    scorer = Scorer(
        setting.scorer().verifier, SPATIUM, "en", case.model.label, setting.reference_name
    )
    assert scorer.verify([case.problem]) == [case.result()] == [held[key].result]
    with pytest.raises(AvdError, match="no problem 'absent'"):
        workspace.case("absent")


@pytest.mark.parametrize("method", ["fusion", "spatium"])
def test_leads_name_the_real_writer_and_the_copies(tmp_path, method):
    people_workspace(tmp_path, people=10)
    essay = text(4, 50, 700)
    write(tmp_path / "writer-01/unknown/essay.txt", essay)
    lifted = " ".join(essay.split()[100:200])
    write(tmp_path / "writer-06/unknown/essay.txt", f"{text(6, 3)} {lifted.upper()} {text(6, 4)}")
    with Engine().open(tmp_path, Options(method=method)) as workspace:
        leads = workspace.leads("writer-01/essay.txt")
    assert leads.similar[0].person == "writer-04"
    assert "writer-01" not in [lead.person for lead in leads.similar]
    [copy] = leads.copies
    assert copy.id == "writer-06/essay.txt"
    assert copy.words == pytest.approx(100, abs=6)


@cache
def content(number):
    others = ["", PASSAGES["de"], PASSAGES["en"], text(0, 0, 90).replace("'", "’"), "Too short."]
    return others[number] if number < len(others) else text((number - 5) % 4, (number - 5) // 4, 90)


PEOPLE = st.sampled_from(["a", "b", "c", "year/d", "year/e"])
FILES = st.sampled_from(
    ["known/1.txt", "known/2.txt", "known01.txt", "unknown/x.txt", "unknown/y.txt", "unknown.txt"]
)
PATHS = st.builds("{}/{}".format, PEOPLE, FILES)
ANYTHING = PATHS | PEOPLE | st.sampled_from(["year", "a/known", "b/unknown", "exclude"])
STEPS = st.one_of(
    st.tuples(st.just("write"), PATHS, st.integers(0, 20)),
    st.tuples(st.just("write"), PATHS | st.just("exclude/question.txt"), st.integers(0, 20)),
    st.tuples(st.just("move"), PATHS, PATHS),
    st.tuples(st.just("move"), PEOPLE, PEOPLE),
    st.tuples(st.just("delete"), ANYTHING, st.none()),
    st.tuples(st.sampled_from(["step", "settle"]), st.none(), st.none()),
)


def remove(path):
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


@settings(max_examples=40)
@given(st.lists(STEPS, max_size=25))
def test_once_quiet_every_result_equals_a_fresh_batch(monkeypatch, steps):
    monkeypatch.setattr(census, "SAMPLE_SIZE", 7)
    monkeypatch.setattr("avd.engine.index.STEP_SECONDS", 0)
    with tempfile.TemporaryDirectory() as name:
        root, held = Path(name), {}
        for number, person in enumerate(["a", "b", "c", "year/d"]):
            write(root / person / "known/1.txt", content(5 + number))
            write(root / person / "unknown/x.txt", content(9 + number))
        with Engine().open(root, SPATIUM) as workspace:
            settle(workspace, held)
            for action, path, other in steps:
                if action == "write":
                    workspace.invalidate([write(root / path, content(other))])
                elif action == "move" and path != other and (root / path).exists():
                    remove(root / other)
                    (root / other).parent.mkdir(parents=True, exist_ok=True)
                    (root / path).rename(root / other)
                    workspace.invalidate([path, other])
                elif action == "delete":
                    remove(root / path)
                    workspace.invalidate([path])
                elif action == "step":
                    for _ in range(3):
                        workspace.step()
                    held |= {answer.id: answer for answer in workspace.score(list(held)[:2])}
                elif action == "settle":
                    settle(workspace, held)
            settle(workspace, held)
        assert_equals_a_fresh_batch(held, root, SPATIUM)


def test_an_unreadable_file_to_exclude_fails_every_problem_until_it_goes(opened, tmp_path):
    workspace, held = opened
    question = write(tmp_path / "exclude" / "question.txt", "\0\1")
    workspace.invalidate([question])
    settle(workspace, held)
    assert all("question.txt" in answer.error.message for answer in held.values())
    question.unlink()
    workspace.invalidate([question])
    settle(workspace, held)
    assert_equals_a_fresh_batch(held, tmp_path, SPATIUM)
