"""Which alerts have been raised, so that a repost, or a post read twice, raises no second one."""

import sqlite3
import time
import uuid
from collections.abc import Sequence

from monitor.daemon.state import StateError
from monitor.daemon.topics import Record
from monitor.daemon.worker import Worker, report
from monitor.detection.alert import Alert

_TABLE = "raised (id TEXT PRIMARY KEY, digest INTEGER, at REAL NOT NULL) WITHOUT ROWID"
_KEPT_SECONDS = 30 * 86_400


class Raised:
    """A repost is withheld if any worker has raised its original's alert in the last 30 days.

    Another post is withheld only if this process has raised it with the same text. So an edit is raised
    again, under the same id. The replay of a file neither heeds nor leaves any memory of other runs.
    """

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._run = uuid.uuid4()
        worker.state.migrate("raised", f"CREATE TABLE {_TABLE}")
        worker.every("raised", 3600, self._expire)
        if worker.settings.broker:
            worker.follow("raised", worker.alert_topics, self._learn)

    async def fresh(self, alerts: Sequence[tuple[Alert, bool]]) -> list[Alert]:
        """Those to raise, of the alerts given, each with whether it came from a repost."""

        def sift(db: sqlite3.Connection) -> list[Alert]:
            if self._worker.replaying:
                # Hides the stored table from this connection, and goes with it.
                db.execute(f"CREATE TEMP TABLE IF NOT EXISTS {_TABLE}")
            known: dict[str, int | None] = {}
            for alert, _ in alerts:
                known.update(db.execute("SELECT id, digest FROM raised WHERE id = ?", [alert["id"]]))
            fresh = []
            for alert, repost in alerts:
                key, digest = alert["id"], self._digest(alert)
                if key not in known or not (repost or known[key] == digest):
                    known[key] = digest
                    fresh.append(alert)
            return fresh

        try:
            return await self._worker.write(sift, patient=False) if alerts else []
        except StateError as error:
            report("state", error)  # A repeated alert is better than a late one.
            return [alert for alert, _ in alerts]

    async def remember(self, alerts: Sequence[Alert]) -> None:
        """Call it only once they are published: earlier, a crash in between would lose them."""
        rows = [(alert["id"], self._digest(alert), time.time()) for alert in alerts]
        try:
            if rows:
                sql = "REPLACE INTO raised VALUES (?, ?, ?)"
                await self._worker.write(lambda db: db.executemany(sql, rows), patient=False)
        except StateError as error:
            report("state", error)

    def _digest(self, alert: Alert) -> int:
        return hash((self._run, alert["post"]["text"]))

    async def _learn(self, records: Sequence[Record]) -> None:
        rows = [(record.key, time.time()) for record in records]
        sql = "INSERT OR IGNORE INTO raised VALUES (?, NULL, ?)"
        await self._worker.write(lambda db: db.executemany(sql, rows))

    async def _expire(self) -> None:
        oldest = time.time() - _KEPT_SECONDS
        await self._worker.write(lambda db: db.execute("DELETE FROM raised WHERE at < ?", [oldest]))
