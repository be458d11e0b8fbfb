"""The signal: finding it in the stored counts, keeping it without text, and its form as a message."""

import json
import sqlite3
import time
import uuid
from datetime import UTC, datetime
from functools import cache
from typing import Any, Self

import msgspec

from monitor.kafka.records import Record, cloud_event
from monitor.kafka.topics import SIGNALS
from monitor.settings.signals import SignalSettings
from monitor.signals import counts
from monitor.signals.events import RISE, Alarm, find_alarms, new_events
from monitor.signals.history import DAY, LOOKBACK_DAYS, MINUTES
from monitor.store.alerts import StoredAlerts

# Consumers store ids, so neither this nor the way an id is derived may ever change.
_NAMESPACE = uuid.UUID("b5a1c7de-52f3-4e0b-8c46-7d9e13a0f6c2")
_EXAMPLES = 5
# Of the term-days waiting, how many one transaction takes, so that other writers get their turn.
_AT_ONCE = 50


class Signal(msgspec.Struct):
    """`examples` holds only the ids of alerts, so that nothing of a deleted post is left here."""

    id: str
    at: datetime
    task: str
    term: str
    kind: str
    observed: int
    expected: float
    limit: float
    window_minutes: int
    examples: list[dict[str, str]] = []

    @classmethod
    def read(cls, record: Record) -> Self:
        message = msgspec.json.decode(record.value or b"")
        examples = [{"id": alert["id"]} for alert in message.get("examples", ())]
        return msgspec.convert(message | {"examples": examples}, cls)

    def message(self, alerts: StoredAlerts) -> dict[str, Any]:
        """With those of its example alerts that are still stored. Blocks."""
        message: dict[str, Any] = msgspec.to_builtins(self)
        ids = [example["id"] for example in message.pop("examples")]
        examples = [stored.alert for stored in alerts.by_ids(ids)]
        return message | ({"examples": examples} if examples else {})


def signal_record(message: dict[str, Any]) -> Record:
    headers = cloud_event("signal", message["id"], message["at"])
    return Record(SIGNALS, message["id"], msgspec.json.encode(message), headers)


def store(db: sqlite3.Connection, signal: Signal, *, sent: bool) -> None:
    """The first version to have been sent stands."""
    row = [signal.id, signal.task, signal.term, signal.at.timestamp(), msgspec.json.encode(signal)]
    db.execute(
        "INSERT INTO signals VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
        "SET at = excluded.at, signal = excluded.signal, sent = excluded.sent WHERE NOT sent",
        [*row, time.time(), sent],
    )


def read_signals(query: counts.Query, where: str, *values: object) -> list[Signal]:
    rows = query(f"SELECT signal FROM signals WHERE {where}", values)
    return [msgspec.json.decode(signal, type=Signal) for (signal,) in rows]


def catch_up(db: sqlite3.Connection, settings: SignalSettings, *, leader: bool) -> bool:
    """Does some of the waiting work, and says if there was any. Only the leader looks for signals.

    The others leave their days unchecked, and go through them, oldest first, if they come to lead.
    """
    waiting = "SELECT task, term, day FROM signal_days WHERE {} ORDER BY day LIMIT ?"
    changed = db.execute(waiting.format("changed IS NOT NULL"), [_AT_ONCE]).fetchall()
    for task, term, day in changed:
        counts.collapse(db, task, term, day)
    if len(changed) == _AT_ONCE or not leader:
        return bool(changed)
    unchecked = db.execute(waiting.format("unchecked"), [_AT_ONCE]).fetchall()
    traffic_of = cache(lambda day: counts.read_traffic(db.execute, day, day))
    histories_of = cache(lambda task, day: counts.read_histories(db.execute, task, day, day))
    for task, term, day in unchecked:
        where = (task, term, day)
        db.execute("UPDATE signal_days SET unchecked = 0 WHERE task = ? AND term = ? AND day = ?", where)
        times = counts.read_times(db.execute, task, term, (day - 1) * DAY, (day + 1) * DAY)
        if len(times) < settings.min_count:
            continue
        alarms = find_alarms(day, times, histories_of(task, day)(term), traffic_of(day), settings)
        db.execute("DELETE FROM signal_alarms WHERE task = ? AND term = ? AND day = ?", where)
        earlier, signalled = _known(db, task, term, day) if alarms else ([], [])
        rows = [(*where, msgspec.json.encode(alarm)) for alarm in alarms]
        db.executemany("INSERT INTO signal_alarms VALUES (?, ?, ?, ?)", rows)
        for alarm in new_events(alarms, earlier, signalled, traffic_of(day), settings):
            store(db, _signal(db, task, term, alarm, settings), sent=False)
    return len(unchecked) == _AT_ONCE


def _known(db: sqlite3.Connection, task: str, term: str, day: int) -> tuple[list[Alarm], list[Alarm]]:
    """The term's alarms before the day, and its signals around it."""
    first, last = day - LOOKBACK_DAYS, day + LOOKBACK_DAYS
    sql = "SELECT alarm FROM signal_alarms WHERE task = ? AND term = ? AND day >= ? AND day < ?"
    earlier = [msgspec.json.decode(row[0], type=Alarm) for row in db.execute(sql, [task, term, first, day])]
    signalled = [
        Alarm(each.kind, each.at.timestamp(), each.at.timestamp(), each.observed, each.expected, each.limit)
        for each in read_signals(db.execute, counts.TERM_SPAN, task, term, first * DAY, last * DAY)
    ]
    return earlier, signalled


def _signal(db: sqlite3.Connection, task: str, term: str, alarm: Alarm, settings: SignalSettings) -> Signal:
    if alarm.kind == RISE:
        window, slot = MINUTES, DAY
        start = alarm.at - alarm.at % DAY
    else:
        # Two bursts lie more than the long window apart, so no two share a slot of that length.
        window, slot = settings.burst_minutes, settings.burst_baseline_minutes * 60
        start = alarm.at - window * 60
    name = json.dumps([task, term, alarm.kind, int(alarm.at // slot) * slot])
    examples = counts.read_alert_ids(db.execute, task, term, start, alarm.at + 0.001, _EXAMPLES)
    return Signal(
        id=str(uuid.uuid5(_NAMESPACE, name)),
        at=datetime.fromtimestamp(alarm.at, UTC),
        task=task,
        term=term,
        kind=alarm.kind,
        observed=alarm.observed,
        expected=round(alarm.expected, 2),
        limit=round(alarm.limit, 2),
        window_minutes=window,
        examples=[{"id": alert} for alert in examples],
    )
