"""The state folder's SQLite database, which the daemon and other commands may have open at once."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from monitor.errors import StorageError, UserError
from monitor.failures import report
from monitor.store.schema import MIGRATIONS

T = TypeVar("T")

DATABASE = "state.sqlite"
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN")
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class State:
    """Usable from any thread, as each gets a connection of its own. Raises StorageError.

    Opening it brings its tables up to this release. Unless it is `patient`, no write waits for room.
    """

    def __init__(self, folder: Path, *, patient: bool = True) -> None:
        self.path = folder / DATABASE
        self._patient = patient
        self._writer = ThreadPoolExecutor(1, "state")
        self._thread = threading.local()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite does not wait for its turn when it changes the journal mode.
            with FileLock(folder / "state.lock"):
                self.query("PRAGMA journal_mode = WAL")
        except OSError as error:
            raise StorageError(
                f"Cannot use {folder} as the state folder: {error.strerror}. Choose another with --state."
            ) from error
        self._migrate()

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """The rows of one statement. Reading never waits for a writer."""
        with self.reading() as db:
            return db.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, with other writers kept waiting meanwhile."""
        with self.reading() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    async def write(self, change: Callable[[sqlite3.Connection], T], *, patient: bool = True) -> T:
        """Runs `change` in one transaction, off the event loop, on the one thread that writes.

        If `patient`, it tries again until the disk has room, so `change` may be called more than once.
        """

        def transact() -> T:
            with self.transaction() as db:
                result = change(db)
                if isinstance(result, sqlite3.Cursor):
                    result.close()  # Freed on another thread, it would reset a statement that is in use here.
                return result

        while True:
            try:
                return await asyncio.get_running_loop().run_in_executor(self._writer, transact)
            except StorageError as error:
                if not (patient and self._patient):
                    raise
                report("state", error)
                await asyncio.sleep(2)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """This thread's connection, for several queries."""
        try:
            if not hasattr(self._thread, "db"):
                db = sqlite3.connect(self.path, timeout=30, isolation_level=None)
                db.execute("PRAGMA synchronous = NORMAL")
                db.execute("PRAGMA secure_delete = ON")
                db.execute("PRAGMA foreign_keys = ON")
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
            raise StorageError(f"Cannot use {self.path}: {error}. {remedy}") from error

    def _migrate(self) -> None:
        with self.transaction() as db:
            db.execute(
                "CREATE TABLE IF NOT EXISTS versions (owner TEXT PRIMARY KEY, version INTEGER NOT NULL)"
            )
            versions = dict(db.execute("SELECT owner, version FROM versions"))
            refuse_newer(self.path, versions)
            for owner, steps in MIGRATIONS.items():
                if due := steps[versions.get(owner, 0) :]:
                    for statement in ";".join(due).split(";"):
                        db.execute(statement)
                    db.execute("REPLACE INTO versions VALUES (?, ?)", [owner, len(steps)])


def refuse_newer(database: Path, versions: Mapping[str, int]) -> None:
    """Raises UserError if a later release has changed tables that this one uses."""
    if newer := [owner for owner, steps in MIGRATIONS.items() if versions.get(owner, 0) > len(steps)]:
        raise UserError(
            f"{database} was written by a newer release ({', '.join(newer)}). "
            "Upgrade codecomp-monitor, or use another --state."
        )
