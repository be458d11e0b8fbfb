"""The alerts of all workers, kept in each one's state until they are retracted or grow old.

Each has a narrow row in `listings` too, which is what lists and filters scan.
"""

import hashlib
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

import msgspec
import structlog

from monitor.detection.alert import Alert
from monitor.detection.task import Task
from monitor.language_folders import BASE_LANGUAGE
from monitor.posts.languages import language_of
from monitor.settings.privacy import PrivacySettings
from monitor.store import keys, triage
from monitor.store.filters import Filter, Translator, Where
from monitor.store.grouping import Wording, stored_story
from monitor.store.state import State
from monitor.store.triage import Status, Triage, subject

log = structlog.get_logger()

_AT_ONCE = 1000


@dataclass(frozen=True)
class Stored:
    """`cursor` grows with each alert stored in this state folder. `author` is a keyed hash.

    `history` has the steps of its own and its story's triage, the latest first.
    """

    cursor: int
    author: str | None
    alert: Alert
    history: Sequence[Triage] = ()

    @property
    def triage(self) -> Triage:
        """The latest step, with the latest note."""
        if not self.history:
            return Triage()
        return replace(self.history[0], note=next((step.note for step in self.history if step.note), ""))

    def is_expired(self, privacy: PrivacySettings) -> bool:
        """A daemon erases what is past the retention period, but only while it runs."""
        return detected_at(self.alert) < time.time() - privacy.retention_seconds


class Count(NamedTuple):
    task: str
    status: Status
    serious: bool
    alerts: int


class StoredAlerts:
    """Queries, usable from any thread. They block, and raise StorageError.

    Filters know the synonyms of the built-in lists and of `tasks`.
    """

    def __init__(self, state: State, tasks: Iterable[Task] = ()) -> None:
        self.state = state
        self.where = Translator(tasks).where
        ((unlisted,),) = state.query("SELECT count(*) FROM listings WHERE story IS NULL")
        if unlisted:
            log.info("indexing the alerts of an earlier release, once", alerts=unlisted)
        for _ in range(0, unlisted, _AT_ONCE):
            with state.transaction() as db:
                _list_those_of_an_earlier_release(db)

    def latest(self, only: Filter = Filter(), limit: int = 50, before: int | None = None) -> list[Stored]:
        """Newest first. For the next page, pass the last one's cursor as `before`."""
        rest = "AND cursor < ? ORDER BY cursor DESC"
        return self._page(self.where(only), rest, 2**63 - 1 if before is None else before, limit)

    def by_ids(self, ids: Sequence[str]) -> list[Stored]:
        """Newest first, without those that were retracted or have grown old."""
        return self.latest(Filter(ids=ids), len(ids))

    def each(self, only: Filter = Filter()) -> Iterator[Stored]:
        """All of them, in the order stored. It holds few at a time, and keeps no writer waiting."""
        where, after = self.where(only), 0
        while page := self._page(where, "AND cursor > ? ORDER BY cursor", after, _AT_ONCE):
            yield from page
            after = page[-1].cursor

    def at(self, cursors: Iterable[int]) -> dict[int, Stored]:
        """Without those that have gone."""
        with self.state.reading() as db:
            rows = db.execute(
                "SELECT cursor, author, alert FROM alerts WHERE cursor IN (SELECT value FROM json_each(?))",
                [msgspec.json.encode(list(cursors)).decode()],
            )
            found = [(cursor, author, msgspec.json.decode(alert)) for cursor, author, alert in rows]
            steps = triage.steps_of(db, (each for *_, alert in found for each in _subjects(alert)))

        def history(alert: Alert) -> list[Triage]:
            own = (step for each in _subjects(alert) for step in steps.get(each, ()))
            return sorted(own, key=lambda step: -(step.at or 0)) if steps else []

        return {cursor: Stored(cursor, author, alert, history(alert)) for cursor, author, alert in found}

    def counts(self) -> list[Count]:
        sql = "SELECT task, status, serious, count(*) FROM listings GROUP BY status, serious, task"
        return [Count(task, status, bool(serious), n) for task, status, serious, n in self.state.query(sql)]

    def languages(self) -> list[tuple[str, str]]:
        """Each task with each language that it has alerts in."""
        return self.state.query("SELECT DISTINCT task, language FROM listings")

    def _page(self, where: Where, rest: str, cursor: int, limit: int) -> list[Stored]:
        sql = f"SELECT cursor FROM listings WHERE {where.sql} {rest} LIMIT ?"
        cursors = [each for (each,) in self.state.query(sql, [*where.values, cursor, max(0, limit)])]
        found = self.at(cursors)
        return [found[each] for each in cursors if each in found]


