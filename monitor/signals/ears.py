"""Rises over days: EARS C2 (Hutwagner et al. 2003), with a floor on the deviation and a minimum count."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from monitor.settings.signals import SignalSettings
from monitor.signals.history import DAY, MINUTES, Floats, History, Traffic

# The days just before are left out, as an outbreak may have begun in them.
_GUARD_DAYS = 2
# A day this many robust deviations above the median was an outbreak, and would hide the next one.
_OUTLIER = 5
# After a change of model, the term's mentions have to be this many deviations up as well.
_MENTION_DEVIATIONS = 2.5


@dataclass(frozen=True)
class Band:
    """At several times: what a window was expected to hold, and the count past which it is an alarm."""

    expected: Floats
    limit: Floats

    def at(self, index: int) -> tuple[float, float]:
        return float(self.expected[index]), float(self.limit[index])


def ears(counts: Floats, growth: Floats, deviations: float) -> Band:
    """The band of a day after `counts`, for each `growth` of the traffic since.

    The deviation is never taken for less than a Poisson count's, or than 1.
    """
    expected = np.maximum(counts.mean() * growth, (growth - 1) / len(counts))
    deviation = np.maximum(counts.std(ddof=1) * growth, np.sqrt(np.maximum(expected, 1)))
    return Band(expected, expected + deviations * deviation)


def baseline_days(day: int, history: History, traffic: Traffic, settings: SignalSettings) -> dict[int, float]:
    """The days to compare with, each with its scale. Fewer than `min_days` is too little history."""
    usable = {each: scale for each, scale in traffic.usable_before(day).items() if each in history.models}
    models = history.models.get(day, {}).keys()
    alike = [each for each in usable if len(models) == 1 and history.models[each].keys() == models]
    candidates = alike if len(alike) >= settings.min_days else list(usable)
    days = [each for each in candidates if each < day - _GUARD_DAYS][: settings.baseline_days]
    if len(days) < settings.min_days:
        return {each: usable[each] for each in candidates[-settings.min_days :]}
    counts = np.array([history.reports.get(each, 0) * usable[each] for each in days])
    median = np.median(counts)
    spread = max(1, median**0.5, 1.4826 * np.median(abs(counts - median)))
    calm = [each for each, count in zip(days, counts, strict=True) if count <= median + _OUTLIER * spread]
    return {each: usable[each] for each in (calm if len(calm) >= settings.min_days else days)}


def daily_band(
    day: int, times: Floats, history: History, traffic: Traffic, settings: SignalSettings
) -> Band | None:
    """The day's band as it stood at each of `times`, in order. None with too little history.

    It grows once the day has had more traffic than a usual one. It never shrinks, so less traffic is no rise.
    """
    days = baseline_days(day, history, traffic, settings)
    if len(days) < settings.min_days:
        return None

    def scaled(counts: Mapping[int, float]) -> Floats:
        return np.array([counts.get(each, 0) * scale for each, scale in days.items()])

    progress = np.arange(1, len(times) + 1) / len(times)
    mentions, usual_mentions = history.mentions.get(day, 0), scaled(history.mentions)
    usual_plain = scaled({each: traffic.total(each) for each in days}).mean()
    usual_others = scaled(history.task_mentions).mean() - usual_mentions.mean()
    if usual_plain >= usual_mentions.mean() / 5:
        so_far = traffic.two_days(day)[0][MINUTES:].cumsum()[(times % DAY // 60).astype(int)]
        growth = (so_far + 2) / (usual_plain + 2)
    elif usual_others >= 30:  # A stream filtered by keyword: the task's other terms show its traffic.
        growth = (history.task_mentions.get(day, 0) - mentions) * progress / usual_others
    else:
        growth = np.ones(len(times))
    growth = np.maximum(growth, 1)

    band = ears(scaled(history.reports), growth, settings.deviations)
    limit = np.maximum(band.limit, settings.min_count - 1)
    if len({model for each in (day, *days) for model in history.models.get(each, ())}) > 1:
        # Another model finds more reports among the same posts, while an outbreak brings more posts.
        unexplained = mentions * progress > ears(usual_mentions, growth, _MENTION_DEVIATIONS).limit
        limit = np.where(unexplained, limit, np.maximum(limit, history.reports.get(day, 0)))
    return Band(band.expected, limit)
