"""What every test starts with: user folders and a socket of its own, and seeded examples."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).parent.parent


@contextmanager
def private_home() -> Iterator[Path]:
    """Point avd at empty user folders, and stop the daemon that was started there, if any."""
    # Not under pytest's tmp_path: a socket's path holds about 100 bytes.
    with (
        tempfile.TemporaryDirectory(prefix="avd-", dir="/tmp") as name,
        pytest.MonkeyPatch.context() as patch,
    ):
        home = Path(name)
        for variable, folder in [
            ("XDG_CACHE_HOME", "cache"),
            ("XDG_CONFIG_HOME", "config"),
            ("XDG_DATA_HOME", "data"),
            ("XDG_RUNTIME_DIR", "run"),
            ("XDG_STATE_HOME", "state"),
        ]:
            (home / folder).mkdir(mode=0o700)
            patch.setenv(variable, str(home / folder))
        socket = home / "run" / "avd.sock"
        patch.setenv("AVD_SOCKET", str(socket))
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        environment = dict(os.environ)
        try:
            yield home
        finally:
            if socket.is_socket():
                subprocess.run(["avd", "stop"], env=environment, capture_output=True, timeout=60)


@pytest.fixture(scope="session", autouse=True)
def session_home() -> Iterator[Path]:
    """Keeps fixtures wider than one test away from the user's real folders too."""
    with private_home() as folder:
        yield folder


@pytest.fixture(autouse=True)
def home() -> Iterator[Path]:
    with private_home() as folder:
        yield folder


@pytest.fixture(scope="session")
def repository() -> Path:
    return REPOSITORY


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder that holds `data/`, the third-party corpora."""
    folder = REPOSITORY.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the third-party corpora in ../shared/data, which may not be committed")
    return folder
