"""What the detectors look at: the stream as a whole, and the daily counts of one term."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

DAY = 86_400
MINUTES = 1440
# How far before a day its baseline may reach, when days are missing.
LOOKBACK_DAYS = 30

# A silence is an outage once it lasts this many minutes, and this many times the stream's usual pause.
_OUTAGE_MINUTES, _OUTAGE_PAUSES = 10, 15
# The usual pause is the median of at least this many, where there are so many.
_FEWEST_PAUSES = 9
# A day is missing if the stream was seen for less than this share of its usual time.
_USABLE = 0.6


@dataclass(frozen=True)
class History:
    """One term of one task, by day.

    `reports` are collapsed. `mentions` are the posts that hold the term, reports or not, and `task_mentions`
    those that hold any term of the task, less the terms that overlap this one. `models` has, for each day
    on which the task ran, when each of its models first judged a post of that day.
    """

    reports: Mapping[int, int]
    mentions: Mapping[int, float]
    task_mentions: Mapping[int, float]
    models: Mapping[int, Mapping[str, float]]


class Traffic:
    """When the stream was seen, and how much of it there was, from day `first` to day `last`.

    `days` gives, for each minute of a day, the posts that held no keyword, or NaN if no post came at all.
    """

    def __init__(self, days: Mapping[int, Floats], first: int, last: int) -> None:
        self._first = first
        silent = np.full(MINUTES, np.nan)
        posts = np.stack([days.get(day, silent) for day in range(first, last + 1)])
        self._posts = np.nan_to_num(posts)
        self._seen = _bridge_pauses(~np.isnan(posts))
        self._minutes: list[int] = self._seen.sum(axis=1).tolist()
        self._totals: list[float] = self._posts.sum(axis=1).tolist()

    def minutes_seen(self, day: int) -> int:
        return self._minutes[day - self._first]

    def total(self, day: int) -> float:
        return self._totals[day - self._first]

    def two_days(self, day: int) -> tuple[Floats, NDArray[np.bool_]]:
        """For each minute of the day before and of the day: its posts, and whether the stream was seen."""
        rows = slice(day - 1 - self._first, day + 1 - self._first)
        return self._posts[rows].ravel(), self._seen[rows].ravel()

    def usable_before(self, day: int) -> dict[int, float]:
        """The earlier days that are not missing, latest first, each with what scales it to a usual day."""
        seen = {each: self.minutes_seen(each) for each in range(day - 1, day - 1 - LOOKBACK_DAYS, -1)}
        # The median minute's day, so that days with a few stray posts do not set the standard.
        lengths = np.sort(list(seen.values()))
        usual = int(lengths[np.searchsorted(lengths.cumsum(), lengths.sum() / 2)])
        return {each: usual / minutes for each, minutes in seen.items() if minutes > _USABLE * usual}

    def outages(self) -> list[tuple[int, int]]:
        """When the stream was not seen, as starts and ends, before its first post and after its last too."""
        edges = np.flatnonzero(np.diff(self._seen.ravel(), prepend=True, append=True))
        times = (self._first * DAY + edges * 60).tolist()
        return list(zip(times[::2], times[1::2], strict=True))


def _bridge_pauses(active: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The active minutes, and those of the pauses too short to be outages. A silent day is never bridged.

    The usual pause is taken from before the last day, or else an outbreak on a quiet stream would turn all
    the quiet before it into an outage.
    """
    minutes = np.flatnonzero(active)
    seen = active.flatten()
    if len(minutes) > 1:
        pauses = np.diff(minutes)
        usual = np.median(pauses[: max(int(active[:-1].sum()) - 1, _FEWEST_PAUSES)])
        bridged = pauses <= max(_OUTAGE_MINUTES, _OUTAGE_PAUSES * float(usual))
        seen[minutes[0] : minutes[-1]] |= np.repeat(bridged, pauses)
    return seen.reshape(active.shape) & active.any(axis=1, keepdims=True)
