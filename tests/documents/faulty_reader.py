"""A reader that fails in the way that its input names."""

import os
import signal

from avd.documents.readers import Extract


def read(data):
    if data == b"crash":
        os.abort()
    if data == b"hang":
        signal.pause()
    if data == b"swell":
        bytes(3_000_000_000)
    if data == b"raise":
        raise ValueError("some of the document's text")
    return Extract(str(os.getpid()))
