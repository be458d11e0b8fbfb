"""From counts past their limits to one signal an event."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from monitor.settings.signals import SignalSettings
from monitor.signals.areas import holds
from monitor.signals.history import DAY, History
from monitor.signals.kinds import BURST, RISE
from monitor.signals.statistics.alarms import Alarm, Moment, Reports, TermDay
from monitor.signals.statistics.baseline import Stream, fit
from monitor.signals.statistics.bursts import Bursts
from monitor.signals.statistics.rises import Rises

# A rise has ended after this many days within the band. Missing days do not count.
_CALM_DAYS = 2


class Found(NamedTuple):
    """A term's alarms of one day, and those of them that start an event."""

    term: str
    alarms: list[Alarm]
    events: list[Alarm]


def search_day(
    day: int,
    history: History,
    stream: Stream,
    reports_of: Callable[[str], Reports],
    known_of: Callable[[str], Sequence[Alarm]],
    settings: SignalSettings,
) -> Iterator[Found]:
    """For the terms that have any. `known_of` gives a term's alarms of earlier days, and its signals.

    All series are screened at once by their daily counts. Only then are single reports looked at.
    """
    baseline = fit(day, history, stream, settings)
    rises = Rises(baseline, history, stream, settings) if baseline else None
    detectors = rises, Bursts(day, stream, settings)
    suspects = rises.suspects() if rises else np.empty(0, int)
    calm_since = min([day - _CALM_DAYS, *list(stream.traffic.usable_before(day))[-_CALM_DAYS:]]) * DAY
    two_days = history.reports[history.worlds, history.up_to(day)][:, -2:].sum(axis=1)
    for term in np.union1d(np.flatnonzero(two_days >= settings.min_count), history.term[suspects]).tolist():
        name = history.terms[term]
        term_day = TermDay(day, term, reports_of(name), history, detectors, settings)
        if moments := term_day.moments(suspects[history.term[suspects] == term]):
            yield Found(name, *_events(moments, known_of(name), calm_since, settings))


def _events(
    moments: Sequence[Moment], known: Sequence[Alarm], calm_since: float, settings: SignalSettings
) -> tuple[list[Alarm], list[Alarm]]:
    """An alarm goes on with an event of its own area, is part of another area's, or starts one.

    A known signal may lie after an alarm, as posts come in any order. A rise within a day of a burst is the
    burst's own reports.
    """
    alarms: list[Alarm] = []
    events = []
    for moment in moments:
        alarm, pause = moment.alarm, settings.burst_baseline_minutes * 60
        near = (
            {BURST: (alarm.at - pause, alarm.until + pause)}
            if alarm.kind == BURST
            else {
                RISE: (calm_since, (alarm.at // DAY + 1 + _CALM_DAYS) * DAY),
                BURST: (alarm.at - DAY, alarm.at),
            }
        )
        going_on = [
            other
            for other in (*known, *alarms)
            if other.kind in near and other.until >= near[other.kind][0] and other.at <= near[other.kind][1]
        ]
        same = [other for other in going_on if other.area == alarm.area]
        if today := [other for other in same if other.kind == alarm.kind and other in alarms]:
            alarms[alarms.index(today[-1])] = replace(today[-1], until=max(today[-1].until, alarm.until))
        elif same:
            alarms.append(alarm)
        elif not _is_told(moment, {other.area for other in going_on}):
            alarms.append(alarm)
            events.append(alarm)
    return alarms, events


def _is_told(moment: Moment, open_areas: set[int]) -> bool:
    """Whether the events of areas around the alarm's, or inside it, account for it."""
    alarm, glance, height = moment
    area = int(np.searchsorted(glance.areas, alarm.area))
    others = np.flatnonzero(np.isin(glance.areas, list(open_areas))).tolist()
    outer = [other for other in others if holds(glance.areas[other], alarm.area)]
    if any(height <= max(glance.ratio_around(area, other), 1) for other in outer):
        return True
    inner = [other for other in others if holds(alarm.area, glance.areas[other])]
    # A disaster is talked of far beyond its place, so the wider burst is always its echo.
    return bool(inner) and (
        alarm.kind == BURST or glance.is_explained(area, inner, alarm.observed - alarm.limit)
    )
