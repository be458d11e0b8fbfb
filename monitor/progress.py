"""Progress of long work, on standard error."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

import structlog
from rich.console import Console
from rich.progress import track

Step = TypeVar("Step")
SECONDS_BETWEEN_LINES = 10


class Ticker:
    """Says when it is time for another line of progress. Quick work never gets one."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def due(self) -> bool:
        if time.monotonic() - self._last < SECONDS_BETWEEN_LINES:
            return False
        self._last = time.monotonic()
        return True


def progress(steps: Sequence[Step], what: str) -> Iterator[Step]:
    """A bar on a terminal; elsewhere a log line now and then."""
    if sys.stderr.isatty() and len(steps) > 1:
        yield from track(steps, what, console=Console(stderr=True), transient=True)
        return
    ticker = Ticker()
    for done, step in enumerate(steps):
        if ticker.due():
            structlog.get_logger().info(what.lower(), done=f"{done / len(steps):.0%}")
        yield step
