"""Writing the counts in the state: adding tallies, collapsing reports, and letting them go."""

import sqlite3
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import msgspec
import numpy as np

from monitor.posts.copies import Originals
from monitor.signals import pairs
from monitor.signals.areas import WORLD, area_number, parent
from monitor.signals.history import DAY, LOOKBACK_DAYS, MINUTES, Ints
from monitor.signals.reading import TERM_SPAN, area_counts
from monitor.signals.sketch import crowd, distinct, union
from monitor.signals.statistics.rises import weight
from monitor.signals.tally import Report, Tally, inflated_mentions

_TERM_DAY = "task = ? AND term = ? AND day = ?"


def add(db: sqlite3.Connection, tallies: Sequence[Tally]) -> None:
    """Days whose baseline this changes are checked again, as posts may come in any order."""
    busy_days = set()
    for tally in tallies:
        days = _add_minutes(db, tally.minutes) | _add_hours(db, tally.hours)
        busy_days |= days
        db.executemany(
            "INSERT INTO signal_models VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET first = excluded.first WHERE excluded.first < first",
            tally.models,
        )
        for *where, deflated in tally.mentions:
            _add_mentions(db, where, inflated_mentions(deflated))
        days |= {int(report.at // DAY) for report in tally.reports if _add_report(db, report)}
        pairs.add(db, tally.reactions)
        if days:
            db.execute(
                "UPDATE signal_days SET unchecked = 1 "
                "WHERE day BETWEEN ? AND ? AND reports AND NOT unchecked",
                [min(days) + tally.in_order, max(days) + LOOKBACK_DAYS],
            )
    for day in busy_days:
        _count_crowd(db, day)


def collapse(db: sqlite3.Connection, limit: int) -> int:
    """Brings up to `limit` changed days of terms up to date, oldest first, and says how many there were."""
    sql = "SELECT task, term, day, changed FROM signal_days WHERE changed IS NOT NULL ORDER BY day LIMIT ?"
    changed = db.execute(sql, [limit]).fetchall()
    for each in changed:
        _collapse(db, *each)
    for task, day in {(task, day) for task, _, day, _ in changed}:
        add_up(db, task, day)
    return len(changed)


def store_areas(db: sqlite3.Connection, task: str, term: str, day: int, counts: Ints, private: bool) -> None:
    """`counts` has a row for each area, in order: the area, its reports, and the main ones among them."""
    row = [day, task, term, private, weight(counts[:, 1].astype(float)).sum(), counts.astype("<i4").tobytes()]
    db.execute("REPLACE INTO signal_areas VALUES (?, ?, ?, ?, ?, ?)", row)


def add_up(db: sqlite3.Connection, task: str, day: int) -> None:
    """Stores the task's day as that of the term '', in which a post counts once."""
    sql = "SELECT private, weight, counts FROM signal_areas WHERE day = ? AND task = ? AND term > ''"
    private, weights, blobs = zip(*db.execute(sql, [day, task]), strict=True)
    counts = area_counts(b"".join(blobs))
    areas, area_of = np.unique(counts[:, 0], return_inverse=True)
    posts = np.bincount(area_of, counts[:, 2])
    summed = np.column_stack([areas, posts, posts]).astype("<i4").tobytes()
    db.execute(
        "REPLACE INTO signal_areas VALUES (?, ?, '', ?, ?, ?)",
        [day, task, any(private), sum(weights), summed],
    )


def expire(db: sqlite3.Connection, hashes_before: float, counts_before: float) -> None:
    """Both go by when they were last written, not by the posts' time, so a replay of old posts stays."""
    blank = "author = NULL, mark = NULL, alert = NULL, stored_at = NULL"
    db.execute(f"UPDATE signal_reports SET {blank}, spot = NULL WHERE stored_at < ?", [hashes_before])
    db.execute(f"UPDATE signal_reactions SET {blank} WHERE stored_at < ?", [hashes_before])
    db.execute("DELETE FROM signals WHERE stored_at < ?", [counts_before])
    for (day,) in db.execute(
        "SELECT day FROM signal_traffic WHERE stored_at < ?", [counts_before]
    ).fetchall():
        span = [day * DAY, (day + 1) * DAY]
        for task, term in db.execute("SELECT task, term FROM signal_days WHERE day = ?", [day]).fetchall():
            db.execute(f"DELETE FROM signal_reports WHERE {TERM_SPAN}", [task, term, *span])
        pairs.remove(db, *span)
        db.execute("DELETE FROM signal_minutes WHERE minute >= ? / 60 AND minute < ? / 60", span)
        db.execute("DELETE FROM signal_hours WHERE hour >= ? / 3600 AND hour < ? / 3600", span)
        for table in ("signal_traffic", "signal_models", "signal_days", "signal_areas", "signal_alarms"):
            db.execute(f"DELETE FROM {table} WHERE day = ?", [day])


def _collapse(db: sqlite3.Connection, task: str, term: str, day: int, changed: float) -> None:
    """Counts the first report of each author, and of each text, in the day, whatever order they came in."""
    rows = db.execute(
        "SELECT id, at, author, mark, counted, stored_at, area, main, private FROM signal_reports "
        f"WHERE {TERM_SPAN} ORDER BY at, id",
        [task, term, day * DAY, (day + 1) * DAY],
    ).fetchall()
    authors, texts = set(), Originals()
    reports, mains = Counter[int](), Counter[int]()
    for key, at, author, mark, counted, stored_at, area, main, _ in rows:
        if stored_at and at >= changed:
            counted = not (author and author in authors) and mark not in texts
            db.execute("UPDATE signal_reports SET counted = ? WHERE id = ?", [counted, key])
        if counted:
            authors.add(author)
            texts.add(mark)
            for each in {area, parent(area), WORLD}:
                reports[each] += 1
                mains[each] += main
    db.execute(
        f"UPDATE signal_days SET reports = ?, changed = NULL, unchecked = 1 WHERE {_TERM_DAY}",
        [reports[WORLD], task, term, day],
    )
    counts = np.array([(area, reports[area], mains[area]) for area in sorted({WORLD, *reports})])
    store_areas(db, task, term, day, counts, any(row[-1] for row in rows))


def _add_report(db: sqlite3.Connection, report: Report) -> bool:
    """Whether it is new."""
    *released, place, main, private, spot = msgspec.structs.astuple(report)
    row = [*released, time.time(), area_number(place), main, private, spot and msgspec.json.encode(spot)]
    sql = "INSERT OR IGNORE INTO signal_reports VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?)"
    if new := bool(db.execute(sql, row).rowcount):
        db.execute(
            f"UPDATE signal_days SET changed = min(ifnull(changed, ?1), ?1) WHERE {_TERM_DAY}",
            [report.at, report.task, report.term, int(report.at // DAY)],
        )
    return new


def _add_mentions(db: sqlite3.Connection, where: Iterable[object], new: bytes) -> None:
    stored = db.execute(f"SELECT sketch FROM signal_days WHERE {_TERM_DAY}", [*where]).fetchone()
    merged = union(new, inflated_mentions(stored[0])) if stored else new
    half = len(merged) // 2
    db.execute(
        "INSERT INTO signal_days (task, term, day, mentions, doubts, sketch) VALUES (?, ?, ?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE "
        "SET mentions = excluded.mentions, doubts = excluded.doubts, sketch = excluded.sketch",
        [*where, crowd(merged[:half]), crowd(merged[half:]), zlib.compress(merged, 1)],
    )


def _add_minutes(db: sqlite3.Connection, minutes: dict[int, bytes]) -> set[int]:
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
        db.execute("REPLACE INTO signal_traffic VALUES (?, ?, ?, NULL)", [day, posts.tobytes(), time.time()])
    return set(changes)


def _add_hours(db: sqlite3.Connection, hours: dict[int, bytes]) -> set[int]:
    """The days that changed."""
    days = set()
    for hour, deflated in hours.items():
        new = zlib.decompress(deflated)
        stored = db.execute("SELECT sketch FROM signal_hours WHERE hour = ?", [hour]).fetchone()
        merged = union(new, stored[0]) if stored else new
        if (merged,) != stored:
            db.execute("REPLACE INTO signal_hours VALUES (?, ?)", [hour, merged])
            days.add(hour // 24)
    return days


def _count_crowd(db: sqlite3.Connection, day: int) -> None:
    """The people so far at the end of each hour, unless release 1.0 counted some hours, and kept none."""
    sketches = dict(
        db.execute(
            "SELECT hour % 24, sketch FROM signal_hours WHERE hour BETWEEN ?1 * 24 AND ?1 * 24 + 23", [day]
        )
    )
    (posts,) = db.execute("SELECT posts FROM signal_traffic WHERE day = ?", [day]).fetchone()
    active = ~np.isnan(np.frombuffer(posts, "<f8").reshape(24, 60)).all(axis=1)
    if sketches.keys() >= set(np.flatnonzero(active).tolist()):
        so_far, people = b"", np.zeros(24, "<f8")
        for hour, sketch in sorted(sketches.items()):
            so_far = union(so_far or sketch, sketch)
            people[hour:] = crowd(so_far)
        db.execute("UPDATE signal_traffic SET crowd = ? WHERE day = ?", [people.tobytes(), day])
