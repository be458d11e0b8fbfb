"""The moments of a day at which one of a term's series is past its limit, each put down to an area."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from monitor.settings.signals import SignalSettings
from monitor.signals.areas import REGIONS, WORLD, last_within, parent
from monitor.signals.history import DAY, Floats, History, Ints
from monitor.signals.kinds import BURST, RISE
from monitor.signals.statistics.bursts import Bursts, Usual, recent_counts
from monitor.signals.statistics.levels import Glance
from monitor.signals.statistics.rises import Band, Rises

# A series that stays past its limit is looked at again each time its count has grown by this factor.
_AGAIN = 1.15
# Yesterday's rhythm is drawn towards an even one by this many reports.
_EVEN_REPORTS = 20


@dataclass(frozen=True)
class Alarm:
    """A count that passed its limit `at` some report, and was last past it at `until`.

    A rise's figures are those of its last `days`: one, unless that day alone has too few reports to be told.
    """

    kind: str
    at: float
    until: float
    observed: int
    expected: float
    limit: float
    area: int = WORLD
    days: int = 1


class Reports(NamedTuple):
    """A term's counted reports of a day and the day before, in order."""

    times: Floats
    areas: Ints


class Moment(NamedTuple):
    """An alarm, with all areas as they stood. `height` is its count over its limit, earlier days aside."""

    alarm: Alarm
    glance: Glance
    height: float


