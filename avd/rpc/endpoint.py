"""Reaching a Unix socket, and knowing who is at its other end."""

import os
import socket
import stat
import sys
from pathlib import Path

from avd.errors import AvdError

_PATH_BYTES = 107 if sys.platform == "linux" else 103


def dial(path: Path, timeout: float) -> socket.socket | None:
    """Connect to a socket of this user's, or return None if nothing listens there."""
    if len(os.fsencode(path)) > _PATH_BYTES:
        raise _unusable(path, f"a socket's path holds at most {_PATH_BYTES} bytes")
    connection = socket.socket(socket.AF_UNIX)
    try:
        found = path.stat()
        if not stat.S_ISSOCK(found.st_mode):
            raise _unusable(path, "it is not a socket")
        _check_owner(path, found.st_uid)
        connection.settimeout(timeout)
        connection.connect(os.fspath(path))
        # The file may have been swapped since `stat`; the kernel's word is final.
        if credentials := peer(connection):
            _check_owner(path, credentials[1])
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    except OSError as error:
        connection.close()
        raise _unusable(path, error.strerror or "it accepts no connection") from error
    except AvdError:
        connection.close()
        raise
    return connection


def peer(connection: socket.socket) -> tuple[int, int] | None:
    """The other end's process and user ids, on systems that tell them."""
    if sys.platform != "linux":
        return None
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    process, user, _ = memoryview(credentials).cast("I")
    return process, user


def _check_owner(path: Path, user: int) -> None:
    if user != os.getuid():
        raise AvdError(
            "unsafe_socket",
            f"The socket {path} belongs to another user, who would see your documents. "
            "Set AVD_SOCKET to a path of your own.",
        )


def _unusable(path: Path, reason: str) -> AvdError:
    return AvdError("bad_socket", f"Cannot use {path}: {reason}. Set AVD_SOCKET to another path.")
