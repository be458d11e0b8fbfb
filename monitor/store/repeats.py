"""Which alerts have been raised, so that a repost, or a post read twice, raises no second one."""

import sqlite3
import time
import uuid
from collections.abc import Iterable, Sequence

from monitor.detection.alert import Alert
from monitor.errors import StorageError
from monitor.failures import outlived
from monitor.posts.post import Post
from monitor.store.schema import RAISED
from monitor.store.state import State

KEPT_SECONDS = 30 * 86_400


class Repeats:
    """A repost is a repeat if any worker has raised its original's alert in the last 30 days.

    Another post is one only if this process has raised it with the same text. So an edit is raised
    again, under the same id. The replay of a file neither heeds nor leaves any memory of other runs.
    """

    def __init__(self, state: State, *, replaying: bool = False) -> None:
        self._state = state
        self._replaying = replaying
        self._run = uuid.uuid4()

    async def drop_from(self, alerts: Sequence[tuple[Alert, Post]]) -> list[tuple[Alert, Post]]:
        """Those that are new. If the state fails, all are: a repeated alert is better than a late one."""

        def sift(db: sqlite3.Connection) -> list[tuple[Alert, Post]]:
            if self._replaying:
                # Hides the stored table from this connection, and goes with it.
                db.execute(f"CREATE TEMP TABLE IF NOT EXISTS {RAISED}")
            known: dict[str, int | None] = {}
            for alert, _ in alerts:
                known.update(db.execute("SELECT id, digest FROM raised WHERE id = ?", [alert["id"]]))
            fresh = []
            for alert, post in alerts:
                key, digest = alert["id"], self._digest(alert)
                if key not in known or not (post.repost or known[key] == digest):
                    known[key] = digest
                    fresh.append((alert, post))
            return fresh

        with outlived("state", StorageError):
            return await self._state.write(sift, patient=False) if alerts else []
        return list(alerts)

    async def remember(self, alerts: Sequence[Alert]) -> None:
        """Call it only once they are published: earlier, a crash in between would lose them."""
        if rows := [(alert["id"], self._digest(alert), time.time()) for alert in alerts]:
            sql = "REPLACE INTO raised VALUES (?, ?, ?)"
            with outlived("state", StorageError):
                await self._state.write(lambda db: db.executemany(sql, rows), patient=False)

    async def learn(self, ids: Iterable[str | None]) -> None:
        """Of the alerts that any worker has raised."""
        rows = [(each, time.time()) for each in ids]
        sql = "INSERT OR IGNORE INTO raised VALUES (?, NULL, ?)"
        await self._state.write(lambda db: db.executemany(sql, rows))

    def _digest(self, alert: Alert) -> int:
        return hash((self._run, alert["post"]["text"]))
