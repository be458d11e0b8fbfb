"""All that retraining keeps, for a worker or for a command."""

import asyncio
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import msgspec

from monitor.detection.task import Task
from monitor.errors import NotYet
from monitor.kafka.clients import read_topic
from monitor.kafka.topics import CANDIDATES, LABELS, MODELS, NOTICES
from monitor.privacy.authors import Authors
from monitor.privacy.removals import Removal, remember
from monitor.retraining.checkpoints import Checkpoints
from monitor.retraining.labels import Labels
from monitor.retraining.lessons import Lesson
from monitor.retraining.outside import OutsideTeacher
from monitor.retraining.pool import Pool
from monitor.retraining.versions import Versions
from monitor.settings import Settings
from monitor.store.state import State


class Stores:
    """The labels, the pool and the model versions. A change goes to the broker, if any, then to the state."""

    def __init__(
        self,
        settings: Settings,
        tasks: Mapping[str, Task],
        state: State,
        authors: Authors,
        catch_up: Callable[[], None] = lambda: None,
    ) -> None:
        self.settings = settings
        self.folder = state.path.parent
        self.labels = Labels(settings, tasks, state, authors, catch_up)
        self.checkpoints = Checkpoints(self.folder)
        self.pool = Pool(settings, tasks, state)
        self.outside = OutsideTeacher(settings, state, authors, catch_up)
        self.versions = Versions(settings, tasks, self.folder, self.labels)
        self.registry = self.versions.registry

    def counts(self, task: str) -> dict[str, int]:
        return {"labels": self.labels.count(task), "pool": self.pool.count(task)}

    def withdraw(self, lessons: Sequence[Lesson]) -> int:
        """As `Labels.withdraw`. Removing the labels that caused a rollback does not lengthen its hold."""
        withdrawn = self.labels.withdraw(lessons)
        for task in {lesson.task for lesson in lessons}:
            self.versions.shorten_hold(task)
        return withdrawn


@contextmanager
def open_stores(settings: Settings, tasks: Iterable[Task], *topics: str) -> Iterator[Stores]:
    """For a command: on the state folder, or, with a broker, on a passing copy of the topics named."""
    named = {task.name: task for task in tasks}
    if not settings.broker:
        yield Stores(settings, named, State(settings.state, patient=False), Authors(settings))
        return
    with tempfile.TemporaryDirectory(prefix="monitor-") as folder:
        state = State(Path(folder), patient=False)
        reached: dict[int, int] = {}

        def read_removals() -> None:
            with state.transaction() as db:
                for record in read_topic(settings, NOTICES, reached):
                    with suppress(msgspec.DecodeError, NotYet):
                        remember(db, [Removal.read(record)])

        stores = Stores(settings, named, state, Authors(settings), read_removals)
        if MODELS in topics:
            stores.versions.receive(read_topic(settings, MODELS))
        if CANDIDATES in topics:
            read_removals()
        if LABELS in topics:
            asyncio.run(stores.labels.receive(list(read_topic(settings, LABELS))))
        if CANDIDATES in topics:
            own = (record for record in read_topic(settings, CANDIDATES) if record.key in named)
            recent = iter(deque(own, 3 * settings.retraining.pool_size * len(named)))
            while batch := list(islice(recent, 500)):
                asyncio.run(stores.pool.receive(batch))
        yield stores
