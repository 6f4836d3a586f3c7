"""Open users' files, or say why not."""

import os
import stat

from avd.documents.limits import MAX_FILE_BYTES, megabytes
from avd.documents.naming import encodable
from avd.errors import AvdError


def open_file(path: str) -> tuple[int, int]:
    """A regular file's descriptor, which the caller closes, and its size."""
    try:
        # Without O_NONBLOCK, opening a named pipe would wait for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except (FileNotFoundError, NotADirectoryError):
        message = f"{encodable(path)}: there is no such file. Check the path."
        raise AvdError("missing_file", message) from None
    except (OSError, ValueError) as error:
        raise _unreadable(path, error) from None
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        os.close(descriptor)
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
        raise AvdError("unreadable_file", f"{encodable(path)}: this is {kind}. Give a saved file.")
    return descriptor, status.st_size


def read_bytes(path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    descriptor, size = open_file(path)
    try:
        if size > limit:
            raise AvdError(
                "too_large",
                f"{encodable(path)}: the file is larger than the limit of {megabytes(limit)}. "
                "Save it without its pictures, or split it.",
            )
        data = os.read(descriptor, size)
        # A network drive may hand over less than was asked for.
        while len(data) < size and (more := os.read(descriptor, size - len(data))):
            data += more
        return data
    except OSError as error:
        raise _unreadable(path, error) from None
    finally:
        os.close(descriptor)


def _unreadable(path: str, error: Exception) -> AvdError:
    reason = getattr(error, "strerror", error)
    message = f"{encodable(path)}: it cannot be read ({reason}). Check the file's permissions."
    return AvdError("unreadable_file", message)
