"""HTTP's `Retry-After` header."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime


def retry_after(header: str, longest: float) -> float:
    """The seconds to wait, given as a date or a number, which some servers give with a fraction; else 0.

    >>> retry_after("1.5", 60), retry_after("3600", 60), retry_after("soon", 60)
    (1.5, 60, 0)
    """
    seconds = 0.0
    try:
        seconds = float(header)
    except ValueError:
        with suppress(ValueError, OverflowError):
            seconds = parsedate_to_datetime(header).timestamp() - time.time()
    return min(seconds, longest) if seconds > 0 else 0
