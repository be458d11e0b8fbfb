"""What people have decided about alerts. Workers tell each other on the topic `triage`.

Decisions are only ever added or undone, and the latest of an alert's and its story's stands. So they may
arrive twice, or before their alerts, and an undo takes nothing from a colleague.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from monitor.errors import NotYet

Status = Literal["new", "seen", "escalated", "dismissed"]


class Decision(msgspec.Struct, frozen=True):
    """`subjects` are stories or single alerts, each as `subject` spells it. `at` is Unix time.

    With no `status`, it undoes the decision that has its `id`. One about a story covers its later posts too.
    """

    id: str
    subjects: Sequence[str]
    status: Status | None
    at: float
    note: str = ""
    name: str = ""
    format: int = 1

    @classmethod
    def read(cls, message: bytes) -> "Decision":
        """Raises NotYet for one of a later release."""
        if msgspec.json.decode(message).get("format", 1) > 1:
            raise NotYet("The triage topic is written by a newer release. Upgrade this worker.")
        return msgspec.json.decode(message, type=cls)


@dataclass(frozen=True)
class Triage:
    """A step in an alert's triage. `at` is Unix time."""

    status: Status = "new"
    note: str = ""
    name: str = ""
    at: float | None = None


def subject(task: str, story_or_alert: str) -> str:
    return f"{task}/{story_or_alert}"


def is_stored(db: sqlite3.Connection, about: str) -> bool:
    sql = "SELECT 1 FROM listings WHERE story = ? UNION ALL SELECT 1 FROM alerts WHERE task = ? AND id = ?"
    return bool(db.execute(sql, [about, *about.partition("/")[::2]]).fetchone())


def last_decided(db: sqlite3.Connection) -> float:
    return float(db.execute("SELECT ifnull(max(at), 0) FROM triage").fetchone()[0])


def record(db: sqlite3.Connection, decisions: Iterable[Decision]) -> None:
    for each in decisions:
        verb = "INSERT OR IGNORE" if each.status else "REPLACE"
        db.executemany(
            f"{verb} INTO triage VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (s, each.id, s.partition("/")[0], each.status, each.note, each.name, each.at)
                for s in each.subjects
            ],
        )
        refresh(db, each.subjects)


def refresh(db: sqlite3.Connection, subjects: Iterable[str]) -> None:
    """Brings the status in their alerts' listings up to date."""
    db.executemany(
        "UPDATE listings SET status = ifnull(("
        "  SELECT status FROM triage WHERE status NOTNULL AND subject IN ("
        "    story, (SELECT task || '/' || id FROM alerts WHERE cursor = listings.cursor)"
        "  ) ORDER BY at DESC, id LIMIT 1"
        "), 'new') WHERE story = ? OR cursor = (SELECT cursor FROM alerts WHERE id = ?)",
        [(each, each.partition("/")[2]) for each in subjects],
    )


def steps_of(db: sqlite3.Connection, subjects: Iterable[str]) -> dict[str, list[Triage]]:
    steps: dict[str, list[Triage]] = {}
    for about, *step in db.execute(
        "SELECT subject, status, note, name, at FROM triage "
        "WHERE status NOTNULL AND subject IN (SELECT value FROM json_each(?)) ORDER BY id",
        [json.dumps(list(subjects))],
    ):
        steps.setdefault(about, []).append(Triage(*step))
    return steps


def expire(db: sqlite3.Connection, before: float) -> int:
    """Erases old decisions, and those whose alerts are gone. Returns how many.

    One with no alert may be waiting for it, until an alert that was raised later has come from its topic.
    """
    old = db.execute("DELETE FROM triage WHERE at < ? RETURNING subject", [before]).fetchall()
    refresh(db, {each for (each,) in old})
    return (
        len(old)
        + db.execute(
            "DELETE FROM triage WHERE NOT EXISTS (SELECT 1 FROM listings WHERE story = subject) "
            "AND NOT EXISTS (SELECT 1 FROM alerts WHERE id = substr(subject, length(triage.task) + 2)) "
            "AND at < (SELECT at FROM alerts WHERE task = triage.task ORDER BY cursor DESC LIMIT 1)"
        ).rowcount
    )
