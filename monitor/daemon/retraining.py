"""Retraining in the daemon: offering posts, following the three topics, and the leader's timer."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import structlog
from aiohttp import web

from monitor.daemon import learning_metrics as metrics
from monitor.daemon.dead_letters import dead_letter
from monitor.daemon.desk import Desk
from monitor.daemon.learning import Learning, refuse
from monitor.daemon.metrics import DEAD_LETTERS
from monitor.daemon.offers import Offers
from monitor.daemon.state import StateError
from monitor.daemon.topics import CANDIDATES, LABELS, MODELS, Record
from monitor.daemon.worker import Worker, report
from monitor.errors import UserError

log = structlog.get_logger()

LEARNING = web.AppKey("learning", Learning)
# New labels do not wait for the interval, only this long after the last round.
LABELS_WAIT_SECONDS = 60


def install(worker: Worker) -> None:
    feature, settings = _Retraining(worker), worker.settings.retraining
    worker.web[LEARNING] = feature.learning
    worker.follow("models", [MODELS], feature.take_models, before_posts=True)
    worker.follow("labels", [LABELS], feature.take_labels, before_posts=True)
    worker.every("models", 1, feature.serve)
    worker.every("pool", min(10, settings.interval_seconds), feature.tend)
    if settings.enabled:
        worker.on_judged("candidates", Offers(worker))
        worker.follow("candidates", [CANDIDATES], feature.take_candidates)
        worker.every(
            "retraining", min(5, settings.interval_seconds), feature.run_due_rounds, leader_only=True
        )


class _Retraining:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._tasks = worker.detector.tasks
        self._desk = Desk(worker.settings, self._tasks, worker.state)
        self._mirror = self._desk.mirror
        self.learning = Learning(self._desk, worker.detector)
        self._started = time.time()
        self._failed: dict[str, float] = {}
        # Always the same thread, as the allocator keeps for each thread what a round has freed.
        self._rounds = ThreadPoolExecutor(1, "rounds")
        for task in self._tasks:
            for counter in (metrics.FAILURES, metrics.REFUSED, metrics.SECONDS):
                counter.labels(task)
            for outcome in metrics.OUTCOMES:
                metrics.DECISIONS.labels(task, outcome)
        self._measure()

    async def take_models(self, records: Sequence[Record]) -> None:
        for record in records:
            try:
                await asyncio.to_thread(self._desk.registry.receive, record.key, record.value)
            except UserError as error:
                if isinstance(error.__cause__, OSError):
                    raise StateError(str(error)) from error
                task = (record.key or "").partition("/")[0]
                refuse(task if task in self._tasks else "unknown", error)
        await self.serve()

    async def take_labels(self, records: Sequence[Record]) -> None:
        changes, refused = await asyncio.to_thread(self._mirror.read_labels, records)
        await self._worker.write(lambda db: self._mirror.store_labels(db, changes))
        await self._worker.publish([dead_letter(message) for message in refused])
        for message in refused:
            DEAD_LETTERS.labels(message.reason).inc()
            log.warning("a label was set aside as a dead letter", detail=message.detail)

    async def take_candidates(self, records: Sequence[Record]) -> None:
        await self._worker.write(lambda db: self._mirror.store_candidates(db, records))

    async def serve(self) -> None:
        """Without a broker, this is how a command's new model or rollback is noticed."""
        for task in self._tasks:
            await asyncio.to_thread(self.learning.serve, task)

    async def tend(self) -> None:
        await self._worker.write(self._mirror.expire, patient=False)
        await asyncio.to_thread(self._measure)

    async def run_due_rounds(self) -> None:
        for task in self._tasks:
            if self._worker.is_leader():
                await asyncio.get_running_loop().run_in_executor(self._rounds, self._run_if_due, task)

    def _run_if_due(self, task: str) -> None:
        """It goes by the last decision on record, so a restart or a new leader keeps the schedule."""
        wait = self._worker.settings.retraining.interval_seconds
        ended, labels = self._last_round(task)
        if task not in self._failed and labels != self._desk.counts(task)["labels"]:
            wait = min(wait, LABELS_WAIT_SECONDS)
        if time.time() < max(ended, self._failed.get(task, 0)) + wait:
            return
        log.info("a round begins", task=task)
        try:
            with metrics.SECONDS.labels(task).time():
                self.learning.retrain(task)
            self._failed.pop(task, None)
        except Exception as error:
            self._failed[task] = time.time()
            metrics.FAILURES.labels(task).inc()
            report("retraining", error)
        self._measure()

    def _last_round(self, task: str) -> tuple[float, int]:
        """When it ended, and how many labels it had."""
        for last in self._desk.registry.decisions(task, 1):
            return datetime.fromisoformat(last["at"]).timestamp(), last["labels"]
        return self._started, 0

    def _measure(self) -> None:
        for task in self._tasks:
            counts = self._desk.counts(task)
            metrics.POOL_SIZE.labels(task).set(counts["pool"])
            metrics.LABELS.labels(task).set(counts["labels"])
            metrics.LAST_ROUND.labels(task).set(self._last_round(task)[0])
            judged = [decision for decision in self._desk.registry.decisions(task) if decision["f1"]]
            for figure, gauge in metrics.GATE.items() if judged else ():
                for model in judged[0][figure].keys() & {"candidate", "serving", "baseline"}:
                    gauge.labels(task, model).set(judged[0][figure][model])
