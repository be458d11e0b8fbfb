"""Made-up streams of counts, and the two methods that are run on them."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from scipy import stats

from monitor.settings.signals import SignalSettings
from monitor.signals.areas import REGIONS, area_number
from monitor.signals.history import DAY, LOOKBACK_DAYS, MINUTES, History
from monitor.signals.statistics.alarms import Alarm, Reports
from monitor.signals.statistics.baseline import Stream
from monitor.signals.statistics.events import search_day
from monitor.signals.statistics.rises import weight
from monitor.signals.statistics.traffic import Traffic

SETTINGS = SignalSettings()
WEEK = np.array([1.2, 1.1, 1.05, 1.05, 1, 0.75, 0.85])
# Posts come twice as fast at the day's peak as in its trough.
CYCLE = 1 + np.sin(np.arange(MINUTES) * 2 * np.pi / MINUTES) / 3
CYCLE /= CYCLE.sum()


def regions(count: int) -> np.ndarray:
    """So many made-up regions, ten to a country."""
    codes = (f"{chr(65 + n // 260)}{chr(65 + n // 10 % 26)}-{n % 10}" for n in range(count))
    return np.array([area_number(code) for code in codes])


@dataclass
class Counts:
    """`reports` is by term, area and day. `posts` is each day's traffic, NaN where the day is missing."""

    reports: np.ndarray
    areas: np.ndarray
    posts: np.ndarray | None = None
    doubts: np.ndarray | None = None
    seed: int = 0
    # Further reports of the first term, which `reports` does not hold.
    extra: Reports = field(default_factory=lambda: Reports(np.empty(0), np.empty(0, int)))

    def history(self, reports: np.ndarray, doubts: np.ndarray) -> History:
        """With a row for each country and for the world, and empty days before the first."""
        areas = np.unique([0, *self.areas, *(self.areas & ~REGIONS)])
        holds = (areas[:, None] == self.areas) | (areas[:, None] == self.areas & ~REGIONS)
        holds[0] = True
        rows = np.pad(holds.astype(float) @ reports, ((0, 0), (0, 0), (LOOKBACK_DAYS, 0)))
        doubts = np.pad(doubts, ((0, 0), (LOOKBACK_DAYS, 0)))
        mentions, terms = rows[:, 0] + doubts, np.arange(len(rows))
        keys = np.repeat(terms, len(areas)), np.tile(areas, len(terms))
        figures = np.concatenate(rows), mentions, doubts, mentions.sum(axis=0) - mentions
        return History(-LOOKBACK_DAYS, list(map(str, terms)), *keys, *figures)

    def times(self, term: int, day: int) -> Reports:
        chance, counts = np.random.default_rng([self.seed, term, day]), self.reports[term, :, day]
        minutes = np.searchsorted(CYCLE.cumsum(), chance.random(counts.sum()))
        own = (self.extra.times // DAY == day) & (term == 0)
        times = np.append(day * DAY + 60 * (minutes + chance.random(len(minutes))), self.extra.times[own])
        areas = np.append(np.repeat(self.areas, counts), self.extra.areas[own])
        return Reports(np.sort(times), areas[np.argsort(times)])


def ours(counts: Counts, first: int, settings: SignalSettings = SETTINGS) -> list[tuple[int, Alarm]]:
    """The terms and the signals of the days from `first` on."""
    reports, days = counts.reports.copy(), counts.reports.shape[2]
    np.add.at(
        reports[0],
        (np.searchsorted(counts.areas, counts.extra.areas), (counts.extra.times // DAY).astype(int)),
        1,
    )
    doubts = np.zeros((len(reports), days)) if counts.doubts is None else counts.doubts
    history = counts.history(reports, doubts)
    whole = counts.history(reports.sum(axis=0, keepdims=True), doubts.sum(axis=0, keepdims=True))
    posts = np.full(days, 1e6) if counts.posts is None else counts.posts
    minutes = {day: CYCLE * posts[day] for day in range(days)}
    family = (weight(history.reports) * (history.reports > 0)).sum(axis=0)[LOOKBACK_DAYS:]
    models = {day: {"model": day * DAY} for day in range(days)}

    known, signals = defaultdict(list), []
    for day in range(first, days):
        stream = Stream(Traffic(minutes, day - LOOKBACK_DAYS, day), models, whole, dict(enumerate(family)))

        def reports_of(term: str, day: int = day) -> Reports:
            two_days = (counts.times(int(term), each) for each in range(max(day - 1, 0), day + 1))
            return Reports(*map(np.concatenate, zip(*two_days, strict=True)))

        for term, alarms, events in search_day(day, history, stream, reports_of, known.__getitem__, settings):
            known[term] = [*known[term][-200:], *alarms]
            signals += [(int(term), event) for event in events]
    return signals


def episomer(counts: np.ndarray, regions_tested: int = 1) -> np.ndarray:
    """Whether each day of each row is an alarm, by episomer's reweighted EARS with its defaults.

    It has no limit where the week before is flat, and gives no alarm there.
    """
    n = 7
    weeks = np.lib.stride_tricks.sliding_window_view(counts[..., :-1].astype(float), n, axis=-1)
    others = np.stack([np.delete(weeks, day, axis=-1).std(axis=-1, ddof=1) for day in range(n)], axis=-1)
    with np.errstate(all="ignore"):
        residuals = (weeks - weeks.mean(axis=-1, keepdims=True)) / (others * np.sqrt(1 - 1 / n))
        cutoff = stats.t.ppf(0.95, n - 2)
        weights = np.where(residuals > cutoff, (cutoff / residuals) ** 4, 1)
        weights *= n / weights.sum(axis=-1, keepdims=True)
    mean = (weights * weeks).mean(axis=-1)
    deviation = np.sqrt((weights * (weeks - mean[..., None]) ** 2).sum(axis=-1) / (n - 1))
    limit = mean + stats.t.ppf(1 - 0.025 / regions_tested, n - 1) * deviation * np.sqrt(1 + 1 / n)
    alarms = (counts[..., n:] > limit) & (weeks.std(axis=-1) > 0)
    return np.concatenate([np.zeros((*counts.shape[:-1], n), bool), alarms], axis=-1)


def starts(alarms: np.ndarray) -> np.ndarray:
    """Alarms folded into events as ours are: one goes on until two days have had none."""
    before = np.pad(alarms, [(0, 0)] * (alarms.ndim - 1) + [(2, 0)])
    return alarms & ~before[..., :-2] & ~before[..., 1:-1]
