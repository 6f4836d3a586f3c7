"""Every place where avd keeps something for the user. Nothing here creates a file."""

import os
from pathlib import Path

from avd.errors import AvdError


def socket_path() -> Path:
    """Where the daemon listens: `AVD_SOCKET`, or a file in `runtime_folder`."""
    if os.name != "posix":
        raise AvdError(
            "unsupported_platform",
            "The daemon runs on Linux and macOS. On Windows, install avd inside WSL.",
        )
    chosen = os.environ.get("AVD_SOCKET")
    return Path(chosen).expanduser().absolute() if chosen else runtime_folder() / "daemon.sock"


def runtime_folder() -> Path:
    # Not platformdirs: it warns where XDG_RUNTIME_DIR is unset, and importing it would cost
    # `avd verify` a sixth of its time.
    session = os.environ.get("XDG_RUNTIME_DIR")
    # Under su or sudo, the variable may still name another user's folder.
    if session and os.path.isdir(session) and os.stat(session).st_uid == os.getuid():
        return Path(session, "avd")
    return Path(f"/tmp/avd-{os.getuid()}")


def lock_path(socket: Path) -> Path:
    return socket.with_name(f"{socket.name}.lock")


def log_path(socket: Path) -> Path:
    """A log for each socket, since two daemons cannot rotate one file."""
    from zlib import crc32

    from platformdirs import user_log_path

    usual = socket.parent == runtime_folder() and socket.name == "daemon.sock"
    suffix = "" if usual else f"-{crc32(os.fsencode(socket)):08x}"
    return user_log_path("avd") / f"daemon{suffix}.log"


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("avd")


def reviews_path() -> Path:
    return data_folder() / "reviews.sqlite3"
