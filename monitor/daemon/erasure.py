"""Carrying out notices on the state, and the outbox of the retractions and tombstones that this causes.

Rows go and their records are queued in one transaction, so a crash loses neither.
"""

import sqlite3
import time
from collections import Counter
from collections.abc import Sequence

import msgspec

from monitor.daemon import letter_privacy, notices, stored_alerts
from monitor.daemon.notices import Notice
from monitor.daemon.state import State
from monitor.daemon.topics import LABELS, RETRACTIONS, Record, cloud_event
from monitor.detection.alert import Alert, timestamp
from monitor.settings import Settings

# The other tables that hold posts, each with the compacted topic that it mirrors, if any. All have the
# columns `post_key`, `author` and `source`, and a mirror has its record's `key`.
HOLDERS: dict[str, str | None] = {
    "pool": None,
    "labels": LABELS,
}

_OUTBOX = """CREATE TABLE outbox (name TEXT PRIMARY KEY, at REAL NOT NULL, record BLOB);
CREATE INDEX outbox_unsent ON outbox (at) WHERE record IS NOT NULL"""
_MATCHES = "(post_key = ?1 OR author = ?1) AND (?2 IS NULL OR source IS NULL OR source = ?2)"


def prepare(state: State) -> None:
    state.migrate("alerts", stored_alerts.SCHEMA)
    state.migrate("notices", notices.SCHEMA)
    state.migrate("outbox", _OUTBOX)
    state.migrate("letter_subjects", letter_privacy.SCHEMA)


def apply(db: sqlite3.Connection, received: Sequence[Notice]) -> Counter[str]:
    """Remembers the notices and removes what they name. Returns the rows removed from each table."""
    notices.remember(db, received)
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    removed: Counter[str] = Counter()
    for notice in received:
        named = (notice.subject, notice.source)
        for (stored,) in db.execute(f"SELECT alert FROM alerts WHERE {_MATCHES}", named).fetchall():
            alert = msgspec.json.decode(stored)
            if _retract(db, alert, notice):
                removed["alerts"] += 1
                if notice.reason == "edited" and "raised" in tables:  # A later edit may bring it back.
                    db.execute("DELETE FROM raised WHERE id = ?", [alert["id"]])
        if notice.reason == "edited":
            if "pool" in tables:  # Labels stay: a person judged the text that they hold.
                older = f"DELETE FROM pool WHERE {_MATCHES} AND at < ?3"
                removed["pool"] += db.execute(older, [*named, notice.at]).rowcount
            continue
        for letter in db.execute(
            f"DELETE FROM letter_subjects WHERE {_MATCHES} RETURNING id", named
        ).fetchall():
            removed["dead_letters"] += db.execute("DELETE FROM dead_letters WHERE id = ?", letter).rowcount
        for table in HOLDERS.keys() & tables:
            if topic := HOLDERS[table]:
                for (key,) in db.execute(f"SELECT key FROM {table} WHERE {_MATCHES}", named).fetchall():
                    queue(db, Record(topic, key, None))
            removed[table] += db.execute(f"DELETE FROM {table} WHERE {_MATCHES}", named).rowcount
    return +removed


def admit(db: sqlite3.Connection, alert: Alert, author: str | None, oldest: float) -> bool:
    """Stores the alert unless it is from before `oldest`, or retracts it if a notice has overtaken it.

    True if it took the place of a stored one.
    """
    post = alert["post"]
    notice = notices.notice_of(db, notices.post_key(post["id"]), author, post.get("source"))
    if (notice and _retract(db, alert, notice)) or stored_alerts.detected_at(alert) < oldest:
        return False
    return stored_alerts.store(db, alert, author)


def expire(db: sqlite3.Connection, settings: Settings) -> int:
    """Removes some of what has grown old, and says how much. Call it until that is 0."""
    text_before = time.time() - settings.privacy.retention_seconds
    # A notice must last for as long as its post may be read again from the topic.
    notices_before = min(text_before, time.time() - (settings.kafka.retention_days or 0) * 86_400)
    limits = {
        "alerts WHERE id IN (SELECT id FROM alerts WHERE at < ? LIMIT 5000)": text_before,
        "letter_subjects WHERE at < ?": text_before,
        "notices WHERE rowid IN (SELECT rowid FROM notices WHERE at < ? LIMIT 5000)": notices_before,
        "outbox WHERE at < ? AND record IS NULL": notices_before,
    }
    return sum(db.execute(f"DELETE FROM {rows}", [before]).rowcount for rows, before in limits.items())


def queue(db: sqlite3.Connection, record: Record) -> None:
    """A retraction that is known to have been published is not queued again. A tombstone always is."""
    verb = "INSERT OR IGNORE" if record.value else "REPLACE"
    row = [_name(record), time.time(), msgspec.msgpack.encode(record)]
    db.execute(f"{verb} INTO outbox VALUES (?, ?, ?)", row)


def unsent(state: State, before: float) -> list[Record]:
    """Some of the records queued before that Unix time, oldest first."""
    sql = "SELECT record FROM outbox WHERE record IS NOT NULL AND at <= ? ORDER BY at LIMIT 500"
    return [msgspec.msgpack.decode(record, type=Record) for (record,) in state.query(sql, [before])]


def mark_sent(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    db.executemany("REPLACE INTO outbox VALUES (?, ?, NULL)", [(_name(r), time.time()) for r in records])


def scrub(state: State) -> bool:
    """Empties the write-ahead log, which still holds erased text. False if another process is in the way."""
    ((busy, _, _),) = state.query("PRAGMA wal_checkpoint(TRUNCATE)")
    return not busy


def _retract(db: sqlite3.Connection, alert: Alert, notice: Notice) -> bool:
    """False if the notice is of an edit that leaves this alert standing."""
    event = f"retraction-{alert['id']}"
    if notice.reason == "edited":
        same_network = alert["post"].get("source") == notice.source
        if not (same_network and alert["task"] in notice.lapsed):
            return False
        if stored_alerts.detected_at(alert) > notice.at:
            return False
        event += f"-{notice.at}"
    db.execute("DELETE FROM alerts WHERE id = ?", [alert["id"]])
    retraction = {
        "id": alert["id"],
        "task": alert["task"],
        "post": {name: value for name, value in alert["post"].items() if name in ("id", "source")},
        "reason": notice.reason,
        "alert_detected_at": alert["detected_at"],
        "retracted_at": timestamp(),
    }
    headers = cloud_event("retraction", event, retraction["retracted_at"])
    queue(db, Record(RETRACTIONS, alert["id"], msgspec.json.encode(retraction), headers))
    return True


def _name(record: Record) -> str:
    """The same on every worker."""
    return dict(record.headers).get("ce_id", b"").decode() or notices.post_key(f"{record.topic} {record.key}")
