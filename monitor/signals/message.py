"""The signal: its form as a message, and keeping it without text."""

import json
import sqlite3
import time
import uuid
from datetime import datetime
from typing import Any, Self

import msgspec

from monitor.kafka.records import Record, cloud_event
from monitor.kafka.topics import SIGNALS
from monitor.signals.areas import area_number
from monitor.signals.reading import Query
from monitor.store.alerts import StoredAlerts

# Consumers store ids, so neither this nor the way an id is derived may ever change.
_NAMESPACE = uuid.UUID("b5a1c7de-52f3-4e0b-8c46-7d9e13a0f6c2")


class Signal(msgspec.Struct, omit_defaults=True):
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
    country: str | None = None
    region: str | None = None
    reaction: str | None = None
    prr: float | None = None
    low: float | None = None
    high: float | None = None
    examples: list[dict[str, str]] = []

    @classmethod
    def read(cls, record: Record) -> Self:
        message = msgspec.json.decode(record.value or b"")
        examples = [{"id": alert["id"]} for alert in message.get("examples", ())]
        return msgspec.convert(message | {"examples": examples}, cls)

    @property
    def place(self) -> str:
        return self.region or self.country or ""

    def message(self, alerts: StoredAlerts) -> dict[str, Any]:
        """With those of its example alerts that are still stored. Blocks."""
        message: dict[str, Any] = msgspec.to_builtins(self)
        ids = [example["id"] for example in message.pop("examples", ())]
        examples = [stored.alert for stored in alerts.by_ids(ids)]
        return message | ({"examples": examples} if examples else {})


def signal_id(task: str, term: str, kind: str, slot: int, narrower: str) -> str:
    """`slot` is the start of the period that it falls in. `narrower` is its place or reaction, or ""."""
    return str(uuid.uuid5(_NAMESPACE, json.dumps([task, term, kind, slot, *filter(None, [narrower])])))


def signal_record(message: dict[str, Any]) -> Record:
    headers = cloud_event("signal", message["id"], message["at"])
    return Record(SIGNALS, message["id"], msgspec.json.encode(message), headers)


def store(db: sqlite3.Connection, signal: Signal, *, sent: bool) -> None:
    """The first version to have been sent stands."""
    row = [signal.id, signal.task, signal.term, signal.at.timestamp(), msgspec.json.encode(signal)]
    db.execute(
        "INSERT INTO signals VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
        "SET at = excluded.at, signal = excluded.signal, sent = excluded.sent WHERE NOT sent",
        [*row, time.time(), sent, area_number(signal.place)],
    )


def read_signals(query: Query, where: str, *values: object) -> list[Signal]:
    rows = query(f"SELECT signal FROM signals WHERE {where}", values)
    return [msgspec.json.decode(signal, type=Signal) for (signal,) in rows]
