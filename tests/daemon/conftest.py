import threading

import pytest

from avd.engine.workspace import Workspace
from tests.daemon.rig import PATIENCE, Wire, hosted
from tests.writers import pan_workspace


@pytest.fixture
def daemon():
    with hosted() as running:
        yield running


@pytest.fixture
def wire(daemon):
    with Wire() as connected:
        yield connected


@pytest.fixture
def folder(tmp_path):
    pan_workspace(tmp_path / "work", words=250)
    return tmp_path / "work"


@pytest.fixture
def scoring(monkeypatch):
    """Lets a test allow one chunk at a time, and see which problems were scored."""
    allowed, scored, score = threading.Semaphore(0), [], Workspace.score

    def gated(workspace, ids):
        answers = score(workspace, ids)
        scored.extend(ids)
        assert allowed.acquire(timeout=PATIENCE)
        return answers

    monkeypatch.setattr(Workspace, "score", gated)
    yield allowed, scored
    allowed.release(1000)
