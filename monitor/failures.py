"""Failures that a worker outlives: each is logged and counted."""

from collections.abc import Iterator
from contextlib import contextmanager

import structlog
from prometheus_client import Counter

from monitor.errors import NotYet, StorageError
from monitor.logs import describe

log = structlog.get_logger()

ERRORS = Counter(
    "monitor_errors_total",
    "Failures that the worker outlived. The `part` says where, as it does in the log.",
    ["part"],
)


def report(part: str, error: Exception) -> None:
    ERRORS.labels(part).inc()
    quotes_no_post = isinstance(error, StorageError | NotYet)
    log.error("failed", part=part, error=str(error) if quotes_no_post else describe(error))


@contextmanager
def outlived(part: str, kind: type[Exception] = Exception) -> Iterator[None]:
    """Reports an error of that kind, and goes on."""
    try:
        yield
    except kind as error:
        report(part, error)
