"""Reading the counts in the state, as the arrays that the detectors and the page work on."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from monitor.signals.areas import WORLD, last_within
from monitor.signals.history import LOOKBACK_DAYS, MINUTES, Floats, History, Ints
from monitor.signals.statistics.alarms import Reports
from monitor.signals.statistics.baseline import Stream
from monitor.signals.statistics.traffic import Traffic
from monitor.signals.terms import overlapping

Query = Callable[[str, Sequence[Any]], Iterable[Any]]

TERM_SPAN = "task = ? AND term = ? AND at >= ? AND at < ?"
IN_AREA = f"{TERM_SPAN} AND area BETWEEN ? AND ?"
_BY_DAY = "signal_days INDEXED BY signal_days_by_day"
# The last days are strays if this many silent ones come before them, and they hold very few posts.
_STRAY_GAP_DAYS, _STRAY_DAYS = 7, 10


def area_counts(blob: bytes) -> Ints:
    """A row for each area: the area, its reports, and the main ones among them."""
    return np.frombuffer(blob, "<i4").reshape(-1, 3).astype(np.int64)


def read_traffic(query: Query, first: int, last: int, present: int | None = None) -> Traffic:
    """All that the days from `first` to `last` need. A silence until `present` may be an outage."""
    first -= LOOKBACK_DAYS
    rows = list(
        query("SELECT day, posts, crowd FROM signal_traffic WHERE day BETWEEN ? AND ?", [first, last])
    )
    days = {day: np.frombuffer(posts, "<f8") for day, posts, _ in rows}
    crowds = {day: np.frombuffer(crowd, "<f8") for day, _, crowd in rows if crowd}
    return Traffic(days, first, last, crowds if len(crowds) == len(days) else {}, present)


def read_stream(query: Query, task: str, first: int, last: int, traffic: Traffic) -> Stream:
    """All that the task's days from `first` to `last` need."""
    days = range(first - LOOKBACK_DAYS, last + 1)
    models: defaultdict[int, dict[str, float]] = defaultdict(dict)
    sql = "SELECT day, model, first FROM signal_models WHERE task = ? AND day BETWEEN ? AND ?"
    for day, model, since in query(sql, [task, days[0], last]):
        models[day][model] = since
    sql = f"SELECT total(reports), total(mentions), total(doubts) FROM {_BY_DAY} WHERE day = ? AND task = ?"
    totals = np.array([row for day in days for row in query(sql, [day, task])]).T[:, None]
    whole = _history(query, task, [""], days, totals, np.zeros_like(totals[0]), by_area=True)
    sql = "SELECT day, sum(weight) FROM signal_areas WHERE term = '' AND day BETWEEN ? AND ? GROUP BY day"
    return Stream(traffic, dict(models), whole, dict(query(sql, [days[0], last])))


def read_history(
    query: Query, task: str, terms: Sequence[str], stream: Stream, *, by_area: bool = True
) -> History:
    """Of the same days as the stream's."""
    days = range(stream.whole.first, stream.whole.first + stream.whole.reports.shape[1])
    related = [*dict.fromkeys([*terms, *(other for term in terms for other in overlapping(term))])]
    rows = query(
        f"SELECT t.key, d.key, reports, mentions, doubts FROM json_each(?) d CROSS JOIN json_each(?) t "
        f"CROSS JOIN {_BY_DAY} ON day = d.value AND task = ? AND term = t.value",
        [json.dumps([*days]), json.dumps(related), task],
    )
    found = np.array(list(rows)).reshape(-1, 5)
    figures = np.zeros((3, len(related), len(days)))
    figures[:, found[:, 0].astype(int), found[:, 1].astype(int)] = found[:, 2:].T
    others = stream.whole.mentions - figures[1, : len(terms)]
    index = {term: n for n, term in enumerate(related)}
    for own, term in zip(others, terms, strict=True):
        for other in overlapping(term):
            own -= figures[1, index[other]]
    return _history(query, task, terms, days, figures[:, : len(terms)], others, by_area=by_area)


