"""Ends a process that has work and makes no progress, or that takes too long to stop."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

log = structlog.get_logger()

# How long /healthz fails before the process ends, so that a probe can see why.
_GRACE_SECONDS = 10


class Watchdog:
    """Knows since when each piece of work has been waiting. It has a thread, as the event loop may hang."""

    def __init__(self, stall_seconds: float) -> None:
        self._limit = stall_seconds
        self._since: dict[str, float] = {}

    def expect(self, work: str) -> None:
        """There is such work. Its clock runs from the first call until `done`."""
        self._since.setdefault(work, time.monotonic())

    def renew(self, *works: str) -> None:
        """Those of the works that are waiting have made progress."""
        self._since |= {work: time.monotonic() for work in works if work in self._since}

    def done(self, work: str) -> None:
        self._since.pop(work, None)

    @contextmanager
    def watching(self, work: str) -> Iterator[None]:
        self.expect(work)
        try:
            yield
        finally:
            self.done(work)

    def stalled(self, grace: float = 0) -> list[str]:
        """The work that has waited too long. Empty means healthy."""
        latest = time.monotonic() - self._limit - grace
        return sorted(work for work, since in self._since.copy().items() if since < latest)

    def start(self) -> None:
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def _watch(self) -> None:
        while not (stalled := self.stalled(grace=min(self._limit, _GRACE_SECONDS))):
            time.sleep(0.5)
        log.error("stalled: there is work and no progress", work=stalled, seconds=self._limit)
        os._exit(1)


def exit_within(seconds: float) -> None:
    """Exits with status 1 if the process is still there by then."""

    def end() -> None:
        log.error("could not stop in time; unfinished posts will be read again", seconds=seconds)
        os._exit(1)

    timer = threading.Timer(seconds, end)
    timer.daemon = True
    timer.start()
