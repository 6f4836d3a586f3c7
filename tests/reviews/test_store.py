import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from avd.errors import AvdError
from avd.results import Explanation, Text
from avd.reviews.decisions import Subject
from avd.reviews.store import ReviewStore
from tests.reviews.samples import RESULT

SUBJECT = Subject("writer-a/essay.txt", "writer-a", "u", ("k1", "k2"))
WRITER = """
import sys
from pathlib import Path
from avd.reviews.decisions import Subject
from avd.reviews.store import ReviewStore
from tests.reviews.samples import RESULT

subject = Subject("p", "p", "u", ("k",))
for number in range(int(sys.argv[1])):
    print(ReviewStore().record(Path("."), subject, RESULT, "flagged").id, flush=True)
"""


def start_writer(repository, count):
    command = [sys.executable, "-c", WRITER, str(count)]
    return subprocess.Popen(command, cwd=repository, stdout=subprocess.PIPE)


@settings(max_examples=20)
@given(note=st.text(st.characters()))
def test_a_decision_comes_back_as_it_was_recorded(tmp_path, note):
    decision = ReviewStore().record(tmp_path, SUBJECT, RESULT, "flagged", note + "'); DROP\0")
    assert ReviewStore().load(tmp_path).decisions[-1] == decision
    assert (decision.result, decision.subject) == (RESULT, SUBJECT)


def test_reading_creates_nothing_and_writing_creates_a_private_file(tmp_path):
    store = ReviewStore()
    assert store.load(tmp_path).decisions == ()
    assert not store.path.exists()
    store.record(tmp_path, SUBJECT, RESULT, "confirmed")
    assert stat.S_IMODE(store.path.stat().st_mode) == 0o600
    assert not any(tmp_path.iterdir())


def test_the_store_holds_no_document_text(tmp_path):
    explanation = Explanation(terms=(), texts=(Text("essay.txt", "u", "private words", ()),))
    store = ReviewStore()
    store.record(tmp_path, SUBJECT, replace(RESULT, explanation=explanation), "flagged")
    assert b"private words" not in store.path.read_bytes()


def test_undo_restores_the_earlier_state_and_leaves_no_trace(tmp_path):
    store = ReviewStore()
    store.record(tmp_path, SUBJECT, RESULT, "confirmed")
    mistake = store.record(tmp_path, SUBJECT, RESULT, "flagged", "a hasty remark")
    assert b"a hasty remark" in store.path.read_bytes()
    store.erase([mistake])
    assert store.load(tmp_path).of(SUBJECT).state == "confirmed"
    assert b"a hasty remark" not in store.path.read_bytes()


def test_a_second_undo_cannot_erase_a_newer_decision(tmp_path):
    store = ReviewStore()
    first = store.record(tmp_path, SUBJECT, RESULT, "confirmed")
    before = store.revision()
    store.erase([first])
    second = store.record(tmp_path, SUBJECT, RESULT, "flagged")
    store.erase([first])
    assert store.load(tmp_path).decisions == (second,)
    assert store.revision() != before


def test_processes_that_write_at_once_lose_nothing(repository, tmp_path):
    writers = [start_writer(repository, 10) for _ in range(3)]
    numbers = [int(line) for writer in writers for line in writer.communicate()[0].split()]
    assert sorted(numbers) == list(range(1, 31))
    assert len(ReviewStore().load(tmp_path).decisions) == 30


def test_every_acknowledged_decision_survives_kill_9(repository, tmp_path):
    acknowledged = set()
    for wanted in (1, 3, 6):
        with start_writer(repository, 10_000) as writer:
            acknowledged |= {int(writer.stdout.readline()) for _ in range(wanted)}
            writer.kill()
    assert len(acknowledged) == 10
    assert acknowledged <= {decision.id for decision in ReviewStore().load(tmp_path).decisions}


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def overwrite_a_page(path):
    content = path.read_bytes()
    path.write_bytes(content[:4096] + b"\xff" * 4096 + content[8192:])


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda path: path.write_text("Not a database at all. " * 50), "store_damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "store_damaged"),
        (overwrite_a_page, "store_damaged"),
        (lambda path: execute(path, "PRAGMA application_id = 7"), "store_damaged"),
        (lambda path: execute(path, "PRAGMA user_version = 2"), "store_version"),
    ],
)
def test_a_damaged_or_newer_store_is_named_and_never_written(tmp_path, damage, code):
    store = ReviewStore()
    store.record(tmp_path, SUBJECT, RESULT, "confirmed")
    damage(store.path)
    before = store.path.read_bytes()
    for action in (store.load, lambda folder: store.record(folder, SUBJECT, RESULT, "flagged")):
        with pytest.raises(AvdError) as raised:
            action(tmp_path)
        assert raised.value.code == code
        assert str(store.path) in raised.value.message
    assert store.path.read_bytes() == before


def test_a_garbled_row_is_reported_instead_of_skipped(tmp_path):
    store = ReviewStore()
    store.record(tmp_path, SUBJECT, RESULT, "confirmed")
    execute(store.path, "UPDATE decisions SET decision = '{}'")
    with pytest.raises(AvdError, match="decision 1 cannot be read"):
        store.load(tmp_path)


def test_a_failed_write_says_that_nothing_was_saved(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(AvdError, match="Nothing was saved"):
        ReviewStore(tmp_path / "file" / "store").record(tmp_path, SUBJECT, RESULT, "flagged")