def store(db: sqlite3.Connection, alert: Alert, author: str | None) -> bool:
    """True if it replaced one with its id, as it does when it is later and says something else."""
    post, at = alert["post"], detected_at(alert)
    earlier = db.execute("SELECT at, alert FROM alerts WHERE id = ?", [alert["id"]]).fetchall()
    unsaid = {"detected_at": None, "story": None}
    for known_at, known in earlier:
        if known_at > at or msgspec.json.decode(known) | unsaid == alert | unsaid:
            db.execute("UPDATE alerts SET at = max(at, ?) WHERE id = ?", [at, alert["id"]])
            return False
    posted_at = datetime.fromisoformat(post["created_at"]).timestamp() if "created_at" in post else at
    wording = Wording.of(alert)
    alert = _in_its_story(db, alert, wording)
    cursor = db.execute(
        "REPLACE INTO alerts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, '', '', '')",
        [alert["id"], alert["task"], post_key(post["id"]), author, post.get("source"), at, posted_at],
    ).lastrowid
    _list(db, cursor, posted_at, alert, wording)
    return bool(earlier)


def erase(db: sqlite3.Connection, alert_id: str) -> None:
    """Its triage goes too, and its story's with the story's last alert."""
    for (stored,) in db.execute("DELETE FROM alerts WHERE id = ? RETURNING alert", [alert_id]).fetchall():
        alert = msgspec.json.decode(stored)
        db.executemany(
            "DELETE FROM triage WHERE subject = ?1 AND NOT EXISTS (SELECT 1 FROM listings WHERE story = ?1)",
            [(each,) for each in _subjects(alert)],
        )


def post_key(post_id: str) -> str:
    """What a table stores to be found by a deletion. It is a hash, as a Bluesky id names its author."""
    return hashlib.blake2b(post_id.encode(errors="replace"), digest_size=16).hexdigest()


def detected_at(alert: Alert) -> float:
    return datetime.fromisoformat(alert["detected_at"]).timestamp()


def language_of_alert(alert: Alert) -> str:
    """The first release left a post's tag as it came, and read a post with none as English."""
    return language_of(alert["post"].get("lang")) or BASE_LANGUAGE


def _subjects(alert: Alert) -> list[str]:
    return [subject(alert["task"], alert[name]) for name in ("id", "story") if name in alert]


def _in_its_story(db: sqlite3.Connection, alert: Alert, wording: Wording) -> Alert:
    """A story that is new here may be one that another worker began under another id."""
    story = alert.get("story", wording.story)
    if not db.execute("SELECT 1 FROM listings WHERE story = ?", [subject(alert["task"], story)]).fetchone():
        story = stored_story(db, wording) or story
    return alert | {"story": story}


def _list(
    db: sqlite3.Connection, cursor: int | None, posted_at: float, alert: Alert, wording: Wording
) -> None:
    """Writes the alert, and all that it is found by."""
    words, tags = dict.fromkeys(keys.words_in(alert["post"]["text"])), sorted(keys.tags_of(alert))
    db.execute(
        "UPDATE alerts SET terms = ?, folded_text = ?, alert = ? WHERE cursor = ?",
        ["\n".join(["", *tags, ""]), " ".join(["", *words, ""]), msgspec.json.encode(alert), cursor],
    )
    own, story = _subjects(alert)
    tolls = any(fact["kind"] == "toll" for fact in alert.get("facts", ()))
    db.execute(
        "REPLACE INTO listings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'new', ?, ?, ?)",
        [
            cursor,
            *keys.signature(words, tags),
            posted_at,
            bool(alert.get("serious")),
            tolls,
            alert["task"],
            story,
            language_of_alert(alert),
        ],
    )
    if wording.phrases:
        db.execute("INSERT INTO phrases VALUES (?, ?, ?, ?, ?)", [cursor, *wording.phrases])
    if db.execute("SELECT 1 FROM triage WHERE subject IN (?, ?)", [own, story]).fetchone():
        triage.refresh(db, [own])


def _list_those_of_an_earlier_release(db: sqlite3.Connection) -> None:
    for cursor, posted_at, stored in db.execute(
        "SELECT cursor, alerts.posted_at, alert FROM listings JOIN alerts USING (cursor) "
        "WHERE story IS NULL ORDER BY listings.posted_at, status, tolls, cursor LIMIT ?",
        [_AT_ONCE],
    ).fetchall():
        wording = Wording.of(alert := msgspec.json.decode(stored))
        _list(db, cursor, posted_at, _in_its_story(db, alert, wording), wording)
