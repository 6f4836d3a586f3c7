"""Standard input and output as a socket, so that an editor's child is served like any client."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from avd.rpc.framing import READ_BYTES


@contextmanager
def standard_streams() -> Iterator[socket.socket]:
    """Threads do the copying, since asyncio cannot wait on a stream that is a regular file."""
    source, sink = os.dup(0), os.dup(1)
    # Whatever a library prints or a child reads must not touch the messages.
    os.dup2(2, 1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    ours, theirs = socket.socketpair()

    def copy_in() -> None:
        with suppress(OSError):
            while data := os.read(source, READ_BYTES):
                theirs.sendall(data)
        with suppress(OSError):
            theirs.shutdown(socket.SHUT_WR)

    def copy_out() -> None:
        with suppress(OSError), open(sink, "wb") as output:
            while data := theirs.recv(READ_BYTES):
                output.write(data)
                output.flush()
        with suppress(OSError):
            theirs.shutdown(socket.SHUT_RDWR)

    threading.Thread(target=copy_in, daemon=True).start()
    writing = threading.Thread(target=copy_out, daemon=True)
    writing.start()
    with ours:
        yield ours
    writing.join(timeout=30)
