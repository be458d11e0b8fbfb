"""What people and rounds do to labels and versions. Commands, the page and the trainer all go through it."""

import json
import secrets
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import msgspec
import structlog

from monitor.daemon import notices
from monitor.daemon.broker import publish, read_topic
from monitor.daemon.mirror import Mirror
from monitor.daemon.state import State
from monitor.daemon.topics import CANDIDATES, LABELS, MAX_RECORD_BYTES, MODELS, NOTICES, Record
from monitor.detection.model import Model
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.retraining.lessons import Lesson, keys_of
from monitor.retraining.registry import FORMAT, Choice, Decision, Registry, version_in
from monitor.settings import Settings

log = structlog.get_logger()

# After a rollback, rounds promote nothing until this many labels have been added.
LABELS_AFTER_ROLLBACK = 20


class Desk:
    """Every method blocks, and raises UserError. A change goes to the broker, if any, then to the state."""

    def __init__(self, settings: Settings, tasks: Mapping[str, Task], state: State) -> None:
        self.settings = settings
        self.mirror = Mirror(settings, tasks, state)
        self.registry = Registry(state.path.parent)
        self.counts = self.mirror.counts

    def submit(self, lessons: Iterable[Lesson]) -> int:
        """Returns how many were kept: none is of a deleted post, or of one that aggregate mode covers."""
        changes = [(lesson.key, lesson) for lesson in map(self.mirror.storable, lessons) if lesson]
        self._publish([Record(LABELS, key, lesson.to_json()) for key, lesson in changes])
        with self.mirror.state.transaction() as db:
            return self.mirror.store_labels(db, changes)

    def withdraw(self, lessons: Sequence[Lesson]) -> int:
        """Removes every label of their texts, and returns how many of the texts had one."""
        found = [keys_of(self.mirror.state.query, lesson) for lesson in lessons]
        self._publish([Record(LABELS, key, None) for keys in found for key in keys])
        with self.mirror.state.transaction() as db:
            self.mirror.store_labels(db, [(key, None) for keys in found for key in keys])
        for task in {lesson.task for lesson in lessons}:
            # Removing the labels that caused a rollback must not lengthen its hold.
            choice, most = self.registry.choice(task), self.counts(task)["labels"] + LABELS_AFTER_ROLLBACK
            if choice.hold > most:
                lowered = msgspec.structs.replace(choice, hold=most)
                self._change(task, {f"{task}/choice": msgspec.json.encode(lowered)})
        return sum(map(bool, found))

    def release(self, model: Model, replaces: int | None = None) -> Model:
        """Makes it the task's next version, which serves unless one is pinned. Returns it so numbered."""
        replaces = self.registry.line(model.task)[0] if replaces is None else replaces
        model = replace(model, card={**model.card, "replaces": replaces})
        model = self._claim(model) if self.settings.broker else self.registry.store.add(model, activate=False)
        self._change(model.task, {})
        self._prune(model.task)
        return model

    def record(self, decision: Decision) -> None:
        key = f"{decision['task']}/decision/{time.time_ns()}-{secrets.token_hex(4)}"
        self._change(decision["task"], {key: json.dumps(decision | {"format": FORMAT}).encode()})
        self._prune(decision["task"])

    def rollback(self, task: str, to: int | None = None) -> None:
        """To the version that the serving one replaced, unless another is named."""
        hold = self.counts(task)["labels"] + LABELS_AFTER_ROLLBACK
        version = self._previous(task) if to is None else to
        self._choose(task, version, pinned=self.registry.choice(task).pinned, hold=hold)

    def pin(self, task: str, version: int | None = None) -> None:
        self._choose(task, self.registry.line(task)[0] if version is None else version, pinned=True, hold=0)

    def resume(self, task: str) -> None:
        """Ends a pin, and a rollback's hold on rounds. The versions that were rolled back stay out."""
        choice = msgspec.structs.replace(self.registry.choice(task), pinned=False, hold=0)
        self._change(task, {f"{task}/choice": msgspec.json.encode(choice)})

    def held(self, task: str) -> str | None:
        """Why no round may promote now."""
        choice, resume = self.registry.choice(task), f"`monitor models resume {task}`"
        if choice.pinned:
            return f"{task}-{choice.version} is pinned until {resume}."
        missing = choice.hold - self.counts(task)["labels"]
        if missing > 0 and self.registry.line(task)[0] == choice.version:
            return f"After a rollback, rounds wait for {missing} more labels or {resume}."
        return None

    def _previous(self, task: str) -> int:
        models, serving = self.registry.models(task), self.registry.line(task)[0]
        sound = {version: model for version, model in models.items() if isinstance(model, Model)}
        if (active := self.registry.store.active_version(task)) and active not in sound:
            serving = active
        if not serving:
            raise UserError(f"{task} is served by its starter, so there is nothing to roll back to.")
        before = sound[serving].card.get("replaces", serving - 1) if serving in sound else serving - 1
        return max((version for version in sound if version <= before), default=0)

    def _choose(self, task: str, version: int, *, pinned: bool, hold: int) -> None:
        if version:
            self.registry.load(task, version)
        choice = Choice(version, max(self.registry.store.versions(task), default=0), pinned, hold)
        self._change(task, {f"{task}/choice": msgspec.json.encode(choice)})

    def _claim(self, model: Model) -> Model:
        """Publishers may pick the same number. The first on the topic keeps it; the others try again."""

        def claims() -> list[tuple[int, str | None]]:
            keys = (record.key for record in read_topic(self.settings, MODELS))
            return [(version, key) for key in keys if (version := version_in(key, model.task))]

        while True:
            taken = [0, *self.registry.store.versions(model.task), *(version for version, _ in claims())]
            model = replace(model, version=max(taken) + 1)
            key, content = f"{model.task}/{model.version}/{secrets.token_hex(8)}", model.to_bytes()
            if len(content) > MAX_RECORD_BYTES - 2**20:
                raise UserError(
                    f"The model has {len(content):,} bytes, too many for Kafka. Use fewer labels."
                )
            self._publish([Record(MODELS, key, content)])
            if next(first for version, first in claims() if version == model.version) == key:
                self.registry.receive(key, content)
                return model
            self._publish([Record(MODELS, key, None)])

    def _prune(self, task: str) -> None:
        if surplus := self.registry.surplus(task, self.settings.retraining.keep_versions):
            self._change(task, dict.fromkeys(surplus))

    def _change(self, task: str, records: Mapping[str, bytes | None]) -> None:
        self._publish([Record(MODELS, key, value) for key, value in records.items()])
        for key, value in records.items():
            self.registry.receive(key, value)
        # With a broker, each worker first tries whether the model fits its own encoder.
        if not self.settings.broker:
            with self.registry.store.lock():
                self.registry.store.activate(task, self.registry.line(task)[0])

    def _publish(self, records: Sequence[Record]) -> None:
        if self.settings.broker:
            publish(self.settings, records)


