"""Keeps a detector on the version of each task that should serve."""

import threading
import time

import structlog

from monitor.detection.model import Model
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.logs import describe
from monitor.retraining import metrics
from monitor.retraining.stores import Stores
from monitor.retraining.versions import refuse

log = structlog.get_logger()

# The pause before another try doubles from the first to the longest.
FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 5, 300


class ServedModels:
    """Its methods block, and any thread may call them. `problems` says why a task is on another version."""

    def __init__(self, stores: Stores, detector: Detector) -> None:
        self._registry = stores.registry
        self._shared = bool(stores.settings.broker)
        self._detector = detector
        self._stamps: dict[str, object] = {}
        self._tried_at: dict[str, float] = {}
        self._pauses: dict[str, float] = {}
        self._swapping = threading.Lock()
        self.problems: dict[str, str | None] = {}

    def update(self) -> None:
        """Swaps to the versions that the registry names. Raises UserError if a task is left with none.

        While one cannot be loaded, the next in line serves, and it is tried again now and then.
        """
        with self._swapping:
            for task in self._detector.tasks:
                retry = (
                    self.problems.get(task) and time.monotonic() >= self._tried_at[task] + self._pauses[task]
                )
                if (stamp := self._registry.stamp(task)) != self._stamps.get(task) or retry:
                    self._detector.accept_keywords()
                    self._note(task, self._swap(task))
                    pause = 2 * self._pauses[task] if retry else FIRST_PAUSE_SECONDS
                    self._pauses[task] = min(pause, _LONGEST_PAUSE_SECONDS)
                    self._stamps[task], self._tried_at[task] = stamp, time.monotonic()

    def load(self, task: str, version: int) -> Model:
        return self._registry.store.load(task, version) if version else self._detector.starter(task)

    def _swap(self, task: str) -> list[str]:
        """Why it does not serve what it should, if it does not."""
        store, line = self._registry.store, self._registry.line(task)
        problems = self._registry.unreadable(task)
        for version in line if task in self._detector.models else dict.fromkeys([*line, 0]):
            try:
                self._activate(task, version)
            except Exception as error:
                known = isinstance(error, UserError)
                problems.append(
                    str(error) if known else f"{task}-{version} failed to load: {describe(error)}."
                )
                continue
            # A command with other settings may have chosen a model for the daemon's next start.
            if store.active_version(task) != version and (self._shared or version == line[0]):
                store.activate(task, version)
            break
        if task not in self._detector.models:
            raise UserError(problems[0])
        return problems

    def _note(self, task: str, problems: list[str]) -> None:
        problem = next(iter(problems), None)
        if problem and problem != self.problems.get(task):
            refuse(task, problem)
        self.problems[task] = problem
        metrics.NOT_LOADED.labels(task).set(bool(problem))

    def _activate(self, task: str, version: int) -> None:
        serving = self._detector.models.get(task)
        if serving and version == serving.version == 0:
            return
        model = self.load(task, version)
        if not (serving and (model.version, model.card) == (serving.version, serving.card)):
            self._detector.activate(model)
            log.info("serving a model", model=model.name)
