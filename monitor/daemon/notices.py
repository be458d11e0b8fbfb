"""Notices that a post was deleted or edited. They outlast the post, so it stays gone if it comes again."""

import hashlib
import sqlite3
from collections.abc import Iterable
from typing import Literal

import msgspec

from monitor.daemon.topics import NOTICES, Record

Reason = Literal["deleted", "forgotten", "edited"]

SCHEMA = """CREATE TABLE notices (
    subject TEXT, source TEXT, edited INTEGER, at REAL NOT NULL, notice BLOB NOT NULL,
    PRIMARY KEY (subject, source, edited)
);
CREATE INDEX notices_by_age ON notices (at)"""


class Notice(msgspec.Struct, frozen=True, omit_defaults=True):
    """`subject` is a post key or an author's hash. With no `source`, it holds for every network.

    `at` is Unix time. For an edit, `lapsed` names the tasks for which the new text raises no alert.
    """

    subject: str
    reason: Reason
    at: float
    source: str | None = None
    lapsed: tuple[str, ...] = ()

    def record(self) -> Record:
        return Record(NOTICES, self.subject, msgspec.json.encode(self))


def post_key(post_id: str) -> str:
    """What a table stores to be found by a deletion. It is a hash, as a Bluesky id names its author."""
    return hashlib.blake2b(post_id.encode(errors="replace"), digest_size=16).hexdigest()


def remember(db: sqlite3.Connection, notices: Iterable[Notice]) -> None:
    db.executemany(
        "INSERT INTO notices VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET at = excluded.at, notice = excluded.notice WHERE excluded.at > at",
        [(n.subject, n.source or "", n.reason == "edited", n.at, msgspec.json.encode(n)) for n in notices],
    )


def notice_of(db: sqlite3.Connection, key: str, author: str | None, source: str | None) -> Notice | None:
    """The deletion of this post or of its author; failing that, the post's last edit."""
    row = db.execute(
        "SELECT notice FROM notices WHERE subject IN (?1, ?2) "
        "AND (source = ?3 OR NOT edited AND '' IN (source, ?3)) ORDER BY edited, at LIMIT 1",
        [key, author, source or ""],
    ).fetchone()
    return msgspec.json.decode(row[0], type=Notice) if row else None


def is_deleted(db: sqlite3.Connection, key: str, author: str | None, source: str | None) -> bool:
    """Ask in the transaction that would store the post: its deletion may have come first."""
    notice = notice_of(db, key, author, source)
    return notice is not None and notice.reason != "edited"
