"""Run `avd batch`, in this process or in its own."""

import json
import subprocess
import time

from tests.commands import run_avd
from tests.writers import text, write


def batch(*arguments):
    return run_avd("batch", *arguments)


def start_batch(*arguments):
    command = ["avd", "batch", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_pairs(path, count, broken=0):
    """`broken` bad lines go in the middle. Each is reported on stderr, so a test that has not
    read stderr yet holds the batch there, half done."""
    texts = [text(number % 10, number, 80) for number in range(40)]
    lines = [
        json.dumps({"id": f"p{n}", "pair": [texts[n % 40], f"{texts[n * 7 % 37]} Number {n}."]})
        for n in range(count)
    ]
    lines[count // 2 : count // 2] = ["{"] * broken
    return write(path, "\n".join(lines) + "\n")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
