"""Word that a post was deleted or edited. It outlasts the post, which so stays gone if it comes again.

Workers tell each other on the topic `notices`, and each keeps them in the table of that name.
"""

import sqlite3
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

import msgspec

from monitor.errors import NotYet
from monitor.kafka.records import Record
from monitor.kafka.topics import NOTICES
from monitor.posts.post import Post
from monitor.store.alerts import post_key

# The values of the column `edited`.
_DELETED, _EDITED, _INACTIVE = range(3)


class Removal(msgspec.Struct, frozen=True, omit_defaults=True):
    """`subject` is a post key or an author's hash. With no `source`, it holds for every network.

    `at` is Unix time. An edit removes the versions before it, and its `lapsed` names the tasks for which
    the new text raises no alert. With `until`, an account is only inactive, and its later posts stand.
    """

    subject: str
    reason: Literal["deleted", "forgotten", "edited"]
    at: float
    source: str | None = None
    lapsed: tuple[str, ...] = ()
    until: float | None = None

    @classmethod
    def read(cls, record: Record) -> "Removal":
        """Raises NotYet for one of a later release, which has a `format` above 1."""
        if msgspec.json.decode(record.value or b"", type=_Versioned).format > 1:
            raise NotYet("The notices topic is written by a newer release. Upgrade this worker.")
        return msgspec.json.decode(record.value or b"", type=cls)

    def covers(self, posted_at: float | None) -> bool:
        return self.until is None or posted_at is None or posted_at <= self.until

    def record(self) -> Record:
        return Record(NOTICES, self.subject, msgspec.json.encode(self))


class _Versioned(msgspec.Struct):
    format: int = 1


def remember(db: sqlite3.Connection, removals: Iterable[Removal]) -> None:
    """Of each kind the latest stands, and no kind takes the place of another."""
    for each in removals:
        kind = _EDITED if each.reason == "edited" else _DELETED if each.until is None else _INACTIVE
        db.execute(
            "INSERT INTO notices VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET at = excluded.at, notice = excluded.notice WHERE excluded.at > at",
            [each.subject, each.source or "", kind, each.at, msgspec.json.encode(each)],
        )


def removal_of(
    db: sqlite3.Connection, key: str, author: str | None, source: str | None, posted_at: float | None = None
) -> Removal | None:
    """The deletion of this post or of its author; failing that, the post's last edit."""
    rows = db.execute(
        "SELECT notice FROM notices WHERE subject IN (?1, ?2) "
        "AND (source = ?3 OR edited != ?4 AND '' IN (source, ?3)) ORDER BY edited = ?4, at",
        [key, author, source or "", _EDITED],
    )
    removals = (msgspec.json.decode(row, type=Removal) for (row,) in rows.fetchall())
    return next((removal for removal in removals if removal.covers(posted_at)), None)


def is_deleted(
    db: sqlite3.Connection, key: str, author: str | None, source: str | None, posted_at: float | None = None
) -> bool:
    """Ask in the transaction that would store the post: its deletion may have come first."""
    removal = removal_of(db, key, author, source, posted_at)
    return removal is not None and removal.reason != "edited"


def is_post_deleted(db: sqlite3.Connection, post: Post) -> bool:
    """The post's author must be hashed."""
    return is_deleted(db, post_key(post.id), post.author, post.source, posted_at(post.created_at))


def posted_at(created_at: datetime | str | None) -> float | None:
    """The Unix time of a post's `created_at`, as a Post or a stored message has it."""
    at = datetime.fromisoformat(created_at) if isinstance(created_at, str) else created_at
    return at.timestamp() if at else None
