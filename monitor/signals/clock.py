"""The time at which a post is counted, if it is."""

from collections import Counter
from collections.abc import Sequence

from monitor.posts.post import Post
from monitor.settings.signals import SignalSettings

REASONS = ("future", "backdated", "undated", "stray")
# How far a device's clock may be off.
_SKEW = 120
# A stream is live once it has kept pace with the clock for this long, until it has not for `_LAPSE`.
_PACE, _LAPSE = 10, 300
# A date is a stray if it is before 1990, or alone in three months while the other months are full.
_EARLIEST, _MONTH, _FULL = 631_152_000, 30 * 86_400, 10


def disorder_seconds(settings: SignalSettings) -> float:
    """A post this far behind an earlier one shows a replay out of order: a live stream would have lost it."""
    return settings.late_minutes * 60 + 5 * _SKEW


class Clock:
    """A post counts at its own time. A future or stray one never does, nor a live stream's backdated one.

    Backdated means far behind the stream, not behind the wall clock, so a backlog counts in full. `position`
    is where the stream was last seen.
    """

    def __init__(self, settings: SignalSettings, position: float = 0) -> None:
        self._settings = settings
        self._position = position
        self._paced_since = self._paced_until = (0.0, 0.0)
        self._months = Counter([position // _MONTH] if position else [])

    def stamp(self, posts: Sequence[Post], now: float) -> tuple[list[float | None], Counter[str]]:
        """Each post's time, or None; and how many were left out, by reason."""
        given = [post.created_at.timestamp() if post.created_at else None for post in posts]
        if possible := sorted(at for at in given if at is not None and at <= now + _SKEW):
            self._advance(possible[len(possible) // 2], now)
        self._months.update(at // _MONTH for at in possible)
        strays = self._stray_months(now)
        earliest = self._position - self._settings.late_minutes * 60 if self._is_live(now) else _EARLIEST
        undated = None if self._settings.stream == "replay" else now
        times = [
            undated
            if at is None
            else at
            if earliest <= at <= now + _SKEW and at // _MONTH not in strays
            else None
            for at in given
        ]
        late = "stray" if earliest == _EARLIEST else "backdated"
        left_out = Counter(
            "undated" if at is None else "future" if at > now + _SKEW else late
            for at, time in zip(given, times, strict=True)
            if time is None
        )
        return times, left_out

    def _stray_months(self, now: float) -> set[float]:
        months = self._months
        if months.total() < _FULL * len(months):
            return set()
        alone = {month for month in months if months[month - 1] + months[month] + months[month + 1] == 1}
        return alone if self._settings.stream == "replay" else alone - {now // _MONTH}

    def _advance(self, median: float, now: float) -> None:
        self._position = max(self._position, median)
        if median >= now - _SKEW:
            if now - self._paced_until[0] > _LAPSE:
                self._paced_since = (now, median)
            self._paced_until = (now, median)

    def _is_live(self, now: float) -> bool:
        if self._settings.stream != "auto":
            return self._settings.stream == "live"
        wall, stream = (
            until - since for since, until in zip(self._paced_since, self._paced_until, strict=True)
        )
        return min(wall, stream) >= _PACE and now - self._paced_until[0] <= _LAPSE
