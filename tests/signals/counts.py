"""The detectors on made-up counts, with no posts and no state."""

import numpy as np

from monitor.settings.signals import SignalSettings
from monitor.signals.areas import area_number, holds, parent
from monitor.signals.history import DAY, LOOKBACK_DAYS, MINUTES, History
from monitor.signals.statistics.alarms import Reports
from monitor.signals.statistics.baseline import Stream
from monitor.signals.statistics.events import search_day
from monitor.signals.statistics.traffic import Traffic

STEADY = [10, 12, 9, 11, 8, 10, 13, 10, 9, 11]


def signals(daily, *, extra=(), plain=None, down=(), models=None, first=0, family=1, settings=None, **by_day):
    """The events of evenly spread reports, from the day `first` on.

    `daily` and `extra` (times) may be by place. `plain` is a day's other posts a minute. `down` are outages.
    """
    daily, extra = (each if isinstance(each, dict) else {"": each} for each in (daily, extra))
    days = range(len(next(iter(daily.values()))))
    timed = [(at, area_number(place)) for place, times in extra.items() for at in times] + [
        (day * DAY + (n + (0.5 + 0.618 * order) % 1) * DAY / count, area_number(place))
        for order, (place, counts) in enumerate(daily.items())
        for day, count in enumerate(counts)
        for n in range(count)
    ]
    timed = sorted(each for each in timed if not any(start <= each[0] / DAY < end for start, end in down))
    times, where = np.array([at for at, _ in timed]), np.array([area for _, area in timed], int)
    posts = np.concatenate([np.ones(MINUTES) * (plain or {}).get(day, 20) for day in days])
    for start, end in down:
        posts[int(start * MINUTES) : int(end * MINUTES)] = np.nan
    history = _history(times, where, len(days), **by_day)
    models = {day: (models or {}).get(day, {"first": day * DAY}) for day in days}
    known, events = [], []
    for day in days[first:]:
        traffic = Traffic(dict(enumerate(posts.reshape(-1, MINUTES))), -LOOKBACK_DAYS, days[-1])
        stream = Stream(traffic, models, history, dict.fromkeys(days, family))
        own = (times >= (day - 1) * DAY) & (times < (day + 1) * DAY)
        reports_of, known_of = {"flu": Reports(times[own], where[own])}.get, {"flu": known}.get
        for found in search_day(day, history, stream, reports_of, known_of, settings or SignalSettings()):
            known += found.alarms
            events += found.events
    return events


def kinds(events):
    return [(event.kind, int(event.at // DAY)) for event in events]


def burst(day, second=DAY / 2, count=40):
    return day * DAY + second + 5 * np.arange(count)


def _history(times, where, days, mentions=None, doubts=None, others=None):
    areas = np.unique([0, *where, *parent(where)])
    columns = (times // DAY).astype(int) + LOOKBACK_DAYS
    reports = np.array(
        [np.bincount(columns, [holds(area, each) for each in where], LOOKBACK_DAYS + days) for area in areas]
    )

    def row(given, usual):
        values = np.zeros(reports.shape[1]) + usual
        values[[LOOKBACK_DAYS + day for day in given or {}]] = list((given or {}).values())
        return values[None]

    figures = row(mentions, 40 + reports[0]), row(doubts, 0), row(others, 0)
    return History(-LOOKBACK_DAYS, ["flu"], np.zeros_like(areas), areas, reports, *figures)
