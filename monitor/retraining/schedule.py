"""A worker's rounds: each when it is due, one at a time."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import structlog
from filelock import Timeout

from monitor.failures import ERRORS, outlived, report
from monitor.kafka.records import Bus
from monitor.retraining import metrics
from monitor.retraining.apart import Progress, RoundFailed, run_apart
from monitor.retraining.gatekeeping import Finding
from monitor.retraining.learner import Learner
from monitor.retraining.round import Round

log = structlog.get_logger()

# A round that fails is taken up this soon. If it fails again, it waits for the interval.
RETRY_SECONDS = 60


class _CalledOff(Exception):
    pass


class Schedule:
    def __init__(self, learner: Learner, bus: Bus) -> None:
        self._learner = learner
        self._stores = learner.stores
        self._tasks = learner.detector.tasks
        self._bus = bus
        self._retry_at: dict[str, float] = {}
        self._rounds = ThreadPoolExecutor(1, "rounds")
        for task in self._tasks:
            for counter in (metrics.FAILURES, metrics.REFUSED, metrics.SECONDS):
                counter.labels(task)
            for outcome in metrics.OUTCOMES:
                metrics.DECISIONS.labels(task, outcome)
        self.measure()

    async def run_due_rounds(self) -> None:
        """On the leader alone. A failure is logged."""
        for task in self._tasks:
            with outlived("retraining"):
                await asyncio.get_running_loop().run_in_executor(self._rounds, self._run_if_due, task)

    def measure(self) -> None:
        """Brings the gauges up to date. Blocks."""
        for task in self._tasks:
            decisions = self._stores.registry.decisions(task)
            metrics.POOL_SIZE.labels(task).set(self._stores.pool.count(task))
            metrics.LABELS.labels(task).set(self._stores.labels.count(task))
            metrics.LAST_ROUND.labels(task).set(self._learner.rounds.ended(next(iter(decisions), {})))
            judged = [decision for decision in decisions if decision["f1"]]
            for figure, gauge in metrics.GATE.items() if judged else ():
                for model in judged[0][figure].keys() & {"candidate", "serving", "baseline"}:
                    gauge.labels(task, model).set(judged[0][figure][model])

    def _run_if_due(self, task: str) -> None:
        """Not while a command, or another worker on the same state folder, is running a round."""
        checkpoints = self._stores.checkpoints
        if checkpoints.unfinished() or self._is_due(task):
            with suppress(Timeout), checkpoints.lock.acquire(blocking=False):
                self._erase_leftovers()
                if self._is_due(task):
                    self._run(task)

    def _is_due(self, task: str) -> bool:
        if not self._bus.is_leader() or task not in self._learner.detector.models:
            return False
        return time.time() >= max(self._retry_at.get(task, 0), self._learner.rounds.next(task).at)

    def _run(self, task: str) -> None:
        log.info("a round begins", task=task)
        try:
            with metrics.SECONDS.labels(task).time():
                self._learner.retrain(task, run=self._run_apart)
            self._retry_at.pop(task, None)
        except _CalledOff:
            log.info("a round was called off", task=task)
        except Exception as error:
            interval = self._stores.settings.retraining.interval_seconds
            wait = interval if task in self._retry_at else min(interval, RETRY_SECONDS)
            self._retry_at[task] = time.time() + wait
            metrics.FAILURES.labels(task).inc()
            if isinstance(error, RoundFailed):
                ERRORS.labels("retraining").inc()
                log.error("failed", part="retraining", task=task, error=str(error))
            else:
                report("retraining", error)
        self.measure()

    def _run_apart(self, round_: Round, progress: Progress) -> Finding:
        def watch(stage: str, done: float) -> None:
            if not self._bus.is_leader() or self._stores.registry.choice(round_.task.name).pinned:
                raise _CalledOff
            progress(stage, done)

        return run_apart(round_.on_one_core().run, round_.settings, watch)

    def _erase_leftovers(self) -> None:
        """What a round left behind goes with the first of its posts, whether or not it is ever taken up."""
        checkpoints = self._stores.checkpoints
        for task in checkpoints.unfinished():
            if task in self._tasks:
                checkpoints.resumable(task, self._stores.labels.of(task), self._stores.pool.of(task))
            else:
                checkpoints.erase(task)
