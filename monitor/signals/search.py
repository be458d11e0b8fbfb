"""Every worker adds all the tallies to its own counts. The leader searches them, and raises the signals."""

import asyncio
import time
from collections.abc import Collection, Sequence
from functools import partial

import structlog

from monitor.kafka.records import Bus, Record, Rejected, usable
from monitor.kafka.topics import COUNTS, SIGNALS
from monitor.settings import Settings
from monitor.signals import counts, metrics, raising
from monitor.signals.clock import disorder_seconds
from monitor.signals.history import DAY
from monitor.signals.kinds import KINDS
from monitor.signals.message import Signal, read_signals, signal_record, store
from monitor.signals.tally import Tally
from monitor.signals.trends import Trends
from monitor.store.alerts import StoredAlerts
from monitor.store.state import State

log = structlog.get_logger()

# While posts come out of order, days are half filled, so the search waits for a lull, though not for ever.
# A file can wait longer, as its end brings a search.
_LULL_SECONDS, _FILE_LULL_SECONDS, _LONGEST_WAIT_SECONDS = 5, 20, 60
_LOGGED = ("task", "term", "kind", "country", "region", "reaction", "at", "observed")


class SignalSearch:
    def __init__(
        self, settings: Settings, tasks: Collection[str], state: State, bus: Bus, *, replaying: bool = False
    ) -> None:
        self._settings = settings
        self._tasks = tasks
        self._state = state
        self._bus = bus
        self._replaying = replaying
        self._trends = Trends(state, settings.signals)
        self._alerts = StoredAlerts(state)
        self._searching = asyncio.Lock()
        self._newest_minute = 0
        self._lull_at, self._searched_at = 0.0, time.monotonic()
        for task in tasks:
            for kind in KINDS:
                metrics.RAISED.labels(task, kind)

    async def receive(self, records: Sequence[Record]) -> None:
        """Records of `counts`, and of `signals`, so that a new leader knows what has been raised."""
        if signals := [Signal.read(record) for record in records if record.topic == SIGNALS]:
            for signal in signals:
                await self._state.write(partial(store, signal=signal, sent=True))
            await self.measure()
        with usable((record for record in records if record.topic == COUNTS), Tally.read) as tallies:
            await self._add(tallies)

    async def search_if_due(self) -> None:
        now = time.monotonic()
        overdue = not self._replaying and now > self._searched_at + _LONGEST_WAIT_SECONDS
        if overdue or now > self._lull_at:
            await self._search()

    async def finish(self) -> None:
        """At the end of a run with no broker, from which no other leader can go on."""
        await self._search()
        await self.expire()
        days, needed = min(map(self._trends.history_days, self._tasks)), self._settings.signals.min_days
        if self._newest_minute and days < needed:
            log.info("too little history to signal rises", days=days, needed=needed)

    async def measure(self) -> None:
        await asyncio.to_thread(metrics.measure, self._trends, self._tasks)

    async def expire(self) -> None:
        hashes_before = time.time() - self._settings.privacy.retention_seconds
        counts_before = time.time() - self._settings.signals.retention_days * DAY
        await self._state.write(lambda db: counts.expire(db, hashes_before, counts_before))

    async def _add(self, tallies: Sequence[Tally]) -> None:
        for tally in tallies:
            if min(tally.minutes) < self._newest_minute - disorder_seconds(self._settings.signals) / 60:
                tally.in_order = False
            if not tally.in_order:
                self._lull_at = time.monotonic() + (_FILE_LULL_SECONDS if self._replaying else _LULL_SECONDS)
            self._newest_minute = max(self._newest_minute, *tally.minutes)
        await self._state.write(partial(counts.add, tallies=tallies))

    async def _search(self) -> None:
        """A signal is stored before it is sent, so a crash in between only delays it."""
        async with self._searching:
            leader = self._bus.is_leader()
            catch_up = partial(raising.catch_up, settings=self._settings.signals, leader=leader)
            while await self._state.write(catch_up):
                pass
            self._searched_at = time.monotonic()
            if leader:
                for signal in read_signals(self._state.query, "NOT sent ORDER BY at"):
                    await self._send(signal)

    async def _send(self, signal: Signal) -> None:
        message = await asyncio.to_thread(signal.message, self._alerts)
        if signal.examples and "examples" not in message and self._settings.broker:
            await asyncio.sleep(1)  # The alerts come by another topic, perhaps a moment later.
            message = await asyncio.to_thread(signal.message, self._alerts)
        try:
            await self._bus.publish([signal_record(message)])
        except Rejected:
            message.pop("examples", None)
            await self._bus.publish([signal_record(message)])
        await self._state.write(partial(store, signal=signal, sent=True))
        metrics.RAISED.labels(signal.task, signal.kind).inc()
        log.info("signal", **{key: message[key] for key in _LOGGED if key in message})
