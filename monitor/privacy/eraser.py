"""Keeps a worker's state free of what was deleted or has grown old, and tells others what it retracts.

a deletion or an edit -> notices -> every worker erases -> outbox -> retractions and tombstones
"""

import asyncio
import sqlite3
import time
from collections.abc import Sequence

import msgspec
import structlog
from prometheus_client import Counter

from monitor.errors import StorageError
from monitor.failures import outlived
from monitor.kafka.records import Bus, Record, Rejected, usable
from monitor.kafka.topics import LABELS, RETRACTIONS
from monitor.privacy import erasure, outbox
from monitor.privacy.letters import keep_letters
from monitor.privacy.removals import Removal
from monitor.settings import Settings
from monitor.store import triage
from monitor.store.state import State

log = structlog.get_logger()

RETRACTED = Counter("monitor_retractions_total", "Alerts that were withdrawn.")

# Every worker queues the same records. The leader sends them; the others step in after this long.
_STANDBY_SECONDS = 10
NUDGE_SECONDS = 3600


class Eraser:
    """Alerts, triage and dead letters enter the state through it too, as they may be due to go already."""

    def __init__(self, settings: Settings, state: State, bus: Bus) -> None:
        self._settings = settings
        self._state = state
        self._bus = bus
        self._erased = True  # The last process may have been killed before it scrubbed.
        self._nudged_at = 0.0
        self._flushing = asyncio.Lock()

    async def apply(self, removals: Sequence[Removal], *, patient: bool = True) -> None:
        if removals:
            erased = await self._state.write(lambda db: erasure.apply(db, removals), patient=patient)
            self._erased |= bool(erased)

    async def receive(self, records: Sequence[Record]) -> None:
        """Records of `notices` and `retractions`, from any worker."""
        if retractions := [record for record in records if record.topic == RETRACTIONS]:
            await self._mark_sent(retractions)
        with usable((record for record in records if record.topic != RETRACTIONS), Removal.read) as removals:
            await self.apply(removals)

    async def admit_alerts(self, records: Sequence[Record]) -> None:
        oldest = time.time() - self._settings.privacy.retention_seconds

        def admit(db: sqlite3.Connection) -> int:
            alerts = ((msgspec.json.decode(each.value or b""), each.header("author")) for each in records)
            return sum(erasure.admit(db, alert, author, oldest) for alert, author in alerts)

        if await self._state.write(admit):
            self._erased = True

    async def admit_decisions(self, records: Sequence[Record]) -> None:
        """Records of `triage`, from any worker."""
        oldest = time.time() - self._settings.privacy.retention_seconds
        with usable(records, lambda record: triage.Decision.read(record.value or b"")) as decisions:
            await self._state.write(lambda db: triage.record(db, (d for d in decisions if d.at >= oldest)))

    async def admit_letters(self, records: Sequence[Record]) -> None:
        await self._state.write(lambda db: keep_letters(db, records))

    async def flush(self) -> None:
        """Publishes what is due in the outbox, and scrubs the log of what was erased."""
        async with self._flushing:
            await self._scrub()  # First, as sending may wait long for the broker.
            due = time.time() - (0 if self._bus.is_leader() else _STANDBY_SECONDS)
            while records := outbox.unsent(self._state, due):
                with outlived("broker", Rejected):  # It never will be taken, and must not hold up the rest.
                    await self._bus.publish(records)
                await self._mark_sent(records)
                if retracted := [record.key for record in records if record.topic == RETRACTIONS]:
                    RETRACTED.inc(len(retracted))
                    log.info("retracted", alerts=retracted)
            await self._scrub()

    async def expire(self) -> None:
        with outlived("state", StorageError):
            while await self._state.write(lambda db: erasure.expire(db, self._settings), patient=False):
                pass
        self._erased = True  # The pool and the counts let text and hashes go by themselves too.

    async def nudge_labels(self) -> None:
        """Kafka compacts a deleted label away only in a closed segment, and closes one only on a write."""
        if self._settings.broker and self._bus.is_leader() and time.time() >= self._nudged_at + NUDGE_SECONDS:
            await self._bus.publish([Record(LABELS, "heartbeat", None)])
            self._nudged_at = time.time()

    async def _mark_sent(self, records: Sequence[Record]) -> None:
        await self._state.write(lambda db: outbox.mark_sent(db, records))
        self._erased = True

    async def _scrub(self) -> None:
        if self._erased:
            self._erased = False
            if not await asyncio.to_thread(erasure.scrub, self._state):
                self._erased = True
