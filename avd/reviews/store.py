"""The SQLite file that holds every decision."""

import getpass
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from avd.errors import AvdError
from avd.paths import reviews_path
from avd.results import Result
from avd.reviews.decisions import Decision, Reviews, State, Subject

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"avdR")
_LOCK_WAIT_SECONDS = 10
# AUTOINCREMENT never reuses an id, so one window's undo cannot hit another window's decision.
_SCHEMA = (
    "CREATE TABLE decisions (id INTEGER PRIMARY KEY AUTOINCREMENT, decision TEXT NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class ReviewStore:
    """Each call is one transaction on a connection of its own, so any thread may make it.

    A call may wait for the disk or for another process. Every failure is an `AvdError`.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or reviews_path()

    def record(
        self,
        workspace: Path,
        subject: Subject,
        result: Result,
        state: State | None = None,
        note: str = "",
    ) -> Decision:
        """Store a state, a note or both. It is on the disk when this returns."""
        with self._transaction(write=True) as database:
            decision = Decision(
                id=0,
                time=datetime.now(UTC).replace(microsecond=0),
                reviewer=getpass.getuser(),
                workspace=str(workspace.resolve()),
                subject=subject,
                state=state,
                note=note,
                # The explanation holds the texts, which the store must not.
                result=replace(result, explanation=None),
            )
            stored = msgspec.to_builtins(decision)
            del stored["id"]
            (number,) = database.execute(
                "INSERT INTO decisions (decision) VALUES (?) RETURNING id", [json.dumps(stored)]
            ).fetchone()
        return replace(decision, id=number)

    def erase(self, decisions: Iterable[Decision]) -> None:
        """Undo or forget decisions, leaving none of their bytes in the file."""
        with self._transaction(write=True) as database:
            database.executemany(
                "DELETE FROM decisions WHERE id = ?", [[decision.id] for decision in decisions]
            )

    def load(self, workspace: Path) -> Reviews:
        with self._transaction(write=False) as database:
            rows = database.execute("SELECT id, decision FROM decisions ORDER BY id")
            return Reviews(workspace, [self._decode(*row) for row in rows])

    def revision(self) -> tuple[int, int]:
        """Differs whenever the decisions do: poll it to follow another window."""
        with self._transaction(write=False) as database:
            count, last = database.execute("SELECT count(*), max(id) FROM decisions").fetchone()
        return count, last or 0

    def _decode(self, number: int, stored: str) -> Decision:
        try:
            return msgspec.convert({**json.loads(stored), "id": number}, Decision)
        except (ValueError, TypeError) as error:
            raise self._damaged(f"decision {number} cannot be read") from error

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[sqlite3.Connection]:
        try:
            if write and not self.path.exists():
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
            # Reading must not create the file, and no file is an empty store.
            empty = not write and not (self.path.exists() and self.path.stat().st_size)
            with closing(
                sqlite3.connect(
                    ":memory:" if empty else self.path, _LOCK_WAIT_SECONDS, isolation_level=None
                )
            ) as database:
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._prepare(database, write)
                yield database
                if write:
                    database.execute("COMMIT")
        except (OSError, sqlite3.OperationalError) as error:
            action = "Nothing was saved: cannot write" if write else "Cannot read"
            raise AvdError(
                "store_unavailable",
                f"{action} the decisions in {self.path} ({error}). "
                "Check the disk's free space and the file's permissions, then try again.",
            ) from error
        except sqlite3.DatabaseError as error:
            raise self._damaged(str(error)) from error

    def _prepare(self, database: sqlite3.Connection, write: bool) -> None:
        """Lay out a new store; refuse one that is foreign, newer or damaged."""
        application, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if (application, version, tables) == (0, 0, 0):
            for statement in _SCHEMA:
                database.execute(statement)
        elif application != _APPLICATION_ID:
            raise self._damaged("it is another program's database")
        elif version != FORMAT:
            raise AvdError(
                "store_version",
                f"The decisions in {self.path} have format {version}, and this avd reads format "
                f"{FORMAT}. Upgrade avd.",
            )
        elif write and database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise self._damaged("it fails SQLite's check")

    def _damaged(self, cause: str) -> AvdError:
        return AvdError(
            "store_damaged",
            f"The decisions in {self.path} are damaged ({cause}), and were left as they are. "
            "Restore the file from a backup, or move it aside to start a new one.",
        )
