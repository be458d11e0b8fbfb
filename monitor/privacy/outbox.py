"""Retractions and tombstones that wait to be published.

Each is queued in the transaction that erases its rows, so a crash loses neither.
"""

import sqlite3
import time
from collections.abc import Sequence

import msgspec

from monitor.kafka.records import Record
from monitor.store.alerts import post_key
from monitor.store.state import State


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


def _name(record: Record) -> str:
    """The same on every worker."""
    return record.header("ce_id") or post_key(f"{record.topic} {record.key}")
