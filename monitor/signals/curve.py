"""One series in bins of time, with what the detectors expected of each."""

import numpy as np

from monitor.settings.signals import SignalSettings
from monitor.signals import reading
from monitor.signals.history import DAY, Floats
from monitor.signals.statistics.baseline import baseline_days, fit
from monitor.signals.statistics.bursts import Bursts, Usual
from monitor.signals.statistics.rises import Rises
from monitor.signals.statistics.traffic import Traffic


class Curve:
    """`edges` bound the bins, which divide a day."""

    def __init__(
        self,
        query: reading.Query,
        task: str,
        term: str,
        area: int,
        edges: Floats,
        traffic: Traffic,
        settings: SignalSettings,
    ) -> None:
        self._edges, self._settings = edges, settings
        self._step = edges[1] - edges[0]
        self._days = days = range(int(edges[0] // DAY), int((edges[-1] - 1) // DAY) + 1)
        self._stream = reading.read_stream(query, task, days[0], days[-1], traffic)
        self._history = reading.read_history(query, task, [term], self._stream, by_area=bool(area))
        self._history = self._history.including(area)
        self._row = int(np.searchsorted(self._history.area, area))
        if self._step < DAY:
            self._times = reading.read_reports(query, task, term, edges[0] - DAY, edges[-1], area).times

    def points(self) -> Floats:
        """Each bin's count, expected count and limit. The last two are NaN where there is none."""
        if self._step < DAY:
            counts = np.diff(np.searchsorted(self._times, self._edges))
        else:
            counts = self._history.reports[self._row, -len(self._days) :]
        ends = self._edges[1:] - 1
        bands = [self._band(day, ends[ends // DAY == day]) for day in self._days]
        return np.column_stack([counts, np.concatenate(bands)])

    def history_days(self) -> int:
        return len(baseline_days(self._days[-1], self._stream, self._settings)[1])

    def _band(self, day: int, ends: Floats) -> Floats:
        history, stream, settings = self._history, self._stream, self._settings
        expected = limit = np.nan
        if baseline := fit(day, history, stream, settings):
            daily = Rises(baseline, history, stream, settings).band(self._row, ends[-1:], np.ones(1))
            expected, limit = daily.expected[0], daily.limit[0]
        if self._step == settings.burst_minutes * 60:
            usual = Usual(np.nan_to_num(expected), *history.mentions[0, history.up_to(day)][-2:])
            band = Bursts(day, stream, settings).band(ends, self._times, usual)
            return np.column_stack([band.expected, band.limit])
        return np.tile([expected * self._step / DAY, limit if self._step == DAY else np.nan], (len(ends), 1))
