"""The counts in the state: adding tallies, collapsing reports, reading them back, and letting them go."""

import sqlite3
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec
import numpy as np

from monitor.posts.copies import Originals
from monitor.signals.history import DAY, LOOKBACK_DAYS, MINUTES, Floats, History, Traffic
from monitor.signals.sketch import distinct, union
from monitor.signals.tally import Tally
from monitor.signals.terms import overlapping

Query = Callable[[str, Sequence[Any]], Iterable[Any]]

_TERM_DAY = "task = ? AND term = ? AND day = ?"
TERM_SPAN = "task = ? AND term = ? AND at >= ? AND at < ?"


def add(db: sqlite3.Connection, tally: Tally) -> None:
    """Days whose baseline this changes are checked again, as posts may come in any order."""
    days = _add_traffic(db, tally.minutes)
    db.executemany(
        "INSERT INTO signal_models VALUES (?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET first = excluded.first WHERE excluded.first < first",
        tally.models,
    )
    for *where, deflated in tally.mentions:
        new = zlib.decompress(deflated)
        stored = db.execute(f"SELECT sketch FROM signal_days WHERE {_TERM_DAY}", where).fetchone()
        merged = union(new, zlib.decompress(stored[0])) if stored else new
        db.execute(
            "INSERT INTO signal_days (task, term, day, mentions, sketch) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET mentions = excluded.mentions, sketch = excluded.sketch",
            [*where, distinct(merged), zlib.compress(merged)],
        )
    for report in tally.reports:
        row = [*msgspec.structs.astuple(report), time.time()]
        if db.execute(
            "INSERT OR IGNORE INTO signal_reports VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)", row
        ).rowcount:
            day = int(report.at // DAY)
            days.add(day)
            db.execute(
                f"UPDATE signal_days SET changed = min(ifnull(changed, ?1), ?1) WHERE {_TERM_DAY}",
                [report.at, report.task, report.term, day],
            )
    if days:
        db.execute(
            "UPDATE signal_days SET unchecked = 1 WHERE day BETWEEN ? AND ? AND reports AND NOT unchecked",
            [min(days) + tally.in_order, max(days) + LOOKBACK_DAYS],
        )


def collapse(db: sqlite3.Connection, task: str, term: str, day: int) -> None:
    """Counts the first report of each author, and of each text, in the day, whatever order they came in."""
    (changed,) = db.execute(
        f"SELECT changed FROM signal_days WHERE {_TERM_DAY}", [task, term, day]
    ).fetchone()
    if changed is None:
        return
    sql = f"SELECT id, at, author, mark, counted, stored_at FROM signal_reports WHERE {TERM_SPAN}"
    authors, texts, total = set(), Originals(), 0
    rows = db.execute(f"{sql} ORDER BY at, id", [task, term, day * DAY, (day + 1) * DAY]).fetchall()
    for key, at, author, mark, counted, stored_at in rows:
        if stored_at and at >= changed:
            counted = not (author and author in authors) and mark not in texts
            db.execute("UPDATE signal_reports SET counted = ? WHERE id = ?", [counted, key])
        if counted:
            authors.add(author)
            texts.add(mark)
            total += 1
    db.execute(
        f"UPDATE signal_days SET reports = ?, changed = NULL, unchecked = 1 WHERE {_TERM_DAY}",
        [total, task, term, day],
    )


def read_traffic(query: Query, first: int, last: int) -> Traffic:
    """All that the days from `first` to `last` need."""
    first -= LOOKBACK_DAYS
    rows = query("SELECT day, posts FROM signal_traffic WHERE day BETWEEN ? AND ?", [first, last])
    return Traffic({day: np.frombuffer(posts, "<f8") for day, posts in rows}, first, last)


def read_histories(query: Query, task: str, first: int, last: int) -> Callable[[str], History]:
    """A function from a term of the task to all that its days from `first` to `last` need."""
    span = [task, first - LOOKBACK_DAYS, last]
    within = "task = ? AND day BETWEEN ? AND ?"
    by_day = "signal_days INDEXED BY signal_days_by_day"
    task_mentions = dict(query(f"SELECT day, sum(mentions) FROM {by_day} WHERE {within} GROUP BY day", span))
    models: defaultdict[int, dict[str, float]] = defaultdict(dict)
    for day, model, since in query(f"SELECT day, model, first FROM signal_models WHERE {within}", span):
        models[day][model] = since

    def history(term: str) -> History:
        sql = f"SELECT day, reports, mentions FROM signal_days WHERE {within} AND term = ?"
        rows = list(query(sql, [*span, term]))
        reports, mentions = ({row[0]: row[column] for row in rows} for column in (1, 2))
        traffic = Counter(task_mentions)
        for other in overlapping(term):
            traffic.subtract({day: count for day, _, count in query(sql, [*span, other])})
        return History(reports, mentions, traffic, dict(models))

    return history


def read_times(query: Query, task: str, term: str, start: float, end: float) -> Floats:
    """The times of the counted reports, in order."""
    sql = f"SELECT at FROM signal_reports WHERE {TERM_SPAN} AND counted ORDER BY at"
    return np.array([at for (at,) in query(sql, [task, term, start, end])], float)


def read_alert_ids(query: Query, task: str, term: str, start: float, end: float, limit: int) -> list[str]:
    """The alerts of the counted reports, newest first."""
    sql = f"SELECT alert FROM signal_reports WHERE {TERM_SPAN} AND counted AND alert NOT NULL"
    return [alert for (alert,) in query(f"{sql} ORDER BY at DESC LIMIT ?", [task, term, start, end, limit])]


def newest_minute(query: Query) -> int | None:
    return next((minute for (minute,) in query("SELECT max(minute) FROM signal_minutes", [])), None)


def expire(db: sqlite3.Connection, hashes_before: float, counts_before: float) -> None:
    """Both go by when they were last written, not by the posts' time, so a replay of old posts stays."""
    blank = "author = NULL, mark = NULL, alert = NULL, stored_at = NULL"
    db.execute(f"UPDATE signal_reports SET {blank} WHERE stored_at < ?", [hashes_before])
    db.execute("DELETE FROM signals WHERE stored_at < ?", [counts_before])
    for (day,) in db.execute(
        "SELECT day FROM signal_traffic WHERE stored_at < ?", [counts_before]
    ).fetchall():
        for task, term in db.execute("SELECT task, term FROM signal_days WHERE day = ?", [day]).fetchall():
            db.execute(
                f"DELETE FROM signal_reports WHERE {TERM_SPAN}", [task, term, day * DAY, (day + 1) * DAY]
            )
        db.execute(
            "DELETE FROM signal_minutes WHERE minute >= ?1 AND minute < ?1 + ?2", [day * MINUTES, MINUTES]
        )
        for table in ("signal_traffic", "signal_models", "signal_days", "signal_alarms"):
            db.execute(f"DELETE FROM {table} WHERE day = ?", [day])


def _add_traffic(db: sqlite3.Connection, minutes: dict[int, bytes]) -> set[int]:
    """The days that changed."""
    changes: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for minute, new in minutes.items():
        stored = db.execute("SELECT sketch FROM signal_minutes WHERE minute = ?", [minute]).fetchone()
        merged = union(new, stored[0]) if stored else new
        if (merged,) != stored:
            db.execute("REPLACE INTO signal_minutes VALUES (?, ?)", [minute, merged])
            changes[minute // MINUTES][minute % MINUTES] = distinct(merged)
    for day, changed in changes.items():
        stored = db.execute("SELECT posts FROM signal_traffic WHERE day = ?", [day]).fetchone()
        posts = np.frombuffer(stored[0], "<f8").copy() if stored else np.full(MINUTES, np.nan, "<f8")
        posts[list(changed)] = list(changed.values())
        db.execute("REPLACE INTO signal_traffic VALUES (?, ?, ?)", [day, posts.tobytes(), time.time()])
    return set(changes)
