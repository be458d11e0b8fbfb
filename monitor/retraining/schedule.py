"""When a round is due."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import structlog

from monitor.failures import outlived, report
from monitor.kafka.records import Bus
from monitor.retraining import metrics
from monitor.retraining.learner import Learner

log = structlog.get_logger()

# New labels do not wait for the interval, only this long after the last round.
LABELS_WAIT_SECONDS = 60


class Schedule:
    """It goes by the last decision on record, so a restart or a new leader keeps to it."""

    def __init__(self, learner: Learner, bus: Bus) -> None:
        self._learner = learner
        self._stores = learner.stores
        self._tasks = learner.detector.tasks
        self._bus = bus
        self._started = time.time()
        self._failed: dict[str, float] = {}
        # Always the same thread, as the allocator keeps for each thread what a round has freed.
        self._rounds = ThreadPoolExecutor(1, "rounds")
        for task in self._tasks:
            for counter in (metrics.FAILURES, metrics.REFUSED, metrics.SECONDS):
                counter.labels(task)
            for outcome in metrics.OUTCOMES:
                metrics.DECISIONS.labels(task, outcome)
        self.measure()

    async def run_due_rounds(self) -> None:
        """One after the other, on the leader alone. A failure is logged."""
        for task in self._tasks:
            if self._stores.settings.retraining.enabled and self._bus.is_leader():
                with outlived("retraining"):
                    await asyncio.get_running_loop().run_in_executor(self._rounds, self._run_if_due, task)

    def measure(self) -> None:
        """Brings the gauges up to date. Blocks."""
        for task in self._tasks:
            metrics.POOL_SIZE.labels(task).set(self._stores.pool.count(task))
            metrics.LABELS.labels(task).set(self._stores.labels.count(task))
            metrics.LAST_ROUND.labels(task).set(self._last_round(task)[0])
            judged = [decision for decision in self._stores.registry.decisions(task) if decision["f1"]]
            for figure, gauge in metrics.GATE.items() if judged else ():
                for model in judged[0][figure].keys() & {"candidate", "serving", "baseline"}:
                    gauge.labels(task, model).set(judged[0][figure][model])

    def _run_if_due(self, task: str) -> None:
        wait = self._stores.settings.retraining.interval_seconds
        ended, labels = self._last_round(task)
        if task not in self._failed and labels != self._stores.labels.count(task):
            wait = min(wait, LABELS_WAIT_SECONDS)
        if time.time() < max(ended, self._failed.get(task, 0)) + wait:
            return
        log.info("a round begins", task=task)
        try:
            with metrics.SECONDS.labels(task).time():
                self._learner.retrain(task)
            self._failed.pop(task, None)
        except Exception as error:
            self._failed[task] = time.time()
            metrics.FAILURES.labels(task).inc()
            report("retraining", error)
        self.measure()

    def _last_round(self, task: str) -> tuple[float, int]:
        """When it ended, and how many labels it had."""
        for last in self._stores.registry.decisions(task, 1):
            return datetime.fromisoformat(last["at"]).timestamp(), last["labels"]
        return self._started, 0
