"""The pool: recent unlabelled posts from the `candidates` topic, which every worker keeps for itself."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress

import msgspec

from monitor.kafka.records import Record
from monitor.kafka.topics import CANDIDATES
from monitor.posts.post import Post
from monitor.privacy.removals import is_deleted
from monitor.retraining.checkpoints import Checkpoints
from monitor.retraining.sieve import Sieve, Traits
from monitor.settings import Settings
from monitor.store.alerts import post_key
from monitor.store.state import State


class Candidate(msgspec.Struct, frozen=True, omit_defaults=True):
    """A message of the `candidates` topic. `author` is a keyed hash, and `at` is Unix time."""

    task: str
    id: str
    text: str
    at: float
    author: str | None = None
    source: str | None = None

    def record(self) -> Record:
        return Record(CANDIDATES, self.task, msgspec.json.encode(self))


class Pool:
    """It keeps nothing of a deleted post. Its queries block."""

    def __init__(self, settings: Settings, tasks: Collection[str], state: State) -> None:
        self._checkpoints = Checkpoints(state.path.parent)
        self._settings = settings
        self._tasks = tasks
        self._state = state

    def of(self, task: str) -> list[Post]:
        """Oldest first."""
        sql = "SELECT id, text, author, source FROM pool WHERE task = ? AND at >= ? ORDER BY at, rowid"
        rows = self._state.query(sql, [task, self._oldest()])
        return [Post(id, text, author=author, source=source) for id, text, author, source in rows]

    def count(self, task: str, since: float = 0) -> int:
        sql = "SELECT count(*) FROM pool WHERE task = ? AND at >= ?"
        return int(self._state.query(sql, [task, max(since, self._oldest())])[0][0])

    async def receive(self, records: Sequence[Record]) -> None:
        """Takes records of the topic, any number of times. Whatever else was sent there is passed over."""
        await self._state.write(lambda db: self._store(db, records))

    def _store(self, db: sqlite3.Connection, records: Sequence[Record]) -> None:
        offered = defaultdict(list)
        now, oldest = time.time(), self._oldest()
        for record in records:
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                new = msgspec.json.decode(record.value or b"", type=Candidate)
                key = post_key(new.id)
                wanted = new.task in self._tasks and new.at >= oldest
                if wanted and not is_deleted(db, key, new.author, new.source, new.at):
                    offered[new.task].append((key, msgspec.structs.replace(new, at=min(new.at, now))))
        # An unfinished round can only be taken up with the same posts, so they stay while others come.
        size, unfinished = self._settings.retraining.pool_size, self._checkpoints.unfinished()
        for task, candidates in offered.items():
            _admit(db, task, candidates, 2 * size if task in unfinished else size)

    def _oldest(self) -> float:
        return time.time() - self._settings.privacy.retention_seconds


def _admit(db: sqlite3.Connection, task: str, offered: Sequence[tuple[str, Candidate]], size: int) -> None:
    """Adds those that pass the sieve, each with its post key, and drops the oldest beyond `size`."""
    edits = [(task, key, candidate.source, candidate.text) for key, candidate in offered]
    db.executemany("DELETE FROM pool WHERE +task = ? AND post_key = ? AND source IS ? AND text != ?", edits)
    passed = db.execute("SELECT wording, fingerprint, author FROM pool WHERE task = ?", [task]).fetchall()
    sieve = Sieve(len(offered), passed)
    latest = {(key, new.source): new for key, new in offered}
    rows = [
        (task, key, c.author, c.source, c.id, c.text, traits.wording, traits.fingerprint, c.at)
        for (key, _), c in latest.items()
        if sieve.passes(traits := Traits.of(c.text, c.author))
    ]
    db.executemany("INSERT INTO pool VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    beyond = "SELECT rowid FROM pool WHERE task = ? ORDER BY at DESC, rowid DESC LIMIT -1 OFFSET ?"
    db.execute(f"DELETE FROM pool WHERE rowid IN ({beyond})", [task, size])
