"""The state folder's SQLite database, which the daemon and other commands may have open at once."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from monitor.errors import UserError

_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN")
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class StateError(UserError):
    """The state cannot be read or written: its disk is full, say. The transaction was rolled back."""


class State:
    """Usable from any thread, as each gets a connection of its own. Raises StateError."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "state.sqlite"
        self._thread = threading.local()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite does not wait for its turn when it changes the journal mode.
            with FileLock(folder / "state.lock"):
                self.query("PRAGMA journal_mode = WAL")
        except OSError as error:
            raise StateError(
                f"Cannot use {folder} as the state folder: {error.strerror}. Choose another with --state."
            ) from error
        self.query("CREATE TABLE IF NOT EXISTS versions (owner TEXT PRIMARY KEY, version INTEGER NOT NULL)")

    def migrate(self, owner: str, *steps: str) -> None:
        """Runs those of an owner's steps that have not run here. A step is SQL statements, split at `;`.

        A released step never changes; a later release appends one. State from a later release is refused.
        """
        with self.transaction() as db:
            (version,) = db.execute("SELECT version FROM versions WHERE owner = ?", [owner]).fetchone() or [0]
            if version > len(steps):
                raise UserError(
                    f"{self.path} was written by a newer release ({owner} is at version {version}, and this "
                    f"release reads up to {len(steps)}). Upgrade codecomp-monitor, or use another --state."
                )
            if version < len(steps):
                for statement in ";".join(steps[version:]).split(";"):
                    db.execute(statement)
                db.execute("REPLACE INTO versions VALUES (?, ?)", [owner, len(steps)])

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """The rows of one statement. Reading never waits for a writer."""
        with self._connection() as db:
            return db.execute(sql, parameters).fetchall()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """This thread's connection, for several queries."""
        return self._connection()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, with other writers kept waiting meanwhile."""
        with self._connection() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            if not hasattr(self._thread, "db"):
                db = sqlite3.connect(self.path, timeout=30, isolation_level=None)
                db.execute("PRAGMA synchronous = NORMAL")
                db.execute("PRAGMA secure_delete = ON")
                self._thread.db = db
            yield self._thread.db
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(_DISK_FAULTS):
                remedy = "Check that its disk has room and that the folder is writable."
            elif code.startswith(_DAMAGE):
                remedy = "Restore it from a backup, or move it away to start afresh."
            else:
                raise
            raise StateError(f"Cannot use {self.path}: {error}. {remedy}") from error
