"""What leaves the state: the rows that a removal names, and those that have grown old."""

import sqlite3
import time
from collections import Counter
from collections.abc import Sequence

import msgspec

from monitor.detection.alert import Alert, timestamp
from monitor.kafka.records import Record, cloud_event
from monitor.kafka.topics import LABELS, RETRACTIONS
from monitor.privacy import outbox
from monitor.privacy.removals import Removal, posted_at, remember, removal_of
from monitor.privacy.retraction import Retraction
from monitor.settings import Settings
from monitor.store import alerts, repeats, triage
from monitor.store.state import State

# Every table that holds posts has these columns.
_MATCHES = "(post_key = ?1 OR author = ?1) AND (?2 IS NULL OR source IS NULL OR source = ?2)"


def apply(db: sqlite3.Connection, removals: Sequence[Removal]) -> Counter[str]:
    """Remembers the removals and erases what they name. Returns the rows erased from each table."""
    remember(db, removals)
    erased: Counter[str] = Counter()
    for removal in removals:
        named = (removal.subject, removal.source)
        for (stored,) in db.execute(f"SELECT alert FROM alerts WHERE {_MATCHES}", named).fetchall():
            erased["alerts"] += _retract(db, msgspec.json.decode(stored), removal)
        outside = db.execute(f"DELETE FROM outside_labels WHERE {_MATCHES}", named)
        erased["outside_labels"] += outside.rowcount
        erased["misses"] += db.execute(f"DELETE FROM misses WHERE {_MATCHES}", named).rowcount
        if removal.reason == "edited":  # Labels stay: a person judged the text that they hold.
            older = f"DELETE FROM pool WHERE {_MATCHES} AND at < ?3"
            erased["pool"] += db.execute(older, [*named, removal.at]).rowcount
            continue
        erased["pool"] += db.execute(f"DELETE FROM pool WHERE {_MATCHES}", named).rowcount
        for row in db.execute(f"DELETE FROM letter_subjects WHERE {_MATCHES} RETURNING id", named).fetchall():
            erased["dead_letters"] += db.execute("DELETE FROM dead_letters WHERE id = ?", row).rowcount
        labels = db.execute(f"SELECT rowid, key, message FROM labels WHERE {_MATCHES}", named).fetchall()
        for row, key, message in labels:
            if removal.covers(posted_at(msgspec.json.decode(message)["post"].get("created_at"))):
                erased["labels"] += db.execute("DELETE FROM labels WHERE rowid = ?", [row]).rowcount
                outbox.queue(db, Record(LABELS, key, None))
    return +erased


def admit(db: sqlite3.Connection, alert: Alert, author: str | None, oldest: float) -> bool:
    """Stores the alert unless it is from before `oldest`, or retracts it if a removal has overtaken it.

    True if it took the place of a stored one.
    """
    post = alert["post"]
    removal = removal_of(
        db, alerts.post_key(post["id"]), author, post.get("source"), posted_at(post.get("created_at"))
    )
    if (removal and _retract(db, alert, removal)) or alerts.detected_at(alert) < oldest:
        return False
    return alerts.store(db, alert, author)


def expire(db: sqlite3.Connection, settings: Settings) -> int:
    """Erases some of what has grown old, and says how much. Call it until that is 0."""
    text_before = time.time() - settings.privacy.retention_seconds
    # A removal must last for as long as its post may be read again from the topic.
    removals_before = min(text_before, time.time() - (settings.kafka.retention_days or 0) * 86_400)
    limits = {
        "alerts WHERE id IN (SELECT id FROM alerts WHERE at < ? LIMIT 5000)": text_before,
        "pool WHERE at < ?": text_before,
        "outside_labels WHERE at < ?": text_before,
        "misses WHERE at < ?": text_before,
        "dead_letters WHERE at < ?": text_before,
        "letter_subjects WHERE at < ?": text_before,
        "notices WHERE rowid IN (SELECT rowid FROM notices WHERE at < ? LIMIT 5000)": removals_before,
        "outbox WHERE at < ? AND record IS NULL": removals_before,
        "main.raised WHERE at < ?": time.time() - repeats.KEPT_SECONDS,
    }
    erased = sum(db.execute(f"DELETE FROM {rows}", [before]).rowcount for rows, before in limits.items())
    return erased + triage.expire(db, text_before)


def scrub(state: State) -> bool:
    """Empties the write-ahead log, which still holds erased text. False if another process is in the way."""
    ((busy, _, _),) = state.query("PRAGMA wal_checkpoint(TRUNCATE)")
    return not busy


def _retract(db: sqlite3.Connection, alert: Alert, removal: Removal) -> bool:
    """False if the removal is an edit, or an account's pause, that leaves this alert standing."""
    if not removal.covers(posted_at(alert["post"].get("created_at"))):
        return False
    event = f"retraction-{alert['id']}"
    if removal.reason == "edited":
        lapsed = alert["post"].get("source") == removal.source and alert["task"] in removal.lapsed
        if not lapsed or alerts.detected_at(alert) > removal.at:
            return False
        event += f"-{removal.at}"
        db.execute("DELETE FROM raised WHERE id = ?", [alert["id"]])  # A later edit may bring it back.
    alerts.erase(db, alert["id"])
    retraction: Retraction = {
        "id": alert["id"],
        "task": alert["task"],
        "post": {name: value for name, value in alert["post"].items() if name in ("id", "source")},
        "reason": removal.reason,
        "alert_detected_at": alert["detected_at"],
        "retracted_at": timestamp(),
    }
    headers = cloud_event("retraction", event, retraction["retracted_at"])
    outbox.queue(db, Record(RETRACTIONS, alert["id"], msgspec.json.encode(retraction), headers))
    return True
