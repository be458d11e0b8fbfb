"""How long to wait before connecting again. The schedule is X's; the other networks publish none."""

import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from monitor.retry_after import retry_after

RATE_LIMITED = (420, 429)
LONGEST_WAIT = 960


class Backoff:
    """Each kind of failure has its own count, since the last connection that lasted."""

    def __init__(self) -> None:
        self._failures: Counter[str] = Counter()

    def after_network_error(self) -> float:
        """At once, then a quarter of a second more each time, up to 16 seconds."""
        return min(0.25 * self._count("network"), 16)

    def after_refusal(self, status: int, headers: Mapping[str, str]) -> float:
        """Doubling from 5 seconds to 320, or from a minute for a rate limit; longer if the server asks."""
        if status in RATE_LIMITED:
            wait = 60 << min(self._count("rate"), 4)
        else:
            wait = 5 << min(self._count("http"), 6)
        return min(max(wait, _asked_for(headers)), LONGEST_WAIT)

    def reset(self) -> None:
        self._failures.clear()

    def _count(self, kind: str) -> int:
        self._failures[kind] += 1
        return self._failures[kind] - 1


def _asked_for(headers: Mapping[str, str]) -> float:
    if after := headers.get("Retry-After"):
        return retry_after(after, LONGEST_WAIT)
    with suppress(ValueError, OverflowError):
        if headers.get("x-rate-limit-remaining") == "0":
            return int(headers.get("x-rate-limit-reset", "")) - time.time()
    return 0
