"""Word that a post was deleted or edited. It outlasts the post, which so stays gone if it comes again.

Workers tell each other on the topic `notices`, and each keeps them in the table of that name.
"""

import sqlite3
from collections.abc import Iterable
from typing import Literal

import msgspec

from monitor.kafka.records import Record
from monitor.kafka.topics import NOTICES


class Removal(msgspec.Struct, frozen=True, omit_defaults=True):
    """`subject` is a post key or an author's hash. With no `source`, it holds for every network.

    `at` is Unix time. An edit removes the versions before it, and its `lapsed` names the tasks for which
    the new text raises no alert.
    """

    subject: str
    reason: Literal["deleted", "forgotten", "edited"]
    at: float
    source: str | None = None
    lapsed: tuple[str, ...] = ()

    @classmethod
    def read(cls, record: Record) -> "Removal":
        return msgspec.json.decode(record.value or b"", type=cls)

    def record(self) -> Record:
        return Record(NOTICES, self.subject, msgspec.json.encode(self))


def remember(db: sqlite3.Connection, removals: Iterable[Removal]) -> None:
    db.executemany(
        "INSERT INTO notices VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET at = excluded.at, notice = excluded.notice WHERE excluded.at > at",
        [(r.subject, r.source or "", r.reason == "edited", r.at, msgspec.json.encode(r)) for r in removals],
    )


def removal_of(db: sqlite3.Connection, key: str, author: str | None, source: str | None) -> Removal | None:
    """The deletion of this post or of its author; failing that, the post's last edit."""
    row = db.execute(
        "SELECT notice FROM notices WHERE subject IN (?1, ?2) "
        "AND (source = ?3 OR NOT edited AND '' IN (source, ?3)) ORDER BY edited, at LIMIT 1",
        [key, author, source or ""],
    ).fetchone()
    return msgspec.json.decode(row[0], type=Removal) if row else None


def is_deleted(db: sqlite3.Connection, key: str, author: str | None, source: str | None) -> bool:
    """Ask in the transaction that would store the post: its deletion may have come first."""
    removal = removal_of(db, key, author, source)
    return removal is not None and removal.reason != "edited"
