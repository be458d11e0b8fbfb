"""Keeps a detector on the version of each task that should serve."""

import threading

import structlog

from monitor.detection.model import Model
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.retraining.stores import Stores
from monitor.retraining.versions import refuse

log = structlog.get_logger()


class Serving:
    """Its methods block, and any thread may call them."""

    def __init__(self, stores: Stores, detector: Detector) -> None:
        self._registry = stores.registry
        self._shared = bool(stores.settings.broker)
        self._detector = detector
        self._stamps: dict[str, object] = {}
        self._swapping = threading.Lock()

    def update(self) -> None:
        """Swaps to the versions that the registry names. If one is refused, the next in line serves."""
        with self._swapping:
            for task in self._detector.tasks:
                if (stamp := self._registry.stamp(task)) != self._stamps.get(task, set()):
                    self._stamps[task] = stamp
                    self._swap(task)

    def load(self, task: str, version: int) -> Model:
        return self._registry.store.load(task, version) if version else self._detector.starter(task)

    def _swap(self, task: str) -> None:
        store = self._registry.store
        for place, version in enumerate(self._registry.line(task)):
            try:
                self._activate(task, version)
            except UserError as error:
                refuse(task, error)
                continue
            # A command with other settings may have chosen a model for the daemon's next start.
            if store.active_version(task) != version and (self._shared or not place):
                store.activate(task, version)
            break

    def _activate(self, task: str, version: int) -> None:
        serving = self._detector.models.get(task)
        if serving and version == serving.version == 0:
            return
        model = self.load(task, version)
        if not (serving and (model.version, model.card) == (serving.version, serving.card)):
            self._detector.activate(model)
            log.info("serving a model", model=model.name)
