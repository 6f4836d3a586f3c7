"""Start a daemon in the background."""

import os
import subprocess
import sys
import threading
from pathlib import Path

from avd.errors import AvdError
from avd.paths import log_path
from avd.rpc.claim import claim


def on_demand_idle_seconds() -> float:
    """How long a daemon that nobody asked for outlives its last client. 0 means for ever."""
    text = os.environ.get("AVD_IDLE_SECONDS") or "1800"
    if not text.replace(".", "", 1).isdecimal():
        raise AvdError("bad_option", f"AVD_IDLE_SECONDS must be a number, not {text!r}.")
    return float(text)


def launch(path: Path, idle_seconds: float) -> bool:
    """Start a daemon, unless another process has claimed the socket. It accepts calls at once."""
    claimed = claim(path)
    if claimed is None:
        return False
    descriptors = (claimed.lock, claimed.listener.fileno())
    # -P and the root as directory: the daemon imports nothing from, and pins no drive under,
    # whichever folder its first client was in.
    command = [sys.executable, "-P", "-m", "avd", "serve", "--socket", os.fspath(path)]
    command += ["--idle", str(idle_seconds), "--claimed", *map(str, descriptors)]
    log = log_path(path)
    try:
        log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    except OSError:
        # A home folder that is read-only or full is no reason to give no verdict.
        output = os.open(os.devnull, os.O_WRONLY)
    try:
        daemon = subprocess.Popen(
            command,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=descriptors,
            start_new_session=True,
        )
    finally:
        os.close(output)
        claimed.close()
    # A client that outlives the daemon would otherwise keep it as a zombie.
    threading.Thread(target=daemon.wait, daemon=True).start()
    return True
