"""From counts past their limits to one signal an event."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from monitor.settings.signals import SignalSettings
from monitor.signals.bursts import burst_band, recent_counts
from monitor.signals.ears import daily_band
from monitor.signals.history import DAY, Floats, History, Traffic

RISE, BURST = KINDS = ("rise", "burst")
# A rise has ended after this many days within the band. Missing days do not count.
_CALM_DAYS = 2


@dataclass(frozen=True)
class Alarm:
    """A count that passed its limit `at` some report, and was last past it at `until`."""

    kind: str
    at: float
    until: float
    observed: int
    expected: float
    limit: float


def find_alarms(
    day: int, times: Floats, history: History, traffic: Traffic, settings: SignalSettings
) -> list[Alarm]:
    """The day's alarms, in order. `times` are those of the term's reports, the day before's too, in order.

    Each report is weighed against what came before it, so the day need not be over.
    """
    first = np.searchsorted(times, day * DAY)
    today = times[first:]
    if not len(today):
        return []
    alarms: list[Alarm] = []

    recent = recent_counts(times, settings)[first:]
    short = burst_band(day, today, times, history, traffic, settings)
    for index in np.flatnonzero(recent > short.limit).tolist():
        at = float(today[index])
        if alarms and at - alarms[-1].until <= settings.burst_baseline_minutes * 60:
            alarms[-1] = replace(alarms[-1], until=at)
        else:
            alarms.append(Alarm(BURST, at, at, int(recent[index]), *short.at(index)))

    if daily := daily_band(day, today, history, traffic, settings):
        # Reports that are about to make a burst would else be signalled twice, seconds apart.
        crowding = (recent > short.limit / 2) & (recent <= short.limit)
        for index in np.flatnonzero((np.arange(1, len(today) + 1) > daily.limit) & ~crowding)[:1]:
            at = float(today[index])
            alarms.append(Alarm(RISE, at, at, int(index) + 1, *daily.at(index)))
    return sorted(alarms, key=lambda alarm: alarm.at)


def new_events(
    alarms: Sequence[Alarm],
    earlier: Sequence[Alarm],
    signalled: Sequence[Alarm],
    traffic: Traffic,
    settings: SignalSettings,
) -> list[Alarm]:
    """Those of a day's alarms that start an event: they continue no alarm, and repeat no signal.

    `earlier` are the term's alarms on the days before. A signal may lie after an alarm, as posts come in any
    order. A rise within a day of a burst is the burst's own reports.
    """
    events = []
    for index, alarm in enumerate(alarms):
        if alarm.kind == BURST:
            pause = settings.burst_baseline_minutes * 60
            near = {BURST: (alarm.at - pause, alarm.until + pause)}
        else:
            day = int(alarm.at // DAY)
            calm = list(traffic.usable_before(day))[:_CALM_DAYS]
            near = {
                RISE: (min([day - _CALM_DAYS, *calm]) * DAY, (day + 1 + _CALM_DAYS) * DAY),
                BURST: (alarm.at - DAY, alarm.at),
            }
        if not any(
            other.kind in near and other.until >= near[other.kind][0] and other.at <= near[other.kind][1]
            for other in (*earlier, *alarms[:index], *signalled)
        ):
            events.append(alarm)
    return events