def read_reports(query: Query, task: str, term: str, start: float, end: float, area: int = WORLD) -> Reports:
    """Those that were counted. Where times are equal, as in a file of dates alone, the areas take turns."""
    sql = f"SELECT at, area FROM signal_reports WHERE {IN_AREA} AND counted ORDER BY at, area"
    times, areas = (
        np.array(list(query(sql, [task, term, start, end, area, last_within(area)]))).reshape(-1, 2).T
    )
    starts = np.flatnonzero((np.diff(times, prepend=np.nan) != 0) | (np.diff(areas, prepend=np.nan) != 0))
    sizes = np.diff(starts, append=len(times))
    turns = (np.arange(len(times)) - np.repeat(starts, sizes) + 0.5) / np.repeat(sizes, sizes)
    return Reports(times, areas[np.lexsort((turns, times))].astype(np.int64))


def read_alert_ids(
    query: Query, task: str, term: str, start: float, end: float, area: int, limit: int
) -> list[str]:
    """The alerts of the counted reports, newest first."""
    sql = f"SELECT alert FROM signal_reports WHERE {IN_AREA} AND counted AND alert NOT NULL"
    rows = query(f"{sql} ORDER BY at DESC LIMIT ?", [task, term, start, end, area, last_within(area), limit])
    return [alert for (alert,) in rows]


def is_private(query: Query, task: str, term: str, first: int, last: int) -> bool:
    """Whether any report of these days was counted in aggregate mode. The term '' stands for all."""
    sql = "SELECT 1 FROM signal_areas WHERE day IN (SELECT value FROM json_each(?)) AND task = ? AND term = ?"
    return any(query(f"{sql} AND private LIMIT 1", [json.dumps([*range(first, last + 1)]), task, term]))


def newest_minute(query: Query) -> int | None:
    """Of the stream itself, and not of a few posts dated long after its end."""

    def posts(day: int) -> float:
        ((minutes,),) = query("SELECT posts FROM signal_traffic WHERE day = ?", [day])
        ((mentions,),) = query(f"SELECT total(mentions) FROM {_BY_DAY} WHERE day = ?", [day])
        return float(np.nansum(np.frombuffer(minutes, "<f8")) + mentions)

    days = [
        day for (day,) in query("SELECT day FROM signal_traffic ORDER BY day DESC LIMIT ?", [_STRAY_DAYS])
    ]
    if not days:
        return None
    last = days[0]
    for index in range(1, len(days)):
        if days[index - 1] - days[index] > _STRAY_GAP_DAYS:
            later = max(map(posts, days[:index]))
            if later < 5 and later < max(map(posts, days[index:])) / 4:
                last = days[index]
    ((minute,),) = query("SELECT max(minute) FROM signal_minutes WHERE minute < ?", [(last + 1) * MINUTES])
    return int(minute)


def _history(
    query: Query,
    task: str,
    terms: Sequence[str],
    days: range,
    figures: Floats,
    others: Floats,
    *,
    by_area: bool,
) -> History:
    """`figures` are the terms' reports, mentions and doubts. Days of release 1.0 have nothing by area."""
    sql = (
        "SELECT t.key, d.key, counts FROM json_each(?) d CROSS JOIN json_each(?) t "
        "CROSS JOIN signal_areas ON day = d.value AND task = ? AND term = t.value"
    )
    rows = list(query(sql, [json.dumps([*days]), json.dumps(terms), task])) if by_area else []
    counts = area_counts(b"".join(blob for _, _, blob in rows))
    where = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2)
    term, column = np.repeat(where, [len(blob) // 12 for _, _, blob in rows], axis=0).T
    worlds, own = np.arange(len(terms)) << 32, term << 32 | counts[:, 0]
    keys = np.union1d(worlds, own)
    reports = np.zeros((len(keys), len(days)))
    reports[np.searchsorted(keys, worlds)] = figures[0]
    reports[np.searchsorted(keys, own), column] = counts[:, 1]
    return History(days[0], terms, keys >> 32, keys & 0xFFFFFFFF, reports, figures[1], figures[2], others)
