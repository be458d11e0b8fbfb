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
    """The notice that reports of something stand out from what is usual.

    A field is absent when there is nothing to say.
    """

    id: str
    """The same for the same event, on any worker and in any replay. A signal may come twice, so drop repeats
    by this.
    """
    at: datetime
    """The time of the post that passed the limit."""
    task: str
    """The task whose reports were counted."""
    term: str
    """The disease, symptom, syndrome, hazard or drug that the reports are about."""
    kind: str
    """`rise` for more reports than usual in a day or a few, `burst` for many within minutes, or `pair` for a
    reaction that is blamed on one drug far more than on others.
    """
    observed: int
    """The reports counted at that moment. For a rise they are those of the UTC day so far, or of 2, 4 or 7
    days if that day alone has fewer than `signals.min_count`. A burst's count may include reports with no
    place. A pair counts authors.
    """
    expected: float
    """The usual count for the whole window."""
    limit: float
    """The count that had to be passed."""
    window_minutes: int
    """The length of the time that was counted."""
    country: str | None = None
    """The country, as a code of ISO 3166-1 such as `US`. A worldwide signal has none."""
    region: str | None = None
    """The region, as a code of ISO 3166-2 such as `US-CO`."""
    reaction: str | None = None
    """For a pair, the reaction. Its `term` is the drug."""
    prr: float | None = None
    """For a pair, the proportional reporting ratio: the reaction's share of this drug's reports, divided by
    its share of other drugs' reports.
    """
    low: float | None = None
    """The lower end of that ratio's 95% interval."""
    high: float | None = None
    """The upper end of that interval."""
    examples: list[dict[str, str]] = []
    """Up to five of the alerts that were counted, and none in aggregate mode. The message has them whole. The
    state keeps only their ids, so that nothing of a deleted post is left there.
    """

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
