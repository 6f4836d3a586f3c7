import os
import signal

import psutil
import pytest

from tests.batch.driving import batch, start_batch, wait_for, write_pairs

OPTIONS = ("--method", "spatium", "--workers", "2")
IN_PROCESS = ("--method", "spatium", "--workers", "1")


@pytest.fixture
def pairs(tmp_path):
    return write_pairs(tmp_path / "pairs.jsonl", 1200, broken=1000)


@pytest.fixture
def output(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "answers.csv"


@pytest.fixture
def halfway(pairs, output):
    """A batch that has written part of its answers, and its workers."""
    with start_batch(pairs, "-o", output, *OPTIONS) as process:
        assert process.stderr.readline().startswith("line-601: ")
        yield process, psutil.Process(process.pid).children()
        process.kill()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("end", ["ctrl-c", "kill", "kill a worker"])
def test_an_interrupted_batch_resumes_to_the_same_file(halfway, pairs, output, end):
    process, workers = halfway
    assert len(workers) == 2
    if end == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        (process if end == "kill" else workers[0]).kill()
    told = process.stderr.read()
    assert process.wait() == {"ctrl-c": 130, "kill": -9, "kill a worker": 1}[end]
    assert "Traceback" not in told
    assert end == "kill" or "--resume" in told
    assert not output.exists()
    wait_for(lambda: all(map(is_gone, workers)))

    resumed = batch(pairs, "-o", output, "--resume", *IN_PROCESS)
    whole = batch(pairs, "--format", "csv", *IN_PROCESS)
    assert resumed.stderr.startswith("Resuming after ")
    assert output.read_bytes() == whole.stdout_bytes
    assert resumed.stderr.splitlines()[-1] == whole.stderr.splitlines()[-1]
    assert list(output.parent.iterdir()) == [output]


def test_another_batch_is_never_mixed_in(halfway, pairs, output):
    process, _ = halfway
    assert "Another batch is writing" in batch(pairs, "-o", output, *IN_PROCESS).stderr
    process.kill()
    process.wait()
    partial = output.with_name("answers.csv.partial")
    written = partial.read_bytes()
    resume = pairs, "-o", output, "--resume", *IN_PROCESS
    assert "have changed" in batch(*resume, "--spatium", "m=2").stderr
    pairs.write_text(pairs.read_text().replace("Number 1199.", "Number 0."))
    assert "have changed" in batch(*resume).stderr
    assert partial.read_bytes() == written
    partial.write_bytes(written[:100])
    assert "damaged" in batch(*resume).stderr
    assert not output.exists()


def test_with_nothing_to_resume_it_starts_at_the_beginning(tmp_path, output):
    pairs = write_pairs(tmp_path / "pairs.jsonl", 5)
    assert batch(pairs, "-o", output, "--resume", *IN_PROCESS).exit_code == 0
    assert len(output.read_text().splitlines()) == 6
