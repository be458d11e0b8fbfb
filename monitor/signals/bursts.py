"""Bursts within minutes: a short-term count over a long-term one, as in USGS's Tweet Earthquake Dispatch."""

import numpy as np

from monitor.settings.signals import SignalSettings
from monitor.signals.ears import Band
from monitor.signals.history import DAY, MINUTES, Floats, History, Traffic

# A time that is a multiple of this has likely been rounded, to the hour or the day say.
_ROUND_SECONDS = 300


def recent_counts(times: Floats, settings: SignalSettings) -> Floats:
    """At each report, how many the short window holds, itself included.

    Reports that share a round time count as one, as they may have been made hours apart.
    """
    before = np.searchsorted(times, times - settings.burst_minutes * 60, "right")
    piled = (times % _ROUND_SECONDS == 0) & (np.diff(times, prepend=np.nan) == 0)
    so_far = np.append(0.0, np.cumsum(~piled))
    counts: Floats = so_far[1:] - so_far[before]
    return counts


def burst_band(
    day: int, at: Floats, times: Floats, history: History, traffic: Traffic, settings: SignalSettings
) -> Band:
    """The band of the short window that ends at each time `at` of the day, from the long window before it.

    `times` are the reports' times, in order. Where the stream was seen for under a third of the long window,
    the band is NaN.
    """
    short, long = settings.burst_minutes, settings.burst_baseline_minutes
    origin = (day - 1) * DAY
    posts, seen = traffic.two_days(day)
    firsts = {**history.models.get(day, {}), **history.models.get(day - 1, {})}
    began, *changes = sorted(firsts.values()) or [np.inf]
    seen = seen & (origin + 60 * np.arange(1, 2 * MINUTES + 1) > began)

    now = ((at - origin) // 60).astype(int)
    end = now - short
    start = end - long
    posts_before, seen_before = np.append(0, posts.cumsum()), np.append(0, seen.cumsum())
    minutes = (seen_before[end] - seen_before[start]).astype(float)
    minutes[minutes < long / 3] = np.nan
    reports = np.searchsorted(times, origin + 60 * end) - np.searchsorted(times, origin + 60 * start)
    usual_posts = (posts_before[end] - posts_before[start]) / minutes * (short + 1)
    growth = np.maximum((posts_before[now + 1] - posts_before[end] + 5) / (usual_posts + 5), 1)
    expected = np.maximum(reports * growth, growth - 1) / minutes * short

    # Just after a change of model, any mention might be a report.
    before = day - 1 if traffic.minutes_seen(day - 1) else day
    mentions = history.mentions.get(before, 0) / max(traffic.minutes_seen(before), 1) * short
    level = expected
    for change in changes:
        mixed = (change <= at) & (change > origin + 60 * start)
        level = np.where(mixed, np.maximum(level, mentions), level)
    return Band(expected, settings.burst_ratio * level + settings.min_count - 0.5)
