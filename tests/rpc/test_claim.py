import os
import socket
import stat

import pytest

from avd import paths
from avd.client import Client
from avd.errors import AvdError
from avd.rpc.claim import claim
from avd.rpc.endpoint import dial


@pytest.fixture
def usual(monkeypatch):
    monkeypatch.delenv("AVD_SOCKET")
    return paths.socket_path()


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_socket_is_private_even_if_its_folder_was_not(usual, home):
    assert usual == home / "run" / "avd" / "daemon.sock"
    usual.parent.mkdir(mode=0o755)
    claimed = claim(usual)
    assert (mode(usual), mode(usual.parent)) == (0o600, 0o700)
    claimed.release()
    assert not usual.exists()


def test_without_a_session_folder_the_socket_is_named_after_the_user(usual, monkeypatch):
    monkeypatch.delenv("XDG_RUNTIME_DIR")
    assert str(paths.socket_path()) == f"/tmp/avd-{os.getuid()}/daemon.sock"


def test_each_socket_has_its_own_log(usual, home):
    assert paths.log_path(usual).name == "daemon.log"
    assert len({paths.log_path(path) for path in (usual, home / "a", home / "b")}) == 3


def test_windows_is_pointed_to_wsl(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(AvdError) as raised:
        patch.setattr(os, "name", "nt")
        paths.socket_path()
    assert "WSL" in raised.value.message


def test_a_stale_socket_and_lock_heal(usual):
    claim(usual).close()
    assert usual.is_socket() and dial(usual, 1) is None
    claimed = claim(usual)
    dial(usual, 1).close()
    claimed.release()


def test_a_live_socket_is_never_stolen_even_without_its_lock(usual):
    claimed = claim(usual)
    assert claim(usual) is None
    paths.lock_path(usual).unlink()
    assert claim(usual) is None
    assert claimed.is_reachable()
    claimed.release()


def test_a_daemon_leaves_its_successors_socket_alone(usual):
    first = claim(usual)
    usual.rename(usual.with_name("moved"))
    paths.lock_path(usual).unlink()
    second = claim(usual)
    first.release()
    assert second.is_reachable()
    second.release()


def test_a_file_in_the_sockets_place_is_kept(home):
    path = home / "thesis.txt"
    path.write_text("three years")
    with pytest.raises(AvdError, match="not a socket"):
        claim(path)
    assert path.read_text() == "three years"


def test_a_path_too_long_for_a_socket_is_explained(home):
    with pytest.raises(AvdError, match=r"at most 10\d bytes.*AVD_SOCKET"):
        Client(home / ("x" * 120)).status()


def test_a_folder_that_anyone_can_write_to_is_refused(home):
    (home / "open").mkdir()
    (home / "open").chmod(0o777)
    with pytest.raises(AvdError, match="Someone else could replace"):
        claim(home / "open" / "s")


def test_a_link_in_place_of_the_private_folder_is_refused(usual, home):
    usual.parent.symlink_to(home / "data")
    with pytest.raises(AvdError, match="Someone else could replace"):
        claim(usual)


def test_another_users_session_folder_is_not_used(usual, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "getuid", lambda: 12345)
        assert str(paths.socket_path()) == "/tmp/avd-12345/daemon.sock"


def test_a_folder_of_another_user_is_refused(usual, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(AvdError, match="Someone else could"):
        patch.setattr(os, "getuid", lambda: os.geteuid() + 1)
        patch.setattr("avd.rpc.claim.runtime_folder", lambda: usual.parent)
        claim(usual)


def test_a_client_sends_nothing_to_a_socket_of_another_user(home, monkeypatch):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(home / "theirs"))
        listener.listen()
        listener.setblocking(False)
        with monkeypatch.context() as patch, pytest.raises(AvdError, match="another user"):
            patch.setattr(os, "getuid", lambda: os.geteuid() + 1)
            Client(home / "theirs").status()
        with pytest.raises(BlockingIOError):
            listener.accept()
