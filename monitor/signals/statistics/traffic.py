"""The stream as a whole: when it was seen, and how much of it there was."""

from collections.abc import Mapping

import numpy as np

from monitor.signals.history import DAY, LOOKBACK_DAYS, MINUTES, Flags, Floats

# A silence is an outage once it lasts this many minutes, and this many times the stream's usual pause.
_OUTAGE_MINUTES, _OUTAGE_PAUSES = 10, 15
# The usual pause is the median of at least this many, where there are so many.
_FEWEST_PAUSES = 9
# A day is missing if the stream was seen for less than this share of its usual time.
_USABLE = 0.6


class Traffic:
    """From day `first` to day `last`. It is measured by the posts that held no keyword.

    `days` gives, for each minute of a day, the authors of such posts, or NaN if no post came at all. `crowds`
    gives, for each hour, the people so far that day, copies left out. It has all days or none, as
    release 1.0 kept no crowds. The stream is taken for seen at the minute `present`.
    """

    def __init__(
        self,
        days: Mapping[int, Floats],
        first: int,
        last: int,
        crowds: Mapping[int, Floats] | None = None,
        present: int | None = None,
    ) -> None:
        self._first = first
        silent = np.full(MINUTES, np.nan)
        posts = np.stack([days.get(day, silent) for day in range(first, last + 1)])
        self._posts = np.nan_to_num(posts)
        active = ~np.isnan(posts)
        if present and first <= present // MINUTES <= last:
            active.flat[present - first * MINUTES] = True
        self._seen = _bridge_pauses(active)
        self._minutes: list[int] = self._seen.sum(axis=1).tolist()
        self._totals: list[float] = self._posts.sum(axis=1).tolist()
        self._crowds = crowds or {}

    def minutes_seen(self, day: int) -> int:
        return self._minutes[day - self._first]

    def total(self, day: int) -> float:
        return float(self._crowds[day][-1]) if day in self._crowds else self._totals[day - self._first]

    def so_far(self, day: int, times: Floats) -> Floats:
        """The day's total as it stood at each of these times.

        The hour under way is reckoned from its posts, so that a replay gives what a live run gave. A time
        on the full hour has likely been rounded, and takes that hour whole.
        """
        posts = np.append(0, self._posts[day - self._first].cumsum())
        until_then: Floats = posts[(times % DAY // 60).astype(int) + 1]
        if day not in self._crowds:
            return until_then
        hours = (times % DAY // 3600).astype(int) + (times % 3600 == 0)
        people_a_post: Floats = (np.append(0, self._crowds[day])[hours] + 1) / (posts[hours * 60] + 1)
        return until_then * people_a_post

    def two_days(self, day: int) -> tuple[Floats, Flags]:
        """For each minute of the day before and of the day: its posts, and whether the stream was seen."""
        rows = slice(day - 1 - self._first, day + 1 - self._first)
        return self._posts[rows].ravel(), self._seen[rows].ravel()

    def usable_before(self, day: int) -> dict[int, float]:
        """The earlier days that are not missing, in order, each with how much of a usual day it saw."""
        seen = {each: self.minutes_seen(each) for each in range(day - LOOKBACK_DAYS, day)}
        # The median minute's day, so that days with a few stray posts do not set the standard.
        lengths = np.sort(list(seen.values()))
        usual = int(lengths[np.searchsorted(lengths.cumsum(), lengths.sum() / 2)])
        return {each: minutes / usual for each, minutes in seen.items() if minutes > _USABLE * usual}

    def outages(self) -> list[tuple[int, int]]:
        """When the stream was not seen, as starts and ends, before its first post and after its last too."""
        edges = np.flatnonzero(np.diff(self._seen.ravel(), prepend=True, append=True))
        times = (self._first * DAY + edges * 60).tolist()
        return list(zip(times[::2], times[1::2], strict=True))


def _bridge_pauses(active: Flags) -> Flags:
    """The active minutes, and those of the pauses too short to be outages. A silent day is never bridged.

    The usual pause is taken from before the last day, or else an outbreak on a quiet stream would turn all
    the quiet before it into an outage. On a thin stream, hours that are always quiet count for little.
    """
    minutes, days = np.flatnonzero(active), active.any(axis=1, keepdims=True)
    seen = active.flatten()
    if len(minutes) > 1:
        pauses = np.diff(minutes)
        usual = np.median(pauses[: max(int(active[:-1].sum()) - 1, _FEWEST_PAUSES)])
        lengths = pauses.astype(float)
        if usual > 1 and days.sum() > 2:
            busyness = np.tile(active.sum(axis=0) * MINUTES / len(minutes), len(active))
            lengths = np.minimum(lengths, np.diff(busyness.cumsum()[minutes]))
        bridged = lengths <= max(_OUTAGE_MINUTES, _OUTAGE_PAUSES * float(usual))
        seen[minutes[0] : minutes[-1]] |= np.repeat(bridged, pauses)
    return seen.reshape(active.shape) & days
