"""Tests wait for conditions, never for a fixed time."""

import time


def wait_for(condition, seconds=120):
    """The condition's first true value. The limit is generous, as it only matters when a test fails."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return value
