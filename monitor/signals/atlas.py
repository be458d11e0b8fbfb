"""The counts by country and region, for the map, the report and the export."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

import numpy as np

from monitor.errors import UserError
from monitor.facts import places
from monitor.signals import reading
from monitor.signals.areas import REGIONS, WORLD, area_code, parent
from monitor.signals.disasters import Disasters
from monitor.signals.history import DAY, Floats, History
from monitor.signals.statistics.baseline import RECENT_DAYS, Stream, fit
from monitor.signals.statistics.rises import Rises
from monitor.signals.view import SMALLEST_SHOWN, Json, View, counted, rounded

MAX_DAYS = 92
# Up to this long a period is counted report by report, and a longer one by whole days.
_EXACT_DAYS = 2


class Atlas(View):
    """Without a `term`, a post counts once for each task. A period raises UserError if it is too long."""

    def areas(
        self,
        task: str | None = None,
        term: str | None = None,
        start: float | None = None,
        end: float | None = None,
    ) -> Json:
        """The reports of each area with any, against those expected. By default, of the last week."""
        start, end = self.period(start, end)
        first, last = int(start // DAY), int((end - 1) // DAY)
        traffic = reading.read_traffic(self._query, first, last)
        reports: Counter[int] = Counter()
        # A task with too little history adds none, and so leaves the others' as it is.
        excess: dict[int, float] = {}
        hide = False
        for name in self._tasks(task, term, first, last):
            stream = reading.read_stream(self._query, name, first, last, traffic)
            history = reading.read_history(self._query, name, [term], stream) if term else stream.whole
            if end - start > _EXACT_DAYS * DAY:
                totals = history.reports[:, first - history.first :].sum(axis=1).astype(int)
                own = Counter(dict(zip(history.area.tolist(), totals.tolist(), strict=True)))
            else:
                own = self._exactly(name, term, start, end)
            reports.update(own)
            for area, usual in zip(
                history.area.tolist(), self._expected(history, stream, start, end), strict=True
            ):
                if not math.isnan(usual):
                    excess[area] = excess.get(area, 0) + own[area] - usual
            hide |= self._hides(name, term or "", start, end - 1)
        signals = self._query(
            "SELECT area FROM signals WHERE task = ifnull(?, task) AND term = ifnull(?, term) "
            "AND at >= ? AND at < ?",
            [task or None, term or None, start, end],
        )
        raised = Counter(each for (area,) in signals for each in {area, parent(area)})
        rows = [
            _area_row(area, count, max(count - excess[area], 0) if area in excess else math.nan, hide)
            | {"signals": raised[area]}
            for area, count in reports.items()
            if area != WORLD and count
        ]
        placed = sum(count for area, count in reports.items() if area != WORLD and not area & REGIONS)
        rows.sort(key=lambda row: (-(row["reports"] or 0), row["place"]))
        figures = {"reports": reports[WORLD], "areas": rows} | counted(placed, hide, "placed")
        return {"start": start, "end": end} | figures

    def disasters(
        self,
        task: str | None = None,
        term: str | None = None,
        start: float | None = None,
        end: float | None = None,
    ) -> list[Json]:
        """Those with reports in the period, newest first, each as it stood at the period's end."""
        return Disasters(self._query, self._alerts).between(task, term, *self.period(start, end))

    def daily_counts(self, task: str | None = None, since: float | None = None) -> Iterator[Json]:
        """Each term's reports by UTC day: in all (no country), by country (no region), and by region."""
        for (day,) in self._query("SELECT day FROM signal_traffic WHERE day >= ?", [(since or 0) // DAY]):
            rows = self._query(
                "SELECT task, term, reports, private, counts FROM signal_days INDEXED BY signal_days_by_day "
                "LEFT JOIN signal_areas USING (day, task, term) "
                "WHERE day = ? AND task = ifnull(?, task) AND reports ORDER BY task, term",
                [day, task or None],
            )
            for name, term, reports, private, blob in rows:
                series = {"day": datetime.fromtimestamp(day * DAY, UTC).date(), "task": name, "term": term}
                yield series | {"country": None, "region": None, "reports": reports}
                hide = self._mailed or private
                if hide and reports < SMALLEST_SHOWN:  # The total would give its areas' counts away.
                    continue
                for area, count, _ in reading.area_counts(blob or b"")[1:].tolist():
                    where = {
                        "country": area_code(area & ~REGIONS),
                        "region": area_code(area) if area & REGIONS else None,
                    }
                    yield series | where | counted(count, hide)

    def period(
        self, start: float | None, end: float | None, seconds: float = RECENT_DAYS * DAY
    ) -> tuple[float, float]:
        """Without a start it lasts `seconds`. Over two days, it is made of whole ones."""
        end = (self.newest() or MAX_DAYS * DAY) if end is None else end
        length = seconds if start is None else end - start
        if not 0 < length <= MAX_DAYS * DAY:
            raise UserError(f"The map's period must end after it starts, and last {MAX_DAYS} days at most.")
        if length <= _EXACT_DAYS * DAY:
            return end - length, end
        end = math.ceil(end / DAY) * DAY
        if start is None:
            return end - math.ceil(length / DAY) * DAY, end
        return max(start // DAY * DAY, end - MAX_DAYS * DAY), end

    def _tasks(self, task: str | None, term: str | None, first: int, last: int) -> list[str]:
        rows = self._query(
            "SELECT DISTINCT task FROM signal_models m WHERE task = ifnull(?1, task) "
            "AND day BETWEEN ?3 AND ?4 AND EXISTS (SELECT 1 FROM signal_days WHERE day = m.day "
            "AND task = m.task AND term = ifnull(?2, term) AND reports)",
            [task or None, term or None, first, last],
        )
        return [name for (name,) in rows]

    def _exactly(self, task: str, term: str | None, start: float, end: float) -> Counter[int]:
        sql = "SELECT DISTINCT term FROM signal_days WHERE day BETWEEN ? AND ? AND task = ? AND reports"
        terms = [term] if term else [each for (each,) in self._query(sql, [start // DAY, end // DAY, task])]
        rows = self._query(
            "SELECT area, count(*) FROM signal_reports WHERE task = ? "
            "AND term IN (SELECT value FROM json_each(?)) "
            "AND at >= ? AND at < ? AND counted AND (main OR ?) GROUP BY area",
            [task, json.dumps(terms), start, end, bool(term)],
        )
        reports: Counter[int] = Counter()
        for area, count in rows:
            reports.update(dict.fromkeys({area, parent(area), WORLD}, count))
        return reports

    def _expected(self, history: History, stream: Stream, start: float, end: float) -> Floats:
        """For each series, week by week. It is NaN unless the period's last day has a baseline.

        Weeks with none take the one after them. Only the part of a day that has passed counts.
        """
        end = min(end, self.newest() or 0)
        first, last = int(start // DAY), int((end - 1) // DAY)
        total, daily = np.zeros(len(history.area)), np.full((len(history.area), RECENT_DAYS), np.nan)
        for day in range(last, first - 1, -RECENT_DAYS):
            days = np.arange(day + 1 - RECENT_DAYS, day + 1)
            shares = np.diff(np.append(days, day + 1).clip(start / DAY, end / DAY))
            if baseline := fit(day, history, stream, self._settings):
                rises = Rises(baseline, history, stream, self._settings)
                shares[-1] *= rises.growth(0, np.array([(day + 1) * DAY - 1.0]), np.ones(1))[0]
                daily = np.where(np.isnan(baseline.expected), daily, baseline.expected)
            else:
                shares *= [stream.traffic.minutes_seen(each) > 0 for each in days.tolist()]
            total += daily @ shares
        return total


def _area_row(area: int, reports: int, expected: float, hide: bool) -> Json:
    """The ratio is drawn towards 1 by two reports on either side, as one report says little."""
    code, shown = area_code(area), counted(reports, hide)
    name = place.name if (place := places.area(code)) else code
    ratio = None if "hidden" in shown else rounded((reports + 2) / (expected + 2))
    return {
        "place": code,
        "name": name,
        "country": code[:2],
        **shown,
        "expected": rounded(expected),
        "ratio": ratio,
    }
