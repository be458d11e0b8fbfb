"""What people and rounds do to a task's versions: release, roll back, pin, and record a decision."""

import json
import secrets
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import msgspec
import structlog

from monitor.detection.model import Model
from monitor.errors import NotYet, StorageError, UserError
from monitor.kafka.clients import publish, read_topic
from monitor.kafka.records import Record, usable
from monitor.kafka.topics import MAX_RECORD_BYTES, MODELS
from monitor.retraining import metrics
from monitor.retraining.labels import Labels
from monitor.retraining.lineage import Summary
from monitor.retraining.registry import FORMAT, Choice, Decision, Registry, Running, version_in
from monitor.settings import Settings

log = structlog.get_logger()

# After a rollback, rounds promote nothing until this many labels have been added.
LABELS_AFTER_ROLLBACK = 20


class Versions:
    """Every method blocks, and raises UserError."""

    def __init__(self, settings: Settings, tasks: Collection[str], folder: Path, labels: Labels) -> None:
        self.registry = Registry(folder)
        self._settings = settings
        self._tasks = tasks
        self._labels = labels

    def receive(self, records: Iterable[Record]) -> None:
        """Takes records of the `models` topic, any number of times. A damaged one is refused."""
        with usable(records, self._receive):
            pass

    def release(self, model: Model, replaces: int | None = None) -> Model:
        """Makes it the task's next version, which serves unless one is pinned. Returns it so numbered."""
        replaces = self.registry.line(model.task)[0] if replaces is None else replaces
        model = replace(model, card={**model.card, "replaces": replaces})
        model = (
            self._claim(model) if self._settings.broker else self.registry.store.add(model, activate=False)
        )
        self._change(model.task, {})
        self._prune(model.task)
        return model

    def record(self, decision: Decision) -> None:
        key = f"{decision['task']}/decision/{time.time_ns()}-{secrets.token_hex(4)}"
        self._change(decision["task"], {key: json.dumps(decision | {"format": FORMAT}).encode()})
        self._prune(decision["task"])

    def announce(self, task: str, running: Running | None) -> None:
        """Tells every worker how far a round has got, or that it is over."""
        record = Record(MODELS, f"{task}/round", msgspec.json.encode(running) if running else None)
        publish(self._settings, [record])
        self.registry.receive(record.key, record.value)

    def rollback(self, task: str, to: int | None = None) -> None:
        """To the version that the serving one replaced, unless another is named."""
        hold = self._labels.count(task) + LABELS_AFTER_ROLLBACK
        version = self._previous(task) if to is None else to
        self._choose(task, version, pinned=self.registry.choice(task).pinned, hold=hold)

    def pin(self, task: str, version: int | None = None) -> None:
        self._choose(task, self.registry.line(task)[0] if version is None else version, pinned=True, hold=0)

    def resume(self, task: str) -> None:
        """Ends a pin, and a rollback's hold on rounds. The versions that were rolled back stay out."""
        self._set(task, msgspec.structs.replace(self.registry.choice(task), pinned=False, hold=0))

    def shorten_hold(self, task: str) -> None:
        """So that a rollback waits for no more new labels than it did at first."""
        choice, most = self.registry.choice(task), self._labels.count(task) + LABELS_AFTER_ROLLBACK
        if choice.hold > most:
            self._set(task, msgspec.structs.replace(choice, hold=most))

    def held(self, task: str) -> str | None:
        """Why no round may promote now."""
        choice, resume = self.registry.choice(task), f"`monitor models resume {task}`"
        if choice.pinned:
            return f"{task}-{choice.version} is pinned until {resume}."
        missing = choice.hold - self._labels.count(task)
        if missing > 0 and self.registry.line(task)[0] == choice.version:
            return f"After a rollback, rounds wait for {missing} more labels or {resume}."
        return None

    def _receive(self, record: Record) -> None:
        try:
            self.registry.receive(record.key, record.value)
        except (NotYet, StorageError):
            raise
        except UserError as error:
            task = (record.key or "").partition("/")[0]
            refuse(task if task in self._tasks else "unknown", str(error))

    def _previous(self, task: str) -> int:
        models, serving = self.registry.models(task), self.registry.line(task)[0]
        sound = {version: model for version, model in models.items() if isinstance(model, Summary)}
        if (active := self.registry.store.active_version(task)) and active not in sound:
            serving = active
        if not serving:
            raise UserError(f"{task} is served by its starter, so there is nothing to roll back to.")
        before = sound[serving].card.get("replaces", serving - 1) if serving in sound else serving - 1
        return max((version for version in sound if version <= before), default=0)

    def _choose(self, task: str, version: int, *, pinned: bool, hold: int) -> None:
        if version:
            self.registry.load(task, version)
        self._set(task, Choice(version, max(self.registry.store.versions(task), default=0), pinned, hold))

    def _set(self, task: str, choice: Choice) -> None:
        self._change(task, {f"{task}/choice": msgspec.json.encode(choice)})

    def _claim(self, model: Model) -> Model:
        """Publishers may pick the same number. The first on the topic keeps it; the others try again."""

        def claims() -> list[tuple[int, str | None]]:
            keys = (record.key for record in read_topic(self._settings, MODELS))
            return [(version, key) for key in keys if (version := version_in(key, model.task))]

        while True:
            taken = [0, *self.registry.store.versions(model.task), *(version for version, _ in claims())]
            model = replace(model, version=max(taken) + 1)
            key, content = f"{model.task}/{model.version}/{secrets.token_hex(8)}", model.to_bytes()
            if len(content) > MAX_RECORD_BYTES - 2**20:
                raise UserError(
                    f"The model has {len(content):,} bytes, too many for Kafka. Use fewer labels."
                )
            publish(self._settings, [Record(MODELS, key, content)])
            if next(first for version, first in claims() if version == model.version) == key:
                self.registry.receive(key, content)
                return model
            publish(self._settings, [Record(MODELS, key, None)])

    def _prune(self, task: str) -> None:
        if surplus := self.registry.surplus(task, self._settings.retraining.keep_versions):
            self._change(task, dict.fromkeys(surplus))

    def _change(self, task: str, records: Mapping[str, bytes | None]) -> None:
        publish(self._settings, [Record(MODELS, key, value) for key, value in records.items()])
        for key, value in records.items():
            self.registry.receive(key, value)
        # With a broker, each worker first tries whether the model fits its own encoder.
        if not self._settings.broker:
            with self.registry.store.lock():
                self.registry.store.activate(task, self.registry.line(task)[0])


def refuse(task: str, cause: str) -> None:
    metrics.REFUSED.labels(task).inc()
    log.error("a model was refused, and the old one keeps serving", task=task, cause=cause)
