"""What the page shows of the counts and the signals."""

import math
from typing import Any

import numpy as np

from monitor.errors import UserError
from monitor.settings.signals import SignalSettings
from monitor.signals import counts
from monitor.signals.bursts import burst_band
from monitor.signals.ears import baseline_days, daily_band
from monitor.signals.history import DAY, MINUTES, Floats, History, Traffic
from monitor.signals.raising import Signal, read_signals
from monitor.store.alerts import StoredAlerts
from monitor.store.state import State

MAX_POINTS = 2000

Json = dict[str, Any]


class Trends:
    """Queries, usable from any thread. They block, and raise StorageError. Times are Unix seconds.

    Unless told otherwise, a period ends with the newest post seen, so that a replay of old posts shows.
    """

    def __init__(self, state: State, settings: SignalSettings) -> None:
        self._query = state.query
        self._alerts = StoredAlerts(state)
        self._settings = settings

    def terms(self, task: str | None = None, days: int = 14, limit: int = 100) -> list[Json]:
        """The terms with reports: those with signals first, then the most reported."""
        last = (counts.newest_minute(self._query) or 0) // MINUTES
        rows = self._query(
            "SELECT task, term, sum(reports) AS total, sum(iif(day = ?1, reports, 0)), "
            "(SELECT count(*) FROM signals WHERE task = d.task AND term = d.term AND at >= ?2 * 86400) "
            "AS raised FROM signal_days d WHERE day >= ?2 AND reports AND task = ifnull(?3, task) "
            "GROUP BY task, term ORDER BY raised > 0 DESC, total DESC, task, term LIMIT ?4",
            [last, last - days + 1, task or None, max(0, limit)],
        )
        return [dict(zip(("task", "term", "reports", "latest", "signals"), row, strict=True)) for row in rows]

    def trend(
        self, task: str, term: str, days: float = 14, minutes: int = MINUTES, end: float | None = None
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
        newest = counts.newest_minute(self._query)
        if newest is None:
            return about | {
                "status": "no_data",
                "history_days": 0,
                "points": [],
                "missing": [],
                "signals": [],
            }

        seen_until, step = (newest + 1) * 60, minutes * 60
        stop = math.ceil((end or seen_until) / step) * step
        edges = stop - step * np.arange(math.ceil(days * MINUTES / minutes), -1, -1.0)
        start = int(edges[0])
        first, last = start // DAY, (stop - 1) // DAY
        traffic = counts.read_traffic(self._query, first, last)
        history = counts.read_histories(self._query, task, first, last)(term)
        times = counts.read_times(self._query, task, term, (first - 1) * DAY, stop)

        outages = [(max(since, start), min(until, stop, seen_until)) for since, until in traffic.outages()]
        outages = [(since, until) for since, until in outages if since < until]
        lost = np.zeros(len(edges) - 1)
        for since, until in outages:
            lost += np.diff(edges.clip(since, until))
        passed = np.diff(np.minimum(edges, seen_until))
        bands = np.full((len(lost), 2), np.nan)
        for day in range(first, last + 1):
            own = edges[:-1] // DAY == day
            bands[own] = self._bands(day, edges[1:][own] - 1, minutes, times, history, traffic)
        points = [
            {
                "start": int(edges[index]),
                "end": int(edges[index + 1]),
                "count": count if lost[index] < passed[index] else None,
                "expected": _rounded(bands[index, 0]),
                "limit": _rounded(bands[index, 1]),
                "missing": _rounded(lost[index] / step),
            }
            for index, count in enumerate(np.diff(np.searchsorted(times, edges)).tolist())
        ]
        known = len(baseline_days(last, history, traffic, self._settings))
        signals = read_signals(self._query, f"{counts.TERM_SPAN} ORDER BY at", task, term, start, stop)
        return about | {
            "status": "ok" if known >= self._settings.min_days else "too_little_history",
            "history_days": known,
            "points": points,
            "missing": [{"start": since, "end": until} for since, until in outages],
            "signals": [signal.message(self._alerts) for signal in signals],
        }

    def history_days(self, task: str) -> int:
        """How many earlier days the newest one is compared with."""
        day = (counts.newest_minute(self._query) or 0) // MINUTES
        history = counts.read_histories(self._query, task, day, day)("")
        return len(baseline_days(day, history, counts.read_traffic(self._query, day, day), self._settings))

    def alert_ids(self, task: str, term: str, start: float, end: float, limit: int = 50) -> list[str]:
        """The alerts counted in the period, newest first. Reports in aggregate mode have none."""
        return counts.read_alert_ids(self._query, task, term, start, end, max(0, limit))

    def signals(self, task: str | None = None, term: str | None = None, limit: int = 50) -> list[Json]:
        """Newest first, as on the topic, but without the examples that have been deleted since."""
        where = "task = ifnull(?, task) AND term = ifnull(?, term) ORDER BY at DESC LIMIT ?"
        signals = read_signals(self._query, where, task or None, term or None, max(0, limit))
        return [signal.message(self._alerts) for signal in signals]

    def raised_since(self, since: float, limit: int) -> list[Signal]:
        """Those published since that time by the clock, whenever their posts were made. Newest first."""
        return read_signals(self._query, "stored_at > ? AND sent ORDER BY at DESC LIMIT ?", since, limit)

    def _bands(
        self, day: int, ends: Floats, minutes: int, times: Floats, history: History, traffic: Traffic
    ) -> Floats:
        """The expected count and the limit of each of a day's bins, NaN where there is none."""
        if minutes == self._settings.burst_minutes:
            band = burst_band(day, ends, times, history, traffic, self._settings)
            return np.column_stack([band.expected, band.limit])
        if daily := daily_band(day, ends[-1:], history, traffic, self._settings):
            limit = daily.limit[0] if minutes == MINUTES else np.nan
            return np.array([daily.expected[0] * minutes / MINUTES, limit])
        return np.full(2, np.nan)


def _rounded(value: float) -> float | None:
    return None if math.isnan(value) else round(float(value), 2)
