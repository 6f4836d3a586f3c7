"""The process in which readers run. Its standard input is a socket to the program that asks."""

import pickle
import resource
import signal
import socket
from contextlib import suppress
from importlib import import_module

from avd.documents.limits import MAX_CHARACTERS, READER_MEMORY_BYTES, megabytes, too_long
from avd.documents.readers import Extract
from avd.errors import AvdError

_IDLE_SECONDS = 60


def serve() -> None:
    # A core dump would hold the document's text.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # macOS refuses this limit, and so does a system that has set a lower one.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (READER_MEMORY_BYTES, READER_MEMORY_BYTES))
    # The alarm ends this process when it is idle, or hangs after its parent has gone.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    with socket.socket(fileno=0) as parent, parent.makefile("rb") as stream:
        while True:
            signal.alarm(_IDLE_SECONDS)
            module, data, seconds = pickle.load(stream)
            signal.alarm(int(seconds) + 5)
            parent.sendall(pickle.dumps(_read(module, data)))


def _read(module: str, data: bytes) -> Extract | AvdError:
    try:
        extract: Extract = import_module(module).read(data)
    except AvdError as error:
        return error
    except MemoryError:
        limit = megabytes(READER_MEMORY_BYTES)
        return AvdError("too_large", f"reading it needs more than the limit of {limit}. Split it.")
    except ImportError as error:
        return AvdError("reader_failed", f"its reader is missing ({error}). Install avd again.")
    except Exception as error:
        cause = f"it is damaged, and its reader failed ({type(error).__name__})"
        return AvdError("damaged_file", f"{cause}. Open it, and save it again or as plain text.")
    return too_long() if len(extract.text) > MAX_CHARACTERS else extract
