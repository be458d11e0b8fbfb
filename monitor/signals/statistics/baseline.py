"""What each series is expected to count on a day, and how far it may stray, from the weeks before.

A count is negative binomial, with the mean: its series' rate x the stream's traffic x a weekday's factor.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from monitor.settings.signals import SignalSettings
from monitor.signals.areas import REGIONS, parent
from monitor.signals.history import LOOKBACK_DAYS, Flags, Floats, History, Ints
from monitor.signals.statistics.traffic import Traffic
from monitor.signals.statistics.weekdays import weekday_factors

# The days just before are left out, as an outbreak may have begun in them.
_GUARD_DAYS = 2
# A day this many robust deviations above the median was an outbreak, and would hide the next one.
_OUTLIER = 4.5
# What an area's parent suggests for it weighs as much as this many reports of its own.
_BORROWED = 2
# A thin day that this many silent ones cut off from the present holds stray dates.
_GAP_DAYS = 3
RECENT_DAYS = 7


@dataclass(frozen=True)
class Stream:
    """What the terms of a task share.

    `models` has, for each day on which the task ran, when each of its models first judged a post. `whole` is
    the history of all its terms as one. `family` is, by day, the summed weight of the series of all tasks.
    """

    traffic: Traffic
    models: Mapping[int, Mapping[str, float]]
    whole: History
    family: Mapping[int, float]


@dataclass(frozen=True)
class Baseline:
    """Of one day. `seen` says which of the last `RECENT_DAYS`, this day last, are not missing.

    For each series, `expected` has those days, and is NaN with too little history.
    `least` is the lowest mean to reckon with. As shares of the mean squared, `varying` is the variance of the
    rate from day to day, and `unsure` that of its estimate.

    For each term, `exposure` has the weight of the days compared with, as a multiple of this day's, and is 0
    for the others. `level` is the usual traffic, which `plain` posts show, or else the `other` terms.
    """

    day: int
    seen: Flags
    expected: Floats
    least: Floats
    varying: Floats
    unsure: Floats
    exposure: Floats
    level: Floats
    plain: Flags
    other: Flags


def baseline_days(day: int, stream: Stream, settings: SignalSettings) -> tuple[dict[int, float], list[int]]:
    """The usable days, and those of them to compare with. Fewer than `min_days` is too little history."""
    strays_until = _last_stray_day(day, stream)
    usable = {
        each: seen
        for each, seen in stream.traffic.usable_before(day).items()
        if each in stream.models and each > strays_until
    }
    models = stream.models.get(day, {}).keys()
    alike = [each for each in usable if len(models) == 1 and stream.models[each].keys() == models]
    candidates = alike if len(alike) >= settings.min_days else list(usable)
    days = [each for each in candidates if each < day - _GUARD_DAYS][-settings.baseline_days :]
    return usable, days if len(days) >= settings.min_days else candidates[: settings.min_days]


def fit(day: int, history: History, stream: Stream, settings: SignalSettings) -> Baseline | None:
    """None with too little history."""
    usable, days = baseline_days(day, stream, settings)
    if len(days) < settings.min_days:
        return None
    window = np.arange(day - LOOKBACK_DAYS, day + 1)
    seen = np.array([usable.get(each, 0) for each in window[:-1].tolist()] + [1])
    compared = np.isin(window, days)
    counts, whole = history.reports[:, history.up_to(day)], stream.whole.reports[:, stream.whole.up_to(day)]

    task_traffic, *_ = _traffic(day, stream.whole, stream.traffic, seen)
    traffic, level, plain, other = _traffic(day, history, stream.traffic, seen)
    weekdays = weekday_factors(whole[:1], task_traffic * compared, np.ones(len(window)))
    exposure = traffic * weekday_factors(counts[history.worlds], traffic * compared, weekdays)
    exposure = exposure / exposure[:, -1:]

    rate, least, varying, unsure = rates = np.full((4, len(counts)), np.nan)
    rows = history.worlds
    rates[:, rows] = _rates(counts[rows][:, compared], exposure[:, compared], rows)
    # Before the first report with a place, the areas' zeros may only mean that no places were looked for.
    compared_areas = compared & np.logical_or.accumulate(whole[1:].any(axis=0))
    if compared_areas.sum() >= settings.min_days:
        shares = _shares(history.area, stream.whole.area, whole[:, compared_areas].sum(axis=1))
        regional = history.area & REGIONS > 0
        for rows in (np.flatnonzero((history.area > 0) & ~regional), np.flatnonzero(regional)):
            term = history.term[rows]
            prior = rate[history.find(term, parent(history.area[rows]))] * shares[rows]
            own = counts[rows][:, compared_areas], exposure[:, compared_areas][term]
            rates[:, rows] = _rates(*own, term, prior)
    expected = rate[:, None] * exposure[:, -RECENT_DAYS:][history.term]
    recent = seen[-RECENT_DAYS:] > 0
    return Baseline(day, recent, expected, least, varying, unsure, exposure * compared, level, plain, other)


def _last_stray_day(day: int, stream: Stream) -> int:
    """Strays are cut off by silence, and their days hold under five people or a tenth of a later day's."""
    days = range(day - LOOKBACK_DAYS, day + 1)
    plain = np.array([stream.traffic.total(each) for each in days])
    crowds = plain + stream.whole.mentions[0, stream.whole.up_to(day)]
    active = np.append(
        np.flatnonzero([stream.traffic.minutes_seen(each) for each in days[:-1]]), len(days) - 1
    )
    for before in active[:-1][np.diff(active) > _GAP_DAYS][::-1].tolist():
        if crowds[: before + 1].max() < max(5, crowds[before + 1 :].max() / 10):
            return days[int(before)]
    return days[0] - 1


