"""When a task's next round is due, and how far a running one has got."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any, NamedTuple

import structlog

from monitor.detector import Detector
from monitor.errors import UserError
from monitor.retraining import metrics
from monitor.retraining.apart import Progress
from monitor.retraining.lineage import seen_by, signature
from monitor.retraining.registry import Running
from monitor.retraining.stores import Stores

log = structlog.get_logger()

# This many new labels do not wait for the interval, only this long after the last round.
ENOUGH_LABELS, LABELS_WAIT_SECONDS = 10, 60
# A running round speaks at least this often. One that is silent for much longer has been killed.
HEARTBEAT_SECONDS, SILENT_SECONDS = 15, 120
# Rounds with these outcomes wait for better labels, so any change is worth another.
_FOR_WANT_OF_LABELS = ("labels_in_doubt", "no_exam")


class Next(NamedTuple):
    """`at` is Unix time, and infinite if no round is in sight."""

    state: str
    sentence: str
    at: float = math.inf


class Timetable:
    """It goes by what is on record, so all workers say the same, and a new leader keeps to it."""

    def __init__(self, stores: Stores, detector: Detector) -> None:
        self._stores = stores
        self._detector = detector
        self._settings = stores.settings.retraining
        self._started = time.time()

    def status(self, task: str) -> dict[str, Any]:
        """For people: `state` is off, held, running, due or waiting."""
        running = self._stores.registry.running(task)
        if running and time.time() < running.at + SILENT_SECONDS:
            sentence = f"A round is running: {running.stage}, {running.done:.0%}."
            return {"state": "running", "sentence": sentence, "stage": running.stage, "done": running.done}
        state, sentence, _ = self.next(task)
        return {"state": state, "sentence": sentence}

    def next(self, task: str) -> Next:
        if not self._settings.enabled:
            return Next("off", "Retraining is off, so labels are kept and no round starts by itself.")
        if why := self._stores.versions.held(task):
            return Next("held", f"No round starts: {why}")
        if task in self._stores.checkpoints.unfinished():
            return Next("due", "A round was cut short, and will be taken up.", 0)
        last = self._last(task)
        labels, posts = self._new_labels(task, last), self._missing_posts(task, last)
        if not labels and posts:
            either = f", or {posts:,.0f} more posts in the pool" if math.isfinite(posts) else ""
            return Next("waiting", f"The next round waits for new labels{either}.")
        soon = labels >= ENOUGH_LABELS or (labels and last.get("outcome") in _FOR_WANT_OF_LABELS)
        at = self.ended(last) + min(
            self._settings.interval_seconds, LABELS_WAIT_SECONDS if soon else math.inf
        )
        if (minutes := math.ceil((at - time.time()) / 60)) <= 1:
            return Next("due", "A round starts within a minute, unless another task's is running.", at)
        sooner = f"{ENOUGH_LABELS - labels} more label{'s' * (ENOUGH_LABELS - labels != 1)}"
        return Next("waiting", f"A round starts in {minutes} minutes, or after {sooner}.", at)

    def ended(self, decision: Mapping[str, Any]) -> float:
        """When the round of that decision ended; with none, when this worker started."""
        return datetime.fromisoformat(decision["at"]).timestamp() if decision else self._started

    @contextmanager
    def showing(self, task: str) -> Iterator[Progress]:
        """What a round calls to have its progress logged, measured, and shown by every worker's page."""
        last = Running("", 0, 0)

        def announce(running: Running | None) -> None:
            with suppress(UserError):  # The broker may be back by the time the round ends.
                self._stores.versions.announce(task, running)

        def progress(stage: str, done: float) -> None:
            nonlocal last
            stage = stage[:1].lower() + stage[1:]
            if stage != last.stage:
                metrics.PROGRESS.clear()
            metrics.PROGRESS.labels(task, stage).set(done)
            if stage != last.stage or time.time() > last.at + HEARTBEAT_SECONDS:
                log.info("a round is running", task=task, stage=stage, done=f"{done:.0%}")
                announce(last := Running(stage, round(float(done), 2), time.time()))

        try:
            yield progress
        finally:
            metrics.PROGRESS.clear()
            announce(None)

    def _last(self, task: str) -> Mapping[str, Any]:
        return next(
            (each for each in self._stores.registry.decisions(task) if each.get("outcome") != "held"), {}
        )

    def _new_labels(self, task: str, last: Mapping[str, Any]) -> int:
        """About how many have changed since the serving model, or a round against it, learned from them."""
        lessons, serving = self._stores.labels.of(task), self._detector.models[task]
        seen, tried = seen_by(serving), last.get("model") == serving.name
        if not lessons or signature(lessons) in (
            seen.labels,
            seen.of_all_parts,
            tried and last.get("signature"),
        ):
            return 0
        learned = sum(len(seen_by(part).answers) for part in (serving, serving.multilingual) if part)
        return max(1, abs(len(lessons) - (int(last["labels"]) if tried else learned)))

    def _missing_posts(self, task: str, last: Mapping[str, Any]) -> float:
        """The pool is worth a round once it has half as many new posts as the last round had in all."""
        if self._detector.tasks[task].method != "co-decomp":
            return math.inf
        needed = max(self._settings.min_pool, int(last.get("pool", 0)) // 2)
        return max(0, needed - self._stores.pool.count(task, since=self.ended(last) if last else 0))
