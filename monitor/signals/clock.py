"""The time at which a post is counted, if it is."""

from collections import Counter
from collections.abc import Sequence

from monitor.posts.post import Post
from monitor.settings.signals import SignalSettings

REASONS = ("future", "backdated", "undated")
# How far a device's clock may be off.
_SKEW = 120
# A stream is live once it has kept pace with the clock for this long, until it has not for `_LAPSE`.
_PACE, _LAPSE = 10, 300


def disorder_seconds(settings: SignalSettings) -> float:
    """A post this far behind an earlier one shows a replay out of order: a live stream would have lost it."""
    return settings.late_minutes * 60 + 5 * _SKEW


class Clock:
    """A post counts at its own time. A future one never counts, nor, in a live stream, a backdated one.

    Backdated means far behind the stream, not behind the wall clock, so a backlog counts in full. `position`
    is where the stream was last seen.
    """

    def __init__(self, settings: SignalSettings, position: float = 0) -> None:
        self._settings = settings
        self._position = position
        self._paced_since = self._paced_until = (0.0, 0.0)

    def stamp(self, posts: Sequence[Post], now: float) -> tuple[list[float | None], Counter[str]]:
        """Each post's time, or None; and how many were left out, by reason."""
        given = [post.created_at.timestamp() if post.created_at else None for post in posts]
        if possible := sorted(at for at in given if at is not None and at <= now + _SKEW):
            self._advance(possible[len(possible) // 2], now)
        earliest = self._position - self._settings.late_minutes * 60 if self._is_live(now) else 0
        undated = None if self._settings.stream == "replay" else now
        times = [undated if at is None else at if earliest <= at <= now + _SKEW else None for at in given]
        left_out = Counter(
            "undated" if at is None else "future" if at > now else "backdated"
            for at, time in zip(given, times, strict=True)
            if time is None
        )
        return times, left_out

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
