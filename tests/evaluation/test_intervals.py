import os
import subprocess
import sys

DRAW = """
from avd.evaluation.intervals import resample
texts = [([f"known {n % 5}", f"known {n % 7 + 5}"], f"unknown {n % 11}") for n in range(40)]
print([rows.tolist() for rows in resample(texts, 3)])
"""


def test_every_process_draws_the_same_samples():
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", DRAW], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(printed) == 1
