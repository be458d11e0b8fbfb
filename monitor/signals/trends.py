"""The counts over time, and the signals with their figures as they stand now."""

import math
import time
from functools import cache

import numpy as np

from monitor.errors import UserError
from monitor.signals import reading
from monitor.signals.areas import area_number, last_within
from monitor.signals.curve import Curve
from monitor.signals.history import DAY, MINUTES
from monitor.signals.kinds import BURST, PAIR
from monitor.signals.message import Signal, read_signals
from monitor.signals.reactions import pair_rows
from monitor.signals.statistics.baseline import baseline_days
from monitor.signals.statistics.traffic import Traffic
from monitor.signals.view import Json, View, counted, rounded
from monitor.signals.wording import place_name

MAX_POINTS = 2000
# For how long a rise is shown with the newest day's count.
_FOLLOWED_DAYS = 14


class Trends(View):
    """A `place` is an ISO code, or "" for everywhere."""

    def terms(
        self, task: str | None = None, days: int = 14, limit: int = 100, end: float | None = None
    ) -> list[Json]:
        """The terms with reports: those with signals first, then the most reported."""
        last = int(((end or self.newest() or 1) - 1) // DAY)
        rows = self._query(
            "SELECT task, term, total, latest, (SELECT count(*) FROM signals "
            "WHERE task = d.task AND term = d.term AND at >= ?2 * 86400 AND at < (?1 + 1) * 86400) "
            "AS raised FROM ("
            "SELECT task, term, sum(reports) AS total, sum(iif(day = ?1, reports, 0)) AS latest "
            "FROM signal_days INDEXED BY signal_days_by_day "
            "WHERE day BETWEEN ?2 AND ?1 AND reports AND task = ifnull(?3, task) GROUP BY task, term"
            ") d ORDER BY raised > 0 DESC, total DESC, task, term LIMIT ?4",
            [last, last - days + 1, task or None, max(0, limit)],
        )
        return [dict(zip(("task", "term", "reports", "latest", "signals"), row, strict=True)) for row in rows]

    def trend(
        self,
        task: str,
        term: str,
        days: float = 14,
        minutes: int = MINUTES,
        end: float | None = None,
        place: str = "",
    ) -> Json:
        """Counts in bins of `minutes`, with the band, the outages and the signals.

        A bin in which the stream was never seen has a count of None. Daily bins have the limit of a rise,
        and those as long as the short window that of a burst. Raises UserError for a wrong period or bin.
        """
        if minutes < 1 or MINUTES % minutes or not 0 < days * MINUTES / minutes <= MAX_POINTS:
            raise UserError(
                f"A trend needs bins that divide a day's {MINUTES} minutes, and 1 to {MAX_POINTS} of them."
            )
        if end is not None and not 0 < end < 2**37:
            raise UserError("The end of a trend must be a time in Unix seconds.")
        about = {"task": task, "term": term, "minutes": minutes, "needed_days": self._settings.min_days}
        about |= _placed(place) | {"down_since": (down_since := self._down_since())}
        if not (present := int(time.time()) if down_since else self.newest()):
            return about | {
                "status": "no_data",
                "history_days": 0,
                "points": [],
                "missing": [],
                "signals": [],
            }

        step = minutes * 60
        stop = math.ceil((end or present) / step) * step
        edges = stop - step * np.arange(math.ceil(days * MINUTES / minutes), -1, -1.0)
        start = int(edges[0])
        traffic = self._traffic(start, stop, present)
        outages = _clipped(traffic.outages(), start, min(stop, present))
        lost = sum((np.diff(edges.clip(since, until)) for since, until in outages), np.zeros(len(edges) - 1))
        passed = np.diff(np.minimum(edges, present))
        curve = Curve(self._query, task, term, area_number(place), edges, traffic, self._settings)
        hide = bool(place) and self._hides(task, term, start, stop)
        points = [
            {"start": int(edges[index]), "end": int(edges[index + 1])}
            | (counted(count, hide, "count") if count or lost[index] < passed[index] else {"count": None})
            | {"expected": rounded(expected), "limit": rounded(limit), "missing": rounded(lost[index] / step)}
            for index, (count, expected, limit) in enumerate(curve.points())
        ]
        known = curve.history_days()
        return about | {
            "status": "ok" if known >= self._settings.min_days else "too_little_history",
            "history_days": known,
            "points": points,
            "missing": [{"start": since, "end": until} for since, until in outages],
            "signals": self.signals(task, term, 100, place, start, stop)[::-1],
        }

    def outages(self, start: float, end: float) -> list[Json]:
        """When the stream was not seen, up to now. That includes the time before its first post."""
        end = min(end, time.time())
        present = int(time.time()) if self._down_since() else self.newest() or 0
        if self._is_live():
            end = min(end, present)
        found = _clipped(self._traffic(start, end, present).outages(), start, end) if start < end else []
        return [{"start": since, "end": until} for since, until in found]

    def history_days(self, task: str) -> int:
        """How many earlier days the newest one is compared with."""
        day = ((self.newest() or 1) - 1) // DAY
        stream = reading.read_stream(self._query, task, day, day, reading.read_traffic(self._query, day, day))
        return len(baseline_days(day, stream, self._settings)[1])

    def signals(
        self,
        task: str | None = None,
        term: str | None = None,
        limit: int = 50,
        place: str = "",
        start: float = 0,
        end: float = math.inf,
    ) -> list[Json]:
        """Newest first, as on the topic, less the examples deleted since, and with the figures of `now`."""
        area, newest = area_number(place), self.newest() or 0
        signals = read_signals(
            self._query,
            "task = ifnull(?, task) AND term = ifnull(?, term) AND at >= ? AND at < ? "
            "AND area BETWEEN ? AND ? ORDER BY at DESC LIMIT ?",
            *(task or None, term or None, start, end, area, last_within(area), max(0, limit)),
        )
        pairs = cache(lambda task: pair_rows(self._query, task, self._settings, self._mailed))
        return [
            each.message(self._alerts)
            | _placed(each.place)
            | {"now": _of_pair(each, pairs(each.task)) if each.kind == PAIR else self._now(each, newest)}
            for each in signals
        ]

    def raised_since(self, since: float, limit: int) -> list[Signal]:
        """Those published since that time by the clock, whenever their posts were made. Newest first."""
        return read_signals(self._query, "stored_at > ? AND sent ORDER BY at DESC LIMIT ?", since, limit)

    def _now(self, signal: Signal, newest: int) -> Json:
        area, at = area_number(signal.place), signal.at.timestamp()

        def reports(start: float, end: float, name: str = "reports") -> Json:
            where = [signal.task, signal.term, start, end, area, last_within(area)]
            ((count,),) = self._query(
                f"SELECT count(*) FROM signal_reports WHERE {reading.IN_AREA} AND counted", where
            )
            return counted(count, bool(area) and self._hides(signal.task, signal.term, start, end), name)

        if signal.kind == BURST:
            return reports(at - signal.window_minutes * 60, at + DAY)
        end, today = (at // DAY + 1) * DAY, (newest - 1) // DAY * DAY
        latest = reports(today, today + DAY, "latest") if end <= today < end + _FOLLOWED_DAYS * DAY else {}
        return reports(end - signal.window_minutes * 60, end) | latest

    def _is_live(self) -> bool:
        """Whether the last posts were counted about when they were made."""
        newest = self.newest()
        if not newest or self._settings.stream == "replay":
            return False
        ((stored_at,),) = self._query(
            "SELECT stored_at FROM signal_traffic WHERE day = ?", [(newest - 1) // DAY]
        )
        return self._settings.stream == "live" or bool(stored_at - newest < self._settings.late_minutes * 60)

    def _down_since(self) -> int | None:
        """When a live stream fell silent, if that silence is an outage by now."""
        newest, now = self.newest() or 0, int(time.time())
        if now - newest < 60 or not self._is_live():
            return None
        traffic = self._traffic(newest - 1, min(now, newest + 2 * DAY), now)
        return next((since for since, _ in traffic.outages() if since == newest), None)

    def _traffic(self, start: float, end: float, present: int) -> Traffic:
        """With the day after, whose first post shows that a quiet evening was no outage."""
        return reading.read_traffic(self._query, int(start // DAY), int(end // DAY) + 1, (present - 1) // 60)


def _clipped(periods: list[tuple[int, int]], start: float, end: float) -> list[tuple[float, float]]:
    return [
        (max(since, start), min(until, end))
        for since, until in periods
        if max(since, start) < min(until, end)
    ]


def _placed(place: str) -> Json:
    return {"place": place, "place_name": place_name(place)} if place else {}


def _of_pair(signal: Signal, rows: list[Json]) -> Json:
    row = next((row for row in rows if (row["drug"], row["reaction"]) == (signal.term, signal.reaction)), {})
    return {name: row[name] for name in ("reports", "authors", "prr", "low", "high", "hidden") if name in row}
