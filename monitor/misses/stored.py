"""Every worker's surveys, from the `candidates` topic, in this worker's state."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from monitor.kafka.records import Record
from monitor.misses.survey import KEY, Miss, Survey
from monitor.privacy.removals import removal_of
from monitor.settings import Settings
from monitor.store.alerts import post_key
from monitor.store.state import State

DAYS = 7


class StoredSurveys:
    """It keeps nothing of a post that was deleted or edited."""

    def __init__(self, settings: Settings, state: State) -> None:
        self._seconds = min(DAYS * 86_400, settings.privacy.retention_seconds)
        self._state = state

    def of(self, task: str) -> list[Survey]:
        """Those of the last days, oldest first. Blocks."""
        recent, misses = [task, time.time() - self._seconds], defaultdict(list)
        for survey, miss in self._state.query(
            "SELECT survey, miss FROM misses WHERE task = ? AND at >= ?", recent
        ):
            misses[survey].append(msgspec.json.decode(miss, type=Miss))
        sql = "SELECT id, at, posts, sampled, found FROM surveys WHERE task = ? AND at >= ? ORDER BY at"
        return [
            Survey(task, posts, sampled, found, misses[id], at, id)
            for id, at, posts, sampled, found in self._state.query(sql, recent)
        ]

    async def receive(self, records: Sequence[Record]) -> None:
        """Takes records of the topic, any number of times, and passes over those that are no survey."""
        if surveys := [record for record in records if record.key == KEY]:
            await self._state.write(lambda db: self._store(db, surveys))

    def _store(self, db: sqlite3.Connection, records: Sequence[Record]) -> None:
        oldest = time.time() - self._seconds
        for record in records:
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                survey = msgspec.json.decode(record.value or b"", type=Survey)
                if survey.at >= oldest and 0 < survey.sampled <= survey.posts:
                    _add(db, survey)
        for table in ("surveys", "misses"):
            db.execute(f"DELETE FROM {table} WHERE at < ?", [oldest])


def _add(db: sqlite3.Connection, survey: Survey) -> None:
    at = min(survey.at, time.time())
    row = [survey.id, survey.task, at, survey.posts, survey.sampled, survey.found]
    is_new = db.execute("INSERT OR IGNORE INTO surveys VALUES (?, ?, ?, ?, ?, ?)", row).rowcount
    for miss in survey.misses if is_new else ():
        key = miss.id and post_key(miss.id)
        if not (key and removal_of(db, key, miss.author, miss.source, at)):
            row = [survey.id, survey.task, at, key, miss.author, miss.source, msgspec.json.encode(miss)]
            db.execute("INSERT INTO misses VALUES (?, ?, ?, ?, ?, ?, ?)", row)
