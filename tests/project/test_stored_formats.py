"""What users stored with an earlier release still opens whole.

Each folder of stored/ was written once, by the release that brought that format, and is never
written again. It holds a model trained on synthetic texts, a problem, and decisions about it.
"""

import json
import shutil
from pathlib import Path

import pytest

import avd
from avd.methods.registry import METHODS
from avd.models import store as models
from avd.reviews import store as reviews

STORED = sorted((Path(__file__).parent / "stored").iterdir())
every_format = pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.name)


def test_the_current_formats_have_a_sample():
    assert STORED[-1].name == f"models-{models.FORMAT}-reviews-{reviews.FORMAT}"


@every_format
@pytest.mark.parametrize("method", METHODS)
def test_a_trained_model_answers_as_it_did(folder, method):
    result = avd.verify_problem(
        folder / "problem", model=folder / "model", language="sw", method=method
    )
    then = json.loads((folder / "probabilities.json").read_text())
    assert result.probability == pytest.approx(then[method], abs=1e-4)


@every_format
def test_decisions_come_back(folder, tmp_path):
    store = reviews.ReviewStore(Path(shutil.copy(folder / "reviews.sqlite3", tmp_path)))
    first, second = store.load(Path("/essays")).decisions
    assert (first.state, first.subject.problem, first.result.verdict) == (
        "flagged",
        "problem",
        "different",
    )
    assert (second.state, second.note) == (None, "Asked for drafts; naïve “quotes”")
