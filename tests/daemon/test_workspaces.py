import random
import shutil

import msgspec
import pytest

from avd.daemon.publishing import REFRESH_THRESHOLD, Publisher
from avd.engine.workspace import Workspace
from avd.errors import AvdError
from avd.methods.interface import Parameters
from avd.models.catalogue import load_model
from avd.models.store import save_model
from avd.results import Answer
from tests.daemon.rig import HELD, PROBLEM, Wire, batch, named, outcome, until
from tests.writers import pan_workspace, people_workspace, text, write


def held(wire, folder):
    found = wire.call("workspace/results", {"workspace": folder})
    assert found["settled"]
    return {each.id: each for each in msgspec.convert(found["answers"], list[Answer])}


def test_opening_announces_then_answers_every_problem(wire, folder):
    write(folder / "EN002" / "unknown.txt", "")
    write(folder / "newcomer" / "known" / "1.txt", text(50))
    write(folder / "stray.txt", "what is this")
    notices = wire.open(folder, method="spatium")
    assert [name for name, _ in notices[:2]] == ["workspace/layout", "workspace/queued"]
    assert {(params["workspace"], params["revision"]) for _, params in notices} == {
        (str(folder), 1)
    }
    layout, queued = notices[0][1], notices[1][1]
    assert (layout["problems"], layout["error"]) == (6, None)
    assert (layout["waiting"], layout["unplaced"]) == (["newcomer"], ["stray.txt"])
    assert queued["problems"] == {f"EN00{n}": f"EN00{n}" for n in range(1, 7)}
    (failed,) = named(notices, "error")
    assert failed["id"] == "EN002" and "unknown.txt" in failed["error"]["message"]
    first, *others = named(notices, "result")
    assert len(others) == 4 and not named(notices, "progress")
    assert (first["id"], first["unknown_path"]) == ("EN001", "EN001/unknown.txt")
    assert len({*first["known"], first["unknown"]}) == 3
    assert first["modified"] == pytest.approx((folder / "EN001/unknown.txt").stat().st_mtime)


def test_a_change_is_answered_first_and_small_refreshes_are_not_published(wire, folder):
    opened = named(wire.open(folder, method="spatium"), "result")
    published = {each["id"]: each["result"] for each in opened}
    withheld = 0
    for seed in range(6):
        before = held(wire, folder)
        path = write(folder / "EN004" / "known01.txt", text(3, 0, 250) + text(3, seed, 10 * seed))
        changed, *refreshes = named(wire.change(folder, path), "result")
        assert (changed["id"], changed["revision"]) == ("EN004", seed + 2)
        due = {
            key
            for key, answer in held(wire, folder).items()
            if answer.result.verdict != published[key]["verdict"]
            or abs(answer.result.probability - published[key]["probability"]) >= REFRESH_THRESHOLD
        }
        assert {each["id"] for each in refreshes} == due - {"EN004"}
        withheld += sum(a != before[key] for key, a in held(wire, folder).items() if key not in due)
        published |= {each["id"]: each["result"] for each in (changed, *refreshes)}
    assert withheld


def test_a_change_that_touches_nothing_publishes_nothing(wire, folder):
    wire.open(folder, method="spatium")
    for paths in ([], [folder / "EN001"], [folder / ".hidden"], [folder.parent / "elsewhere"]):
        assert [name for name, _ in wire.change(folder, *paths)] == ["workspace/settled"]


def test_an_empty_or_vanished_folder_says_so_and_comes_back(wire, folder):
    wire.open(folder, method="spatium")
    shutil.rmtree(folder)
    notices = wire.change(folder)
    assert len(named(notices, "removed")) == 6
    assert named(notices, "layout")[0]["error"]["code"] == "missing_folder"
    folder.mkdir()
    assert "Lay out the files" in named(wire.change(folder), "layout")[0]["error"]["message"]
    pan_workspace(folder, 2)
    assert len(named(wire.change(folder), "result")) == 2


def test_a_folder_that_cannot_be_opened_is_not_left_open(wire, tmp_path):
    params = {"workspace": tmp_path / "nothing"}
    assert wire.refusal("workspace/open", params).startswith("missing_folder: ")
    assert wire.refusal("workspace/didChange", params).startswith("not_open: ")