@contextmanager
def open_desk(settings: Settings, tasks: Iterable[Task], *topics: str) -> Iterator[Desk]:
    """For a command: on the state folder, or, with a broker, on a passing copy of the topics named."""
    named = {task.name: task for task in tasks}
    if not settings.broker:
        yield Desk(settings, named, State(settings.state))
        return
    with tempfile.TemporaryDirectory(prefix="monitor-") as folder:
        desk = Desk(settings, named, State(Path(folder)))
        for record in read_topic(settings, MODELS) if MODELS in topics else ():
            try:
                desk.registry.receive(record.key, record.value)
            except UserError as error:
                log.warning("a record on the models topic was refused", cause=str(error))
        with desk.mirror.state.transaction() as db:
            for record in read_topic(settings, NOTICES) if CANDIDATES in topics else ():
                with suppress(msgspec.DecodeError):
                    notices.remember(db, [msgspec.json.decode(record.value or b"", type=notices.Notice)])
            if LABELS in topics:
                desk.mirror.store_labels(db, desk.mirror.read_labels(list(read_topic(settings, LABELS)))[0])
            if CANDIDATES in topics:
                own = (record for record in read_topic(settings, CANDIDATES) if record.key in named)
                recent = iter(deque(own, 3 * settings.retraining.pool_size * len(named)))
                while batch := list(islice(recent, 500)):
                    desk.mirror.store_candidates(db, batch)
        yield desk
