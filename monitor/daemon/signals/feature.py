"""The signals feature. Every worker tallies its posts and keeps all the counts; the leader raises signals."""

import asyncio
import sqlite3
import time
from collections.abc import Sequence
from functools import partial

import structlog
from prometheus_client import Counter, Gauge

from monitor.daemon.signals import counts, raising
from monitor.daemon.signals.clock import disorder_seconds
from monitor.daemon.signals.counting import Counting
from monitor.daemon.signals.raising import Signal, read_signals, signal_record
from monitor.daemon.signals.tally import Tally
from monitor.daemon.signals.trends import Trends
from monitor.daemon.stored_alerts import StoredAlerts
from monitor.daemon.topics import COUNTS, SIGNALS, Record
from monitor.daemon.worker import Rejected, Worker
from monitor.signals.events import KINDS
from monitor.signals.history import DAY

log = structlog.get_logger()

RAISED = Counter("monitor_signals_total", "Signals raised.", ["task", "kind"])
OBSERVED = Gauge("monitor_signal_observed", "Reports behind a recent signal.", ["task", "term", "kind"])
EXPECTED = Gauge("monitor_signal_expected", "Reports expected in their place.", ["task", "term", "kind"])
HISTORY = Gauge("monitor_signal_history_days", "Earlier days that the newest is compared with.", ["task"])

_SHOWN_IN_METRICS = 20
# While posts come out of order, days are half filled, so the search waits for a lull, though not for ever.
# A file can wait longer, as its end brings a search.
_LULL_SECONDS, _FILE_LULL_SECONDS, _LONGEST_WAIT_SECONDS = 5, 20, 60


def install(worker: Worker) -> None:
    signals = _Signals(worker)
    worker.on_judged("signals", signals.counting.count)
    worker.follow("counts", [COUNTS], signals.add)
    worker.follow("signals", [SIGNALS], signals.remember, before_posts=True)
    worker.every("signals", 1, signals.tick)
    worker.every("signals", 10, signals.measure)
    worker.every("signals", 3600, signals.expire)
    worker.on_finish(signals.finish)


class _Signals:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._settings = worker.settings.signals
        self._trends = Trends(worker.state, self._settings)
        self._alerts = StoredAlerts(worker.state)
        self.counting = Counting(worker)
        self._searching = asyncio.Lock()
        self._newest_minute = 0
        self._lull_at, self._searched_at = 0.0, time.monotonic()
        for task in worker.detector.tasks:
            for kind in KINDS:
                RAISED.labels(task, kind)

    async def add(self, records: Sequence[Record]) -> None:
        tallies = [Tally.read(record) for record in records]
        for tally in tallies:
            if min(tally.minutes) < self._newest_minute - disorder_seconds(self._settings) / 60:
                tally.in_order = False
            if not tally.in_order:
                lull = _FILE_LULL_SECONDS if self._worker.replaying else _LULL_SECONDS
                self._lull_at = time.monotonic() + lull
            self._newest_minute = max(self._newest_minute, *tally.minutes)

        def add(db: sqlite3.Connection) -> None:
            for tally in tallies:
                counts.add(db, tally)

        await self._worker.write(add)

    async def remember(self, records: Sequence[Record]) -> None:
        """So that a worker that comes to lead knows what has been raised."""
        for record in records:
            await self._worker.write(partial(raising.store, signal=Signal.read(record), sent=True))
        await self.measure()

    async def tick(self) -> None:
        await self._worker.publish(self.counting.tallies())
        now = time.monotonic()
        overdue = not self._worker.replaying and now > self._searched_at + _LONGEST_WAIT_SECONDS
        if overdue or now > self._lull_at:
            await self._search()

    async def finish(self) -> None:
        await self._worker.publish(self.counting.tallies())
        if self._worker.settings.broker:
            return  # The next leader goes on from the topic.
        await self._search()
        await self.expire()
        days = min(await self._history_days())
        if self._newest_minute and days < self._settings.min_days:
            log.info("too little history to signal rises", days=days, needed=self._settings.min_days)

    async def measure(self) -> None:
        where = "stored_at > ? AND sent ORDER BY at DESC LIMIT ?"
        query = self._worker.state.query
        recent = await asyncio.to_thread(read_signals, query, where, time.time() - DAY, _SHOWN_IN_METRICS)
        OBSERVED.clear()
        EXPECTED.clear()
        for signal in reversed(recent):
            OBSERVED.labels(signal.task, signal.term, signal.kind).set(signal.observed)
            EXPECTED.labels(signal.task, signal.term, signal.kind).set(signal.expected)
        for task, days in zip(self._worker.detector.tasks, await self._history_days(), strict=True):
            HISTORY.labels(task).set(days)

    async def expire(self) -> None:
        hashes_before = time.time() - self._worker.settings.privacy.retention_seconds
        counts_before = time.time() - self._settings.retention_days * DAY
        await self._worker.write(lambda db: counts.expire(db, hashes_before, counts_before))

    async def _history_days(self) -> list[int]:
        return await asyncio.to_thread(list, map(self._trends.history_days, self._worker.detector.tasks))

    async def _search(self) -> None:
        """A signal is stored before it is sent, so a crash in between only delays it."""
        async with self._searching:
            leader = self._worker.is_leader()
            while await self._worker.write(partial(raising.catch_up, settings=self._settings, leader=leader)):
                pass
            self._searched_at = time.monotonic()
            if leader:
                for signal in read_signals(self._worker.state.query, "NOT sent ORDER BY at"):
                    await self._send(signal)

    async def _send(self, signal: Signal) -> None:
        message = await asyncio.to_thread(signal.message, self._alerts)
        if signal.examples and "examples" not in message and self._worker.settings.broker:
            await asyncio.sleep(1)  # The alerts come by another topic, perhaps a moment later.
            message = await asyncio.to_thread(signal.message, self._alerts)
        try:
            await self._worker.publish([signal_record(message)])
        except Rejected:
            message.pop("examples", None)
            await self._worker.publish([signal_record(message)])
        await self._worker.write(partial(raising.store, signal=signal, sent=True))
        RAISED.labels(signal.task, signal.kind).inc()
        log.info("signal", **{key: message[key] for key in ("task", "term", "kind", "at", "observed")})
