"""Privacy in a worker: screening each batch, storing alerts, carrying out notices, and letting text age out.

a deletion or an edit -> notices -> every worker erases -> outbox -> retractions and tombstones
"""

import asyncio
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import msgspec
import structlog
from prometheus_client import Counter

from monitor.daemon import erasure, letter_privacy, screening
from monitor.daemon.authors import author_hasher
from monitor.daemon.batch import Judged
from monitor.daemon.broker import BrokerUnavailable
from monitor.daemon.notices import Notice
from monitor.daemon.state import StateError
from monitor.daemon.topics import DEAD_LETTERS, NOTICES, RETRACTIONS, Record
from monitor.daemon.worker import Rejected, Worker, report
from monitor.detection.alert import alert_id

log = structlog.get_logger()

AGGREGATED = Counter("monitor_aggregate_reports_total", "Reports counted in aggregate mode.", ["task"])
DELETIONS = Counter("monitor_deletions_total", "Deletions of posts and accounts that were read.")
OBSOLETE = Counter("monitor_posts_obsolete_total", "Posts dropped as deleted, or replaced by an edit.")
RETRACTED = Counter("monitor_retractions_total", "Retractions published.")

# Every worker queues the same records. The leader sends them; the others step in after this long.
_STANDBY_SECONDS = 10


def install(worker: Worker) -> None:
    """Install it first: later hooks then get results only for standing posts, with their authors hashed."""
    erasure.prepare(worker.state)
    privacy = _Privacy(worker)
    worker.redact = privacy.redact
    worker.on_start(privacy.start)
    worker.on_judged("privacy", privacy.screen)
    worker.follow("alerts", worker.alert_topics, privacy.store)
    if worker.settings.broker:
        worker.follow("notices", [NOTICES, RETRACTIONS], privacy.heed, before_posts=True)
    else:
        worker.follow("letter_subjects", [DEAD_LETTERS], privacy.index_letters)
    worker.every("outbox", 0.5, privacy.flush)
    worker.every("retention", min(600, worker.settings.privacy.retention_seconds), privacy.expire)
    worker.on_finish(privacy.flush)


class _Privacy:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._settings = worker.settings
        self._hasher = cache(partial(author_hasher, worker.settings))
        self._authors: dict[str | None, str] = {}  # Of the batch in hand, by alert id.
        self._explained: set[str] = set()
        self._erased = True  # The last process may have been killed before it scrubbed.
        self._flushing = asyncio.Lock()
        for task in worker.detector.tasks:
            AGGREGATED.labels(task)

    async def start(self) -> None:
        while True:
            try:
                await asyncio.to_thread(self._hasher)
                break
            except BrokerUnavailable as error:
                log.warning("waiting for the broker", cause=str(error))
                await asyncio.sleep(1)
        await self.expire()

    async def screen(self, judged: Judged) -> list[Record]:
        tasks = self._worker.detector.tasks
        # What must hold even if the state fails comes first.
        screening.hash_authors(judged, self._hasher())
        self._count_aggregated(screening.withhold_aggregate(judged, tasks, self._settings))
        notices = screening.notices_in(judged, tasks, self._settings, self._hasher())
        DELETIONS.inc(len(judged.deletions))
        try:
            if notices:
                # With a broker they come back through their topic, so a full disk need not hold up alerts.
                await self._apply(notices, patient=not self._settings.broker)
        except StateError as error:
            if not self._settings.broker:
                raise
            report("state", error)
        count = len(judged.posts)
        with self._worker.state.reading() as db:
            screening.drop_obsolete(db, judged, notices)
        OBSOLETE.inc(count - len(judged.posts))
        self._authors = {
            alert_id(result.task, post.id, post.source): post.author
            for post, results in judged.posts
            for result in results
            if result.positive and post.author
        }
        return [notice.record() for notice in notices]

    def redact(self, record: Record) -> Record:
        """An alert's author travels in a header, so that it reaches the workers and no webhook."""
        if record.topic in self._worker.alert_topics and record.key in self._authors:
            return replace(record, headers=(*record.headers, ("author", self._authors[record.key].encode())))
        return letter_privacy.redact_letter(record, self._settings.privacy, self._hasher)

    async def store(self, records: Sequence[Record]) -> None:
        oldest = time.time() - self._settings.privacy.retention_seconds

        def admit(db: sqlite3.Connection) -> int:
            replaced = 0
            for record in records:
                author = dict(record.headers).get("author", b"").decode() or None
                replaced += erasure.admit(db, msgspec.json.decode(record.value or b""), author, oldest)
            return replaced

        if await self._worker.write(admit):
            self._erased = True

    async def heed(self, records: Sequence[Record]) -> None:
        if retractions := [record for record in records if record.topic == RETRACTIONS]:
            await self._worker.write(lambda db: erasure.mark_sent(db, retractions))
            self._erased = True
        if notices := [record.value or b"" for record in records if record.topic == NOTICES]:
            await self._apply([msgspec.json.decode(notice, type=Notice) for notice in notices])

    async def index_letters(self, records: Sequence[Record]) -> None:
        await self._worker.write(lambda db: letter_privacy.index_letters(db, records))

    async def flush(self) -> None:
        """Publishes what is due in the outbox, and scrubs the log of what was erased."""
        async with self._flushing:
            await self._scrub()  # First, as sending may wait long for the broker.
            due = time.time() - (0 if self._worker.is_leader() else _STANDBY_SECONDS)
            while records := erasure.unsent(self._worker.state, due):
                await self._send(records)
            await self._scrub()

    async def expire(self) -> None:
        try:
            while await self._worker.write(lambda db: erasure.expire(db, self._settings), patient=False):
                pass
        except StateError as error:
            report("state", error)
        self._erased = True  # Other features let text age out too.

    async def _scrub(self) -> None:
        if self._erased:
            self._erased = False
            if not await asyncio.to_thread(erasure.scrub, self._worker.state):
                self._erased = True

    async def _send(self, records: list[Record]) -> None:
        try:
            await self._worker.publish(records)
        except Rejected as error:
            report("broker", error)  # It never will be taken, and must not hold up the rest.
        await self._worker.write(lambda db: erasure.mark_sent(db, records))
        if retracted := [record.key for record in records if record.topic == RETRACTIONS]:
            RETRACTED.inc(len(retracted))
            log.info("retracted", alerts=retracted)
        self._erased = True

    async def _apply(self, notices: list[Notice], *, patient: bool = True) -> None:
        if await self._worker.write(lambda db: erasure.apply(db, notices), patient=patient):
            self._erased = True

    def _count_aggregated(self, tasks: list[str]) -> None:
        for task in tasks:
            AGGREGATED.labels(task).inc()
            if task not in self._explained:
                self._explained.add(task)
                log.warning(
                    "aggregate mode: reports are counted, and raise no alert",
                    task=task,
                    why="X's terms forbid inferring a user's health"
                    if task not in self._settings.privacy.aggregate_tasks
                    else "privacy.aggregate_tasks",
                    see="privacy.aggregate_sources in docs/privacy.md",
                )
