import pytest

from tests.conftest import private_home
from tests.writers import pan_workspace


@pytest.fixture(scope="module")
def daemon_home():
    with private_home() as folder:
        yield folder


@pytest.fixture
def folder(tmp_path, daemon_home, home, monkeypatch):
    """Four problems. A module's tests share a daemon, and each has its own decisions."""
    monkeypatch.setenv("AVD_SOCKET", str(daemon_home / "run" / "avd.sock"))
    pan_workspace(tmp_path / "essays", problems=4)
    return tmp_path / "essays"
