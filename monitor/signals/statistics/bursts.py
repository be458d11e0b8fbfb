"""Bursts within minutes: a short-term count over a long-term one, as in USGS's Tweet Earthquake Dispatch."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from monitor.settings.signals import SignalSettings
from monitor.signals.history import DAY, MINUTES, Floats
from monitor.signals.statistics.baseline import Stream
from monitor.signals.statistics.rises import Band, chance

# A time that is a multiple of this has likely been rounded, to the hour or the day say.
_ROUND_SECONDS = 300
# A series' claim on the false signals, shared out over the windows of a day, which overlap.
_CLAIM, _WINDOWS_A_DAY = 0.1, 4 * MINUTES


def recent_counts(times: Floats, settings: SignalSettings) -> Floats:
    """At each report, how many the short window holds, itself included.

    Reports that share a round time count as one, as they may have been made hours apart.
    """
    before = np.searchsorted(times, times - settings.burst_minutes * 60, "right")
    piled = (times % _ROUND_SECONDS == 0) & (np.diff(times, prepend=np.nan) == 0)
    so_far = np.append(0.0, np.cumsum(~piled))
    counts: Floats = so_far[1:] - so_far[before]
    return counts


@dataclass(frozen=True)
class Usual:
    """Of one series, what a day is expected to count (0 if unknown), and its term's mentions by day."""

    reports: float
    mentions_before: float
    mentions_today: float


class Bursts:
    """The limits of one day's short windows, each from the long window before it."""

    def __init__(self, day: int, stream: Stream, settings: SignalSettings) -> None:
        self._settings = settings
        self._origin = (day - 1) * DAY
        posts, seen = stream.traffic.two_days(day)
        firsts = {**stream.models.get(day, {}), **stream.models.get(day - 1, {})}
        began, *self._changes = sorted(firsts.values()) or [np.inf]
        seen = seen & (self._origin + 60 * np.arange(1, 2 * MINUTES + 1) > began)
        self._posts_before, self._seen_before = np.append(0, posts.cumsum()), np.append(0, seen.cumsum())
        self._minutes_seen = stream.traffic.minutes_seen(day - 1), stream.traffic.minutes_seen(day)
        self._chance = max(float(chance(day, _CLAIM, stream, settings)) / _WINDOWS_A_DAY, 1e-14)

    def band(self, at: Floats, times: Floats, usual: Usual) -> Band:
        """Of the windows that end `at` these times. `times` are those of the series' reports, in order.

        Where the stream was seen for under a third of the long window, the band is NaN.
        """
        settings, origin, posts = self._settings, self._origin, self._posts_before
        short, long = settings.burst_minutes, settings.burst_baseline_minutes
        now = ((at - origin) // 60).astype(int)
        end = now - short
        start = end - long
        minutes = (self._seen_before[end] - self._seen_before[start]).astype(float)
        minutes[minutes < long / 3] = np.nan
        reports = np.searchsorted(times, origin + 60 * end) - np.searchsorted(times, origin + 60 * start)
        usual_posts = (posts[end] - posts[start]) / minutes * (short + 1)
        growth = np.maximum((posts[now + 1] - posts[end] + 5) / (usual_posts + 5), 1)
        expected = np.maximum(reports * growth, growth - 1) / minutes * short

        # Just after a change of model, any mention might be a report.
        before, today = self._minutes_seen
        mentions = usual.mentions_before / before if before else usual.mentions_today / max(today, 1)
        level = expected
        for change in self._changes:
            mixed = (change <= at) & (change > origin + 60 * start)
            level = np.where(mixed, np.maximum(level, mentions * short), level)

        # With a few reports a minute, chance alone would pass the ratio.
        rates, rate_of = np.unique(np.maximum(expected, usual.reports * short / MINUTES), return_inverse=True)
        by_chance = np.nan_to_num(special.pdtrik(1 - self._chance, rates))[rate_of] + 0.5
        # Scheduled posts come in a clump at the same time each day.
        yesterday = np.searchsorted(times, at - DAY + short * 60) - np.searchsorted(
            times, at - DAY - short * 60
        )
        by_ratio = settings.burst_ratio * level + settings.min_count - 0.5
        return Band(expected, np.maximum.reduce([by_ratio, by_chance, 2 * yesterday]))
