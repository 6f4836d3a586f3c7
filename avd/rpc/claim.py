"""The sole right to listen on a socket's path.

It rests on a lock that the kernel frees when its holder dies, so none is ever stale. Whoever
takes it binds the socket at once. A client that starts the daemon hands it both descriptors,
and every client can connect while the daemon is still loading.
"""

import fcntl
import os
import socket
import stat
from contextlib import ExitStack
from pathlib import Path

from avd.errors import AvdError
from avd.paths import lock_path, runtime_folder
from avd.rpc.endpoint import dial


class Claim:
    def __init__(self, path: Path, lock: int, listener: socket.socket) -> None:
        self.path = path
        self.lock = lock
        self.listener = listener
        self._inode = path.stat().st_ino

    @classmethod
    def inherit(cls, path: Path, lock: int, listener: int) -> "Claim":
        # A child that kept them would hold the address after the daemon's death.
        os.set_inheritable(lock, False)
        os.set_inheritable(listener, False)
        return cls(path, lock, socket.socket(fileno=listener))

    def is_reachable(self) -> bool:
        """Whether the path still leads here. A cleaner of temporary files may have removed it."""
        try:
            return self.path.stat().st_ino == self._inode
        except OSError:
            return False

    def close(self) -> None:
        """Close this process's descriptors. A child that inherited them keeps the claim."""
        self.listener.close()
        os.close(self.lock)

    def release(self) -> None:
        if self.is_reachable():
            self.path.unlink(missing_ok=True)
        self.close()


def claim(path: Path) -> Claim | None:
    """Start listening at `path`, or return None if another process has the right to."""
    try:
        _prepare_folder(path.parent)
        with ExitStack() as undo:
            lock = os.open(lock_path(path), os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            undo.callback(os.close, lock)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return None
            # The lock's file may have been deleted under a daemon that is alive and well.
            if live := dial(path, timeout=5):
                live.close()
                return None
            path.unlink(missing_ok=True)
            listener = undo.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(os.fspath(path))
            # Nobody can connect before `listen`, so the mode is right in time.
            path.chmod(0o600)
            listener.listen(socket.SOMAXCONN)
            undo.pop_all()
            return Claim(path, lock, listener)
    except OSError as error:
        raise AvdError(
            "bad_socket",
            f"Cannot listen at {path}: {error.strerror or error}. Set AVD_SOCKET to another path.",
        ) from error


def _prepare_folder(folder: Path) -> None:
    """avd's own folder is made private. One that the user chose only has to be safe."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder == runtime_folder():
        found = folder.lstat()
        safe = stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid()
        if safe:
            folder.chmod(0o700)
    else:
        found = folder.stat()
        replaceable = found.st_mode & stat.S_IWOTH and not found.st_mode & stat.S_ISVTX
        safe = found.st_uid in (0, os.getuid()) and not replaceable
    if not safe:
        raise AvdError(
            "unsafe_socket",
            f"Someone else could replace a socket in {folder}. "
            "Set AVD_SOCKET to a path in a folder that only you can write to.",
        )
