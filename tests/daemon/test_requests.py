import gc
import os
import socket
import subprocess
import sys
import weakref
import zipfile
from functools import partial
from pathlib import Path

import msgspec
import pytest

import avd
from avd.client import Client
from avd.daemon.handlers import HANDLERS
from avd.engine.engine import Engine
from avd.errors import AvdError
from avd.evaluation import metrics
from avd.rpc.requests import BY_NAME
from tests.daemon.rig import FAULTY, HELD, PROBLEM, Wire, batch, until
from tests.writers import text, write


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def test_initialize_gives_versions_and_every_capability(wire):
    identity = wire.call("initialize")
    assert (identity["version"], identity["protocol"]) == (avd.__version__, 1)
    assert set(identity["capabilities"]) == set(HANDLERS) == set(BY_NAME)
    assert identity["limits"]["documents"] == 1000


@pytest.mark.parametrize("method", ["fusion", "spatium", "eer"])
def test_every_way_to_give_a_problem_gets_the_librarys_answer(wire, folder, method):
    known, unknown = sorted(folder.glob("EN001/known*")), folder / "EN001/unknown.txt"
    expected = avd.verify(known, unknown, method=method)
    for params in (
        {"known": [path.read_text() for path in known], "unknown": unknown.read_text()},
        {"known_paths": known, "unknown_path": unknown},
        {"known": [known[0].read_text()], "known_paths": known[1:], "unknown_path": unknown},
        {"problem": folder / "EN001"},
        {"problem": (folder / "EN001").as_uri()},
    ):
        result = wire.call("verify", params | {"method": method})
        assert result["probability"] == pytest.approx(expected.probability, abs=1e-5)
        assert (result["verdict"], result["model"]) == (expected.verdict, expected.model)
    explained = wire.call("explain", {"problem": folder / "EN001", "method": method})
    assert explained == plain(avd.verify(known, unknown, method=method, explain=True))


@pytest.mark.parametrize("method", ["fusion", "spatium", "eer"])
def test_a_workspace_gives_the_folder_setting(wire, folder, method):
    expected = batch(folder, method=method)["EN002"]
    for params in ({"id": "EN002"}, {"problem": folder / "EN002"}):
        for request in ("verify", "explain"):
            result = wire.call(request, params | {"workspace": folder, "method": method})
            assert (result["verdict"], result["probability"], result["reference"]) == expected
            assert ("explanation" in result) == (request == "explain")


def test_a_workspace_that_nobody_has_open_is_read_afresh(wire, folder):
    params = {"workspace": folder, "id": "EN001", "method": "spatium"}
    before = wire.call("verify", params)
    write(folder / "EN002" / "known01.txt", text(77))
    assert wire.call("verify", params)["reference"] != before["reference"]


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, "invalid_params: Give the problem in one way"),
        (PROBLEM | {"problem": "/x"}, "invalid_params: Give the problem in one way"),
        ({"id": "EN001"}, "invalid_params: Give the problem in one way"),
        (PROBLEM | {"colour": 1}, "invalid_params: Object contains unknown field `colour`"),
        (PROBLEM | {"known": "text"}, "invalid_params: Expected `array`, got `str` - at `known`"),
        (PROBLEM | {"method": "guess"}, "invalid_params: Invalid enum value 'guess' - at `method`"),
        (PROBLEM | {"prior": 1.0}, "invalid_params: Expected `float` < 1.0 - at `prior`"),
        ({"problem": "a\0b"}, "invalid_params: 'a\\x00b' is not a path"),
        ({"problem": ""}, "invalid_params: '' is not a path"),
        (PROBLEM | {"known": ["a"] * 1000}, "limit_exceeded: The limit `documents` is 1,000 "),
        (PROBLEM | {"known": []}, "no_known: "),
        (PROBLEM | {"model": "xx"}, "unknown_model: "),
    ],
)
def test_a_bad_request_gets_its_error_and_the_connection_lives(wire, params, expected):
    assert wire.refusal("verify", params).startswith(expected)
    assert wire.call("verify", PROBLEM)["verdict"]


def test_a_missing_file_is_named(wire, tmp_path):
    params = {"known": PROBLEM["known"], "unknown_path": tmp_path / "gone.txt"}
    assert str(tmp_path / "gone.txt") in wire.refusal("verify", params)