def test_a_change_may_follow_the_opening_without_waiting(wire, folder):
    params = {"workspace": f"{folder}/"}
    wire.send(
        [0, 1, "workspace/open", [params | {"method": "spatium", "progress": True}]],
        [2, "workspace/didChange", [{"workspace": folder / "EN001" / ".."}]],
    )
    notices = wire.settle(2)
    assert len(named(notices, "result")) == 6
    assert named(notices, "progress")[-1]["done"] == 6
    assert wire.call("workspace/close", params) is None
    assert wire.call("status")["workspaces"] == []


def test_opening_again_switches_the_options_and_counts_on(wire, folder):
    wire.open(folder, method="spatium", revision=40)
    results = named(wire.open(folder, method="eer"), "result")
    assert [(each["revision"], each["result"]["method"]) for each in results] == [(41, "eer")] * 6


@pytest.mark.parametrize("layout", [pan_workspace, people_workspace])
def test_a_request_sees_its_own_files_as_they_are_though_nobody_told(wire, tmp_path, layout):
    layout(tmp_path, 3, words=200)
    first = named(wire.open(tmp_path, method="spatium"), "result")[0]
    write(tmp_path / first["unknown_path"], text(9, words=500))
    params = {"workspace": tmp_path, "id": first["id"], "method": "spatium"}
    assert wire.call("verify", params)["words"]["unknown"] >= 500


def test_each_client_of_one_folder_hears_of_a_change(wire, folder):
    with Wire() as other:
        wire.open(folder, method="spatium")
        other.open(folder, method="spatium")
        shutil.rmtree(folder / "EN003")
        for each in (wire, other):
            assert named(each.change(folder, folder / "EN003"), "removed")[0]["id"] == "EN003"


def test_requests_and_changes_go_ahead_of_a_backlog(wire, folder, scoring):
    allowed, scored = scoring
    wire.call("workspace/open", {"workspace": folder, "method": "spatium"})
    until(lambda: scored == ["EN001"])
    assert wire.call("verify", PROBLEM)["verdict"]
    assert wire.call("status")["workspaces"][0]["backlog"] == 6
    paths = [write(folder / name / "unknown.txt", text(9)) for name in ("EN001", "EN006")]
    wire.call("workspace/didChange", {"workspace": folder, "paths": paths})
    allowed.release(1000)
    results = named(wire.settle(2), "result")
    order = [(each["id"], each["revision"]) for each in results]
    assert order[:4] == [("EN001", 1), ("EN001", 2), ("EN006", 2), ("EN002", 2)]
    assert results[0]["unknown"] != results[1]["unknown"]


def test_a_request_that_never_ends_does_not_starve_a_backlog(daemon, wire, folder):
    wire.ask("verify", HELD)
    until(lambda: daemon.engine.held)
    assert len(named(wire.open(folder, method="spatium"), "result")) == 6


def test_a_fault_in_one_problem_spares_the_others(wire, folder, monkeypatch):
    score = Workspace.score
    monkeypatch.setattr(
        Workspace, "score", lambda self, ids: 1 / 0 if "EN003" in ids else score(self, ids)
    )
    notices = wire.open(folder, method="spatium")
    (failed,) = named(notices, "error")
    assert (failed["id"], failed["error"]["code"]) == ("EN003", "internal_error")
    assert len(named(notices, "result")) == 5


def test_a_fault_in_reading_is_shown_and_the_next_change_mends_it(wire, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Workspace, "step", lambda self: 1 / 0)
        (layout,) = named(wire.open(folder, method="spatium"), "layout")
    assert layout["error"]["code"] == "internal_error"
    assert len(named(wire.change(folder), "result")) == 6


def test_a_fault_in_publishing_hangs_up_rather_than_falls_silent(wire, folder, monkeypatch):
    monkeypatch.setattr(Publisher, "_announce", lambda self, news: 1 / 0)
    wire.call("workspace/open", {"workspace": folder, "method": "spatium"})
    wire.wait_for_hang_up()
    assert not wire.notices


