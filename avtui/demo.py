"""The demo workspace, copied so that it can be edited."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import avd
from avd.reviews.store import ReviewStore

HINT = "A temporary copy of model-written texts. Edit a file in it, and watch its row."


@contextmanager
def demo_copy() -> Iterator[tuple[Path, ReviewStore]]:
    """A workspace, and a store that keeps the demo's decisions apart from real ones."""
    with TemporaryDirectory(prefix="avd-") as name:
        scratch = Path(name).resolve()
        # `copyfile` gives the copies today's date, and leaves them writable.
        source = Path(avd.__file__).parent / "demo"
        shutil.copytree(source, scratch / "demo", copy_function=shutil.copyfile)
        yield scratch / "demo", ReviewStore(scratch / "reviews.sqlite3")