def test_an_unknown_method_lists_the_known_ones(wire):
    assert wire.refusal("verfy").startswith("unknown_method: There is no method 'verfy'. Try")


def test_a_handlers_exception_is_logged_without_the_text(wire, caplog):
    message = wire.refusal("verify", FAULTY)
    assert message.startswith("internal_error: avd failed with KeyError in verify")
    assert "KeyError in verify" in caplog.text and "rig.py" in caplog.text
    assert FAULTY["known"][0][:30] not in caplog.text + message
    assert wire.call("verify", PROBLEM)["verdict"]


@pytest.mark.parametrize("kind", [partial(AvdError, "refused"), KeyError])
def test_a_failed_request_is_freed_without_the_collector(daemon, monkeypatch, kind):
    held = []

    def fail(*arguments):
        working_memory = set()
        held.append(weakref.ref(working_memory))
        raise kind("no")

    monkeypatch.setattr(Engine, "verify", fail)
    gc.disable()
    try:
        with pytest.raises(AvdError), Client() as client:
            client.call("verify", PROBLEM)
        until(lambda: held[0]() is None)
    finally:
        gc.enable()


def test_relative_paths_start_where_initialize_says(wire, folder):
    wire.call("initialize", {"directory": folder})
    params = {"problem": "EN001", "method": "spatium", "reference": "."}
    absolute = params | {"problem": folder / "EN001", "reference": folder}
    assert wire.call("verify", params) == wire.call("verify", absolute)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a peer's directory")
def test_without_initialize_they_start_at_the_clients_directory(daemon, folder):
    script = (
        "import msgpack, os, socket; s = socket.socket(socket.AF_UNIX);"
        "s.connect(os.environ['AVD_SOCKET']);"
        "s.sendall(msgpack.packb([0, 1, 'verify', [{'problem': 'EN001', 'method': 'spatium'}]]));"
        "print(msgpack.unpackb(s.recv(65536))[3]['method'])"
    )
    assert Path.cwd() != folder
    assert subprocess.check_output([sys.executable, "-c", script], cwd=folder) == b"spatium\n"


def test_a_slow_request_holds_up_neither_its_pipeline_nor_status_nor_others(daemon, wire):
    slow = wire.ask("verify", HELD)
    assert wire.call("verify", PROBLEM)["verdict"]
    flood = [wire.ask("verify", HELD) for _ in range(50)]
    assert wire.call("status")["requests"] == 51
    with Wire() as other:
        expected = other.call("verify", PROBLEM)
    assert not wire.has_answered(slow)
    daemon.engine.release.set()
    assert [wire.result(each) for each in (slow, *flood)] == [expected] * 51


def test_a_cancelled_request_fails_at_once_and_never_runs(daemon, wire):
    running = [wire.ask("verify", HELD) for _ in range(2)]
    until(lambda: len(daemon.engine.held) == 2)
    waiting = wire.ask("verify", HELD)
    for identifier in (waiting, running[0], 424242):
        wire.send([2, "$/cancelRequest", [{"id": identifier}]])
    assert wire.error(waiting) == wire.error(running[0]) == "cancelled: The request was cancelled."
    daemon.engine.release.set()
    assert wire.result(running[1]) == wire.call("verify", PROBLEM)
    assert len(daemon.engine.held) == 2 and not wire.has_answered(running[0])


def test_a_client_that_leaves_takes_its_work_with_it(daemon, wire, folder):
    with Wire() as leaving:
        leaving.open(folder, method="spatium")
        for _ in range(20):
            leaving.ask("verify", HELD)
        until(lambda: len(daemon.engine.held) == 2)
    until(lambda: wire.call("status")["clients"] == 1)
    daemon.engine.release.set()
    wire.call("verify", PROBLEM)
    status = wire.call("status")
    assert (status["requests"], status["workspaces"], len(daemon.engine.held)) == (0, [], 2)


def test_a_script_may_stop_sending_and_still_get_its_answers(daemon, wire):
    asked = wire.ask("verify", HELD)
    wire.socket.shutdown(socket.SHUT_WR)
    until(lambda: daemon.engine.held)
    daemon.engine.release.set()
    assert wire.result(asked)["verdict"]
    wire.wait_for_hang_up()


