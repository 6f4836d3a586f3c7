import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from avd.documents.isolation import read_apart
from avd.documents.readers import Extract
from avd.errors import AvdError
from benchmarks import saving

READER = "tests.documents.faulty_reader"


@pytest.mark.parametrize(
    ("fault", "seconds", "cause"),
    [
        (b"crash", 30, "crashed"),
        (b"hang", 0.3, "longer than the limit of 0.3 seconds"),
        (b"raise", 30, r"reader failed \(ValueError\)"),
        pytest.param(
            b"swell",
            30,
            "limit of 2,000 MB",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory"),
        ),
    ],
)
def test_a_faulty_reader_costs_one_file(fault, seconds, cause):
    with pytest.raises(AvdError, match=cause):
        read_apart(READER, fault, seconds)
    assert read_apart("avd.documents.readers.html", b"<p>Next") == Extract("Next")


def test_a_process_is_kept_and_replaced_when_it_has_gone():
    first = read_apart(READER, b"pid")
    assert read_apart(READER, b"pid") == first
    os.kill(int(first.text), signal.SIGKILL)
    assert read_apart(READER, b"pid") != first


def test_threads_get_their_own_answers():
    texts = [f"This is text number {number}." for number in range(24)]
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lambda t: read_apart("avd.documents.readers.pdf", saving.pdf(t)), texts)
    assert all(text in extract.text for text, extract in zip(texts, found, strict=True))


def test_a_forked_program_does_not_share_its_parents_reader():
    script = f"""
import os
from avd.documents.isolation import read_apart
parents = read_apart("{READER}", b"pid")
if not os.fork():
    os._exit(read_apart("{READER}", b"pid") == parents)
assert os.wait()[1] == 0 and read_apart("{READER}", b"pid") == parents
"""
    subprocess.run(
        [sys.executable, "-c", script], check=True, cwd=os.path.dirname(saving.__file__) + "/.."
    )