class TermDay:
    """Each report is weighed against what came before it, so the day need not be over."""

    def __init__(
        self,
        day: int,
        term: int,
        reports: Reports,
        history: History,
        detectors: tuple[Rises | None, Bursts],
        settings: SignalSettings,
    ) -> None:
        self._reports = reports
        self._rises, self._bursts = detectors
        self._settings = settings
        self._term = term
        self._rows = history.rows_of(term)
        self._areas = history.area[self._rows]
        self._mentions = history.mentions[term, history.up_to(day)][-2:].tolist()
        self._first = int(np.searchsorted(reports.times, day * DAY))
        self._within = cache(self._reports_within)

    def moments(self, suspects: Ints) -> list[Moment]:
        """In order, a wider area first. `suspects` are the history's rows that may have risen."""
        found = [moment for area in self._crowded() for moment in self._burst_moments(area)]
        if self._rises:
            for area in np.flatnonzero(np.isin(self._rows, suspects)).tolist():
                found += self._rise_moments(area, self._rises)
        return sorted(found, key=lambda moment: (moment.alarm.at, moment.alarm.kind, moment.alarm.area))

    def _crowded(self) -> list[int]:
        """The areas that ever had enough reports for a burst within one short window."""
        (times, areas), span = self._reports, self._settings.min_count - 1
        crowded: set[int] = set()
        for level in (np.full_like(areas, WORLD), areas & ~REGIONS, areas):
            order = np.argsort(level, kind="stable")
            by_area, at, last = level[order], times[order], max(len(order) - span, 0)
            close = at[span:] - at[:last] < self._settings.burst_minutes * 60
            crowded.update(by_area[span:][close & (by_area[span:] == by_area[:last])].tolist())
            if not crowded:
                break
        found: list[int] = np.searchsorted(self._areas, sorted(crowded)).tolist()
        return found

    def _burst_moments(self, area: int) -> Iterator[Moment]:
        short, long = self._settings.burst_minutes * 60, self._settings.burst_baseline_minutes * 60
        today, recent, band = self._short_windows(area)
        times, past = self._reports.times, np.flatnonzero(recent > band.limit)
        for run in np.split(past, np.flatnonzero(np.diff(times[today[past]]) > long) + 1):
            for index, last in _checks(run, recent[run[:1]].sum()):
                at, until = times[today[[index, last]]].tolist()
                before, start = np.searchsorted(times, [at - short - long, at - short], "right")
                count = self._counts(start, today[index] + 1)
                usual = self._counts(before, start) * short / long
                glance = Glance(self._areas, count, usual, np.zeros(len(usual)))
                # So few reports seldom all have a place, and those that have none stay in the figures.
                where = self._areas[glance.narrowed(area, count > self._settings.min_count / 2)]
                observed, expected, limit = (
                    float(each[index]) for each in (recent, band.expected, band.limit)
                )
                alarm = Alarm(BURST, at, until, int(observed), expected, limit, int(where))
                yield Moment(alarm, glance, observed / limit)

    def _rise_moments(self, area: int, rises: Rises) -> Iterator[Moment]:
        today, recent, short = self._short_windows(area)
        band = rises.band(self._rows[area], self._reports.times[today], self._progress(today))
        # Reports that are about to make a burst would else be signalled twice, seconds apart.
        crowding = (recent > short.limit / 2) & (recent <= short.limit)
        margins = np.arange(1, len(today) + 1) - band.limit
        past = np.flatnonzero((margins > 0) & ~crowding)
        for index, _ in _checks(past, past[:1].sum() + 1):
            moment = self._rise(area, today[[index]], int(band.days[index]), margins[index], rises)
            if self._areas[area] == WORLD or not moment.glance.is_better_placed():
                yield moment

    def _rise(self, area: int, report: Ints, days: int, margin: float, rises: Rises) -> Moment:
        """The area's count of the last `days` is over its limit by `margin` at this one report."""
        baseline, rows = rises.baseline, self._rows
        at, progress = self._reports.times[report], self._progress(report)
        expected, count = np.nan_to_num(baseline.expected[rows]), self._counts(self._first, report[0] + 1)
        usual = expected[:, -1] * self._elapsed(area, at[0]) * rises.growth(self._term, at, progress)
        count_before = rises.recent[rows, -days:-1].sum(axis=1)
        usual_before = expected[:, -days:-1].sum(axis=1)
        spread = np.nan_to_num(baseline.varying[rows] + baseline.unsure[rows])
        glance = Glance(self._areas, count + count_before, usual + usual_before, spread)
        where = glance.widened(area)
        if where == area:
            where = glance.narrowed(area, (glance.count >= self._settings.min_count) & (count > 0))

        band = rises.band(rows[where], at, progress)
        # Another area's limit is the count that, with the other reports, passed this one's.
        limit = np.fmin(band.limit[0], max(count[where] - margin, 0))
        figures = np.array([count[where], np.nan_to_num(band.expected[0]), limit])
        if too_few := count[where] < self._settings.min_count:
            figures += [count_before[where], usual_before[where], count_before[where]]
        observed, usually, passed = figures.tolist()
        place, told_days = int(self._areas[where]), days if too_few else 1
        alarm = Alarm(RISE, at.item(), at.item(), int(observed), usually, passed, place, told_days)
        return Moment(alarm, glance, count[where] / np.fmax(band.alone[0], max(limit, 1)))

    def _progress(self, reports: Ints) -> Floats:
        """At each of these reports, the share of the day's that are in."""
        return (reports - self._first + 1) / (len(self._reports.times) - self._first)

    def _short_windows(self, area: int) -> tuple[Ints, Floats, Band]:
        """The area's reports of the day, and at each the count and the band of the short window."""
        own = self._within(area)
        times, today = self._reports.times[own], own >= self._first
        daily = np.nan_to_num(self._rises.baseline.expected[self._rows[area], -1]) if self._rises else 0
        band = self._bursts.band(times[today], times, Usual(daily, *self._mentions))
        return own[today], recent_counts(times, self._settings)[today], band

    def _elapsed(self, area: int, at: float) -> float:
        """The share of a usual day's reports that are in by then, going by yesterday's around the area."""
        around = self._within(int(np.searchsorted(self._areas, parent(int(self._areas[area])))))
        yesterday = self._reports.times[around[around < self._first]]
        by_then = np.searchsorted(yesterday, at - DAY, "right") + _EVEN_REPORTS * (at % DAY / DAY)
        return float(by_then / (len(yesterday) + _EVEN_REPORTS))

    def _reports_within(self, area: int) -> Ints:
        areas, outer = self._reports.areas, int(self._areas[area])
        return np.flatnonzero((areas >= outer) & (areas <= last_within(outer)))

    def _counts(self, start: int, stop: int) -> Floats:
        """For each area, how many of these reports lie in it."""
        areas = self._reports.areas[start:stop]
        levels = [np.full_like(areas, WORLD), areas[areas > WORLD] & ~REGIONS, areas[areas & REGIONS > 0]]
        found = np.searchsorted(self._areas, np.concatenate(levels))
        return np.bincount(found, minlength=len(self._areas)).astype(float)


def _checks(indices: Ints, count: float) -> Iterator[tuple[int, int]]:
    """Splits reports into ever longer stretches, and gives the first and the last of each."""
    start = 0
    while start < len(indices):
        stop = min(start + max(1, int((count + start) * (_AGAIN - 1))), len(indices))
        yield int(indices[start]), int(indices[stop - 1])
        start = stop
