"""The `labels` and `candidates` topics as tables of the state, which every worker keeps for itself."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import msgspec

from monitor.daemon import erasure
from monitor.daemon.aggregate import is_aggregate
from monitor.daemon.authors import Hasher, author_hasher
from monitor.daemon.notices import is_deleted, post_key
from monitor.daemon.state import State
from monitor.daemon.topics import LABELS, Record
from monitor.detection.task import Task, load_tasks
from monitor.errors import UserError
from monitor.posts.post import Post, Unreadable
from monitor.retraining import lessons, pool
from monitor.retraining.lessons import Lesson, UnknownTask, read_lesson
from monitor.retraining.pool import Candidate
from monitor.settings import BUILT_IN_TASKS, Settings

# A record's key, and its label, or None for a key that was deleted.
Change = tuple[str, Lesson | None]


class Mirror:
    """Takes records in any number of times. It stores nothing of a deleted post, and no raw author."""

    def __init__(self, settings: Settings, tasks: Mapping[str, Task], state: State) -> None:
        self.state = state
        self._settings = settings
        self._tasks = tasks
        erasure.prepare(state)
        state.migrate("pool", pool.SCHEMA)
        state.migrate("labels", lessons.SCHEMA)

    def labels(self, task: str) -> list[Lesson]:
        return lessons.trusted(self.state.query, self._tasks[task])

    def pool(self, task: str) -> list[Post]:
        return pool.pooled(self.state.query, task, self._oldest())

    def counts(self, task: str) -> dict[str, int]:
        sql = (
            "SELECT (SELECT count(DISTINCT digest) FROM labels WHERE task = ?1), "
            "(SELECT count(*) FROM pool WHERE task = ?1 AND at >= ?2)"
        )
        return dict(zip(("labels", "pool"), self.state.query(sql, [task, self._oldest()])[0], strict=True))

    def storable(self, lesson: Lesson) -> Lesson | None:
        """With its author hashed, or None if its task may keep nothing of such a post. This may block."""
        post = lesson.label.post
        if is_aggregate(self._tasks.get(lesson.task) or self._built_in[lesson.task], post, self._settings):
            return None
        if post.author and not post.author.startswith("hash:"):
            post = replace(post, author=self._hash(post.author))
        return replace(lesson, label=replace(lesson.label, post=post))

    def read_labels(self, records: Sequence[Record]) -> tuple[list[Change], list[Unreadable]]:
        """The changes that the records ask for, and the records that are no labels. This may block."""
        changes: list[Change] = []
        refused = []
        for record in records:
            if record.value is None:
                changes.append((record.key or "", None))
                continue
            try:
                lesson = self._read(record.value)
            except UserError as error:
                refused.append(Unreadable("bad_field", str(error), "the labels topic", record.value))
            else:
                changes.append((record.key or lesson.key, self.storable(lesson)))
        return changes, refused

    def store_labels(self, db: sqlite3.Connection, changes: Sequence[Change]) -> int:
        """Returns how many labels were kept."""
        kept = 0
        for key, lesson in changes:
            if lesson is None:
                lessons.drop(db, key)
            elif is_deleted(db, post_key((post := lesson.label.post).id), post.author, post.source):
                erasure.queue(db, Record(LABELS, key, None))
            else:
                lessons.keep(db, key, post_key(post.id), lesson)
                kept += 1
        return kept

    def store_candidates(self, db: sqlite3.Connection, records: Sequence[Record]) -> None:
        """Whatever else was sent to the topic is passed over."""
        offered = defaultdict(list)
        now, oldest = time.time(), self._oldest()
        for record in records:
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                new = msgspec.json.decode(record.value or b"", type=Candidate)
                key = post_key(new.id)
                if (
                    new.task in self._tasks
                    and new.at >= oldest
                    and not is_deleted(db, key, new.author, new.source)
                ):
                    offered[new.task].append((key, msgspec.structs.replace(new, at=min(new.at, now))))
        for task, candidates in offered.items():
            pool.admit(db, task, candidates, self._settings.retraining.pool_size)

    def expire(self, db: sqlite3.Connection) -> None:
        pool.expire(db, self._oldest())

    def _read(self, message: bytes) -> Lesson:
        """A label for a built-in task is kept even while that task is switched off."""
        try:
            return read_lesson(message, self._tasks)
        except UnknownTask:
            return read_lesson(message, {**self._built_in, **self._tasks})

    def _oldest(self) -> float:
        return time.time() - self._settings.privacy.retention_seconds

    @cached_property
    def _built_in(self) -> dict[str, Task]:
        return {task.name: task for task in load_tasks(BUILT_IN_TASKS)}

    @cached_property
    def _hash(self) -> Hasher:
        return author_hasher(self._settings)
