"""Sending yesterday's report each morning."""

import math
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, partial

import structlog

from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.failures import ERRORS
from monitor.reporting.digest import gather
from monitor.reporting.document import Document, write
from monitor.reporting.ledger import Ledger
from monitor.reporting.recipients import Recipient, recipients_of
from monitor.reporting.scope import Day, Scope
from monitor.settings import BUILT_IN_TASKS, Settings
from monitor.signals.trends import Trends
from monitor.store.state import State

log = structlog.get_logger()

RETRY_SECONDS = 600
# After a start, the report waits this long for the day's last posts, which may be in a backlog.
BACKLOG_SECONDS = 1800


class Daily:
    """Raises UserError at once for a rule that could never be followed."""

    def __init__(self, settings: Settings, tasks: Sequence[Task], state: State) -> None:
        self._settings = settings
        self._state = state
        self._ledger = Ledger(settings)
        try:
            self._rules = [
                (Scope.of(rule, tasks, BUILT_IN_TASKS), recipients_of(rule, settings.report.smtp))
                for rule in settings.report.rules
            ]
        except UserError as error:
            raise UserError(f"Wrong settings: report.rules: {error}") from error
        self._started = time.time()
        # When to look at each delivery again. For one that was sent, never.
        self._not_before: dict[str, float] = {}
        self._unsettled: str | None = None

    def send_due(self) -> None:
        """Any number of workers may call it, at any time. Blocks."""
        self._settle()
        if not (self._rules and (day := self._due())):
            return
        for scope, recipients in self._rules:
            report = cache(partial(self.report, day, scope))
            for recipient in recipients:
                delivery = f"{day.date}.{recipient.id}"
                if time.time() >= self._not_before.get(delivery, 0):
                    self._not_before[delivery] = time.time() + RETRY_SECONDS
                    self._deliver(report, recipient, delivery)

    def send_now(self, day: Day) -> int:
        """To every recipient, whatever has been sent before. Returns how many failed, and logs why."""
        failed = 0
        for scope, recipients in self._rules:
            report = self.report(day, scope)
            failed += sum(
                not _send(report, each, f"{day.date}.{each.id}.{time.time_ns()}") for each in recipients
            )
        return failed

    def report(self, day: Day, scope: Scope) -> Document:
        return write(gather(self._state, self._settings, day, scope), self._settings.report.page)

    def _due(self) -> Day | None:
        now, zone = time.time(), self._settings.time_zone
        today = Day.at(now, zone)
        if now < datetime.combine(today.date, self._settings.report.at, zone).timestamp():
            return None
        is_complete = (Trends(self._state, self._settings.signals).newest() or 0) >= today.start
        return today.before if is_complete or now >= self._started + BACKLOG_SECONDS else None

    def _deliver(self, report: Callable[[], Document], recipient: Recipient, delivery: str) -> None:
        claim = self._ledger.claim(delivery)
        if claim == "mine" and not _send(report(), recipient, delivery):
            self._ledger.settle(delivery, "failed")
        elif claim != "taken":
            self._not_before[delivery] = math.inf
            self._unsettled = delivery if claim == "mine" else None
            self._settle()

    def _settle(self) -> None:
        """If the broker is away just after a report went out, word of that follows when it is back."""
        if self._unsettled:
            self._ledger.settle(self._unsettled, "sent")
            self._unsettled = None


def _send(report: Document, recipient: Recipient, delivery: str) -> bool:
    try:
        recipient.send(report, delivery)
    except UserError as error:
        ERRORS.labels("report").inc()
        log.error("a report was not sent", to=recipient.name, day=str(report.day), cause=str(error))
        return False
    log.info("a report was sent", to=recipient.name, day=str(report.day))
    return True