def test_a_change_in_a_file_to_exclude_is_noticed_untold(wire, folder, tmp_path):
    question = write(tmp_path / "question.txt", text(60))
    wire.open(folder, method="spatium", exclude=[question])
    write(question, (folder / "EN001" / "unknown.txt").read_text()[:400])
    wire.settle(2)
    assert held(wire, folder)["EN001"].result.words.left_out > 50


def test_a_retrained_model_takes_over_by_itself_and_a_broken_one_does_not(wire, folder, tmp_path):
    def train(mark):
        shipped = load_model("en").parameters("spatium")
        parameters = Parameters({**shipped.values, "mark": mark}, shipped.arrays)
        return save_model(tmp_path / "ours" / "en", "en", {"spatium": parameters}).label

    def models():
        return {answer.result.model for answer in held(wire, folder).values()}

    options = {"model": tmp_path / "ours", "method": "spatium"}
    first = train(1)
    wire.open(folder, **options)
    assert models() == {first}
    second = train(2)
    wire.settle(2)
    assert models() == {second} != {first}
    write(tmp_path / "ours" / "en" / "meta.json", "{")
    assert wire.refusal("models/reload").startswith("damaged_model: ")
    assert wire.call("verify", PROBLEM | options)["model"] == second


def disturb(chance, root):
    """Make one random change, and return the paths that a watcher would report."""
    files = sorted(path for path in root.rglob("*") if path.is_file())
    folders = sorted(path for path in root.rglob("*") if path.is_dir())
    person = root / chance.choice(["", "2026"]) / f"writer-0{chance.randrange(7)}"
    names = ["known/1.txt", "known/3.txt", "unknown/essay.txt", "unknown/late.txt", "unknown.txt"]
    fresh = person / chance.choice([*names, "known01.txt", "notes.txt"])
    content = chance.choice(["", *(text(chance.randrange(6), seed, 150) for seed in range(8))])
    action = chance.choice(["create"] * 3 + ["edit", "edit", "rename", "delete", "move", "drop"])
    if action == "create" or not files:
        return [write(fresh, content)]
    if action == "edit":
        return [write(chance.choice(files), content)]
    if action == "delete":
        (path := chance.choice(files)).unlink()
        return [path]
    if action == "drop":
        shutil.rmtree(path := chance.choice(folders))
        return [path]
    source, target = (
        (chance.choice(files), fresh) if action == "rename" else (chance.choice(folders), person)
    )
    if target.is_dir() or source in target.parents:
        return []
    target.parent.mkdir(parents=True, exist_ok=True)
    return [source, source.replace(target)]


@pytest.mark.parametrize(
    ("method", "seed"), [("fusion", 0), ("fusion", 1), ("spatium", 2), ("spatium", 3)]
)
def test_a_quiet_workspace_equals_a_fresh_batch(wire, tmp_path, method, seed):
    chance, root = random.Random(seed), tmp_path / "work"
    people_workspace(root, 5, words=150)
    notices, shown = wire.open(root, method=method), {}
    for _ in range(8):
        # Without waiting, so that changes arrive in the middle of reading and scoring.
        for _ in range(chance.randint(1, 5)):
            params = {"workspace": root, "paths": disturb(chance, root)}
            revision = wire.call("workspace/didChange", params)["revision"]
        notices += wire.settle(revision)
        try:
            expected = batch(root, method=method)
        except AvdError as error:
            assert error.code == "no_problems"
            expected = {}
        answers = held(wire, root)
        assert {key: outcome(answer) for key, answer in answers.items()} == expected
    assert named(notices, "result") and named(notices, "removed")
    revisions = [params["revision"] for _, params in notices]
    assert revisions == sorted(revisions)
    for name, params in notices:
        if name == "workspace/removed":
            shown.pop(params["id"], None)
        elif "id" in params:
            shown[params["id"]] = params.get("result")
    assert shown.keys() == answers.keys()
    for key, result in shown.items():
        fresh = answers[key].result
        assert (result and result["verdict"]) == (fresh and fresh.verdict)
        assert not fresh or abs(result["probability"] - fresh.probability) < REFRESH_THRESHOLD
