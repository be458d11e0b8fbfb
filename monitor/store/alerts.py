"""The alerts of all workers, kept in each one's state until they are retracted or grow old."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec

from monitor.detection.alert import Alert, terms_of
from monitor.store.state import State


@dataclass(frozen=True)
class Filter:
    """`term` and `text` ignore case. `start` and `end` (exclusive) bound the post's own Unix time."""

    task: str | None = None
    term: str | None = None
    text: str | None = None
    start: float | None = None
    end: float | None = None
    ids: Sequence[str] | None = None


@dataclass(frozen=True)
class Stored:
    """`cursor` grows with each alert stored in this state folder. `author` is a keyed hash."""

    cursor: int
    author: str | None
    alert: Alert


class StoredAlerts:
    """Queries, usable from any thread. They block, and raise StorageError."""

    def __init__(self, state: State) -> None:
        self._state = state

    def latest(self, only: Filter = Filter(), limit: int = 50, before: int | None = None) -> list[Stored]:
        """Newest first. For the next page, pass the last one's cursor as `before`."""
        conditions = {
            "cursor < ?": before,
            "task = ?": only.task or None,
            "instr(terms, ?)": _terms([only.term]) if only.term else None,
            "instr(folded_text, ?)": only.text.casefold() if only.text else None,
            "posted_at >= ?": only.start,
            "posted_at < ?": only.end,
            "id IN (SELECT value FROM json_each(?))": None if only.ids is None else json.dumps([*only.ids]),
        }
        given = {sql: each for sql, each in conditions.items() if each is not None}
        rows = self._state.query(
            f"SELECT cursor, author, alert FROM alerts WHERE {' AND '.join(['TRUE', *given])} "
            "ORDER BY cursor DESC LIMIT ?",
            [*given.values(), max(0, limit)],
        )
        return [Stored(cursor, author, msgspec.json.decode(alert)) for cursor, author, alert in rows]

    def by_ids(self, ids: Sequence[str]) -> list[Stored]:
        """Newest first, without those that were retracted or have grown old."""
        return self.latest(Filter(ids=ids), len(ids))


def store(db: sqlite3.Connection, alert: Alert, author: str | None) -> bool:
    """True if it replaced one with its id, as it does when it is later and says something else."""
    post, at = alert["post"], detected_at(alert)
    earlier = db.execute("SELECT at, alert FROM alerts WHERE id = ?", [alert["id"]]).fetchall()
    for known_at, known in earlier:
        if known_at > at or msgspec.json.decode(known) | {"detected_at": alert["detected_at"]} == alert:
            db.execute("UPDATE alerts SET at = max(at, ?) WHERE id = ?", [at, alert["id"]])
            return False
    posted_at = datetime.fromisoformat(post["created_at"]).timestamp() if "created_at" in post else at
    whose = (post_key(post["id"]), author, post.get("source"))
    words = (_terms(terms_of(alert)), post["text"].casefold())
    db.execute(
        "REPLACE INTO alerts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [alert["id"], alert["task"], *whose, at, posted_at, *words, msgspec.json.encode(alert)],
    )
    return bool(earlier)


def post_key(post_id: str) -> str:
    """What a table stores to be found by a deletion. It is a hash, as a Bluesky id names its author."""
    return hashlib.blake2b(post_id.encode(errors="replace"), digest_size=16).hexdigest()


def detected_at(alert: Alert) -> float:
    return datetime.fromisoformat(alert["detected_at"]).timestamp()


def _terms(terms: list[str]) -> str:
    return "\n".join(["", *terms, ""]).casefold()