def test_stopping_finishes_the_requests_in_flight_and_refuses_new_ones(daemon, wire):
    asked = wire.ask("verify", HELD)
    assert wire.call("shutdown") is None
    until(lambda: not os.path.exists(daemon.socket))
    until(lambda: (wire.response(wire.ask("status"))[0] or "  ")[1].startswith("shutting_down"))
    daemon.engine.release.set()
    assert wire.result(asked)["verdict"]
    wire.wait_for_hang_up()


def test_progress_goes_only_to_a_request_that_asks(wire, folder):
    params = {"workspace": folder, "method": "spatium"}
    wire.call("workspace/evaluate", params)
    assert not wire.notices
    asked = wire.ask("workspace/evaluate", params | {"progress": True})
    wire.result(asked)
    assert wire.notices[-1] == (
        "$/progress",
        {"id": asked, "stage": "scoring", "done": 6, "total": 6},
    )


def test_evaluate_gives_labels_and_metrics_whether_or_not_the_folder_is_open(wire, folder):

    params = {"workspace": folder, "method": "spatium"}
    scores = [answer.result.score for answer in avd.verify_folder(folder, method="spatium")]
    labels = [True, False] * 3
    closed = wire.call("workspace/evaluate", params)
    assert closed == {
        "labels": {f"EN00{number}": same for number, same in enumerate(labels, 1)},
        "answered": 6,
        "auc": pytest.approx(metrics.auc(labels, scores)),
        "c_at_1": pytest.approx(metrics.c_at_1(labels, scores)),
    }
    wire.open(folder, method="spatium")
    assert wire.call("workspace/evaluate", params) == closed
    write(folder / "truth.txt", "EN001 Y\n")
    assert wire.call("workspace/evaluate", params)["auc"] is None
    (folder / "truth.txt").unlink()
    wire.change(folder, folder / "truth.txt")
    assert wire.refusal("workspace/evaluate", params).startswith("no_truth: ")


def test_leads_name_the_true_writer_and_the_copy(wire, folder):
    borrowed = text(2, 55, 800)
    write(folder / "EN002" / "unknown.txt", borrowed)
    write(folder / "EN005" / "unknown.txt", borrowed[:1500] + text(9))
    params = {"workspace": folder, "id": "EN002", "method": "spatium"}
    leads = wire.call("workspace/leads", params)
    assert leads["similar"][0]["person"] == "EN003"
    assert [copy["id"] for copy in leads["copies"]] == ["EN005"]
    assert wire.refusal("workspace/leads", params | {"id": "x"}).startswith("unknown_problem: ")


def test_a_report_is_written_with_progress(wire, folder, tmp_path):
    params = {"workspace": folder, "method": "spatium", "output": tmp_path / "report.html"}
    written = wire.call("workspace/report", params | {"id": "EN002", "progress": True})
    page = Path(written["path"]).read_text()
    assert "EN002" in page and "EN003" not in page
    assert wire.notices[-1][1]["stage"] == "reporting"
    wire.call("workspace/report", params | {"bundle": True, "output": tmp_path / "appeal.zip"})
    assert zipfile.is_zipfile(tmp_path / "appeal.zip")


def test_a_cancelled_report_leaves_no_file(wire, folder, tmp_path, scoring):
    allowed, scored = scoring
    (tmp_path / "out").mkdir()
    params = {"workspace": folder, "method": "spatium", "output": tmp_path / "out" / "report.html"}
    asked = wire.ask("workspace/report", params)
    until(lambda: scored)
    wire.call("$/cancelRequest", {"id": asked})
    assert wire.error(asked).startswith("cancelled: ")
    allowed.release()
    until(lambda: not list((tmp_path / "out").iterdir()))


def test_models_are_listed_with_those_in_memory_marked(wire):
    model = wire.call("verify", PROBLEM)["model"]
    listed = wire.call("models/list")
    assert {"el", "en", "es", "nl"} <= {entry["language"] for entry in listed}
    assert [f"{each['name']}@{each['digest']}" for each in listed if each["loaded"]] == [model]
    assert wire.call("models/reload") == [model]