def _traffic(
    day: int, history: History, traffic: Traffic, seen: Floats
) -> tuple[Floats, Floats, Flags, Flags]:
    """For each term: how much of the stream each day saw, the usual amount of late, and what measures it.

    It is the median of the week around a day, but a recent day that had more counts for what it had.
    """
    days = np.flatnonzero(seen[:-1])
    columns = days + history.up_to(day).start
    posts = np.array([traffic.total(each) for each in (days + day - LOOKBACK_DAYS).tolist()])
    others = history.others[:, columns]
    plain = posts.mean() >= history.mentions[:, columns].mean(axis=1) / 5
    other = ~plain & (others.mean(axis=1) >= 30)
    daily = np.select([plain[:, None], other[:, None]], [posts, others], 0) / seen[days] + 2

    medians = np.median(sliding_window_view(daily, min(7, len(days)), axis=1), axis=2)
    smooth = medians[:, np.clip(np.arange(len(days)) - 3, 0, medians.shape[1] - 1)]
    smooth = np.where((days > LOOKBACK_DAYS - RECENT_DAYS) & (daily > 1.2 * smooth), daily, smooth)
    amounts = np.zeros((len(daily), len(seen)))
    amounts[:, days], amounts[:, -1] = smooth * seen[days], medians[:, -1]
    return amounts, medians[:, -1], plain, other


def _shares(areas: Ints, known: Ints, totals: Floats) -> Floats:
    """Each area's share of its parent's reports, by the `totals` of the `known` areas."""
    own, around = (
        np.minimum(np.searchsorted(known, each), len(known) - 1) for each in (areas, parent(areas))
    )
    shares: Floats = (totals[own] * (known[own] == areas) + 0.5) / (totals[around] + 1)
    return shares


def _rates(counts: Floats, exposure: Floats, group: Ints, prior: Floats | None = None) -> Floats:
    """Each row's rate, and its `least`, `varying` and `unsure`.

    Four weeks tell little of how one series varies, so it goes by its group unless it clearly varies more.
    """
    scaled = counts / exposure
    median = np.median(scaled, axis=1, keepdims=True)
    deviation = 1.4826 * np.median(abs(scaled - median), axis=1, keepdims=True) * exposure
    usual = median * exposure
    calm = counts <= usual + _OUTLIER * np.maximum(deviation, np.sqrt(np.maximum(usual, 1)))
    counts, exposure = counts * calm, exposure * calm
    reports, days, freedom = counts.sum(axis=1), exposure.sum(axis=1), np.maximum(calm.sum(axis=1) - 1, 1)
    rate = reports / days

    fitted = np.maximum(rate[:, None] * exposure, 1e-9)
    # From one day to the next, so that the slow drift of a season does not pass for noise and hide its onset.
    steps = np.diff((counts - fitted) / np.sqrt(fitted), axis=1)
    excess = ((steps**2).sum(axis=1) / (2 * freedom) - 1) * (reports > 0)
    mean = np.maximum(reports / (freedom + 1), 1e-9)
    pooled = np.maximum(np.bincount(group, excess) / np.maximum(np.bincount(group, mean), 1e-9), 0)[group]
    apart = (excess + 1 > (pooled * mean + 1) * (1 + 3.5 * np.sqrt(2 / freedom))) & (mean > 1)
    # The fewer the days that a variance rests on, the more it is widened, as Student's t does.
    support = np.where(apart, freedom, np.bincount(group, freedom * np.minimum(mean, 1))[group] + 1)
    varying = np.where(apart, excess / mean, pooled) * (1 + 10 / np.maximum(support, freedom))

    weight = 0.5
    if prior is not None:
        weight, borrowed = _BORROWED, _BORROWED / np.maximum(np.maximum(prior, rate), 1e-9)
        rate = (reports + borrowed * prior) / (days + borrowed)
    return np.array([rate, np.maximum(rate, 0.5 / days), varying, 1 / (reports + weight)])
