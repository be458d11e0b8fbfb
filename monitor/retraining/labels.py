"""The labels that people have given: the `labels` topic, and each worker's copy of it."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import msgspec

from monitor.detection.task import Task, load_tasks
from monitor.errors import UserError
from monitor.kafka.clients import publish
from monitor.kafka.records import Record
from monitor.kafka.topics import LABELS
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.privacy import outbox
from monitor.privacy.aggregate import is_aggregate
from monitor.privacy.authors import Authors
from monitor.privacy.removals import is_post_deleted
from monitor.retraining.lessons import Lesson, Origin, digest_of, read_lesson
from monitor.settings import BUILT_IN_TASKS, Settings
from monitor.store.alerts import post_key
from monitor.store.state import State

# A record's key, and its label, or None for a key that was deleted.
Change = tuple[str, Lesson | None]


class Labels:
    """It keeps nothing of a deleted post, and no raw author. Methods block, and raise UserError."""

    def __init__(
        self,
        settings: Settings,
        tasks: Mapping[str, Task],
        state: State,
        authors: Authors,
        catch_up: Callable[[], None],
    ) -> None:
        """`catch_up` brings the state's deletions up to date, before a label is published."""
        self._catch_up = catch_up
        self._settings = settings
        self._tasks = tasks
        self._state = state
        self._authors = authors

    def of(self, task: str) -> list[Lesson]:
        """The latest label of each text. Those of a class that the task no longer has are left out."""
        rows = self._state.query("SELECT digest, message FROM labels WHERE task = ? ORDER BY rowid", [task])
        stored = (msgspec.json.decode(message, type=_Stored) for message in dict(rows).values())
        return [
            Lesson(task, Label(each.post, each.label, each.person), each.origin, each.checked)
            for each in stored
            if each.label in self._tasks[task].classes
        ]

    def count(self, task: str) -> int:
        return int(
            self._state.query("SELECT count(DISTINCT digest) FROM labels WHERE task = ?", [task])[0][0]
        )

    def class_of(self, task: str, text: str) -> str | None:
        """The class in the text's latest label, wherever that was given."""
        sql = "SELECT message FROM labels WHERE task = ? AND digest = ? ORDER BY rowid DESC LIMIT 1"
        rows = self._state.query(sql, [task, digest_of(text)])
        return next((msgspec.json.decode(message, type=_Stored).label for (message,) in rows), None)

    def submit(self, lessons: Iterable[Lesson]) -> int:
        """Returns how many were kept: none is of a deleted post, or of one that aggregate mode covers."""
        self._catch_up()
        storable = [lesson for lesson in map(self._storable, lessons) if lesson]
        with self._state.reading() as db:
            changes = [(each.key, each) for each in storable if not is_post_deleted(db, each.label.post)]
        publish(self._settings, [Record(LABELS, key, lesson.to_json()) for key, lesson in changes])
        with self._state.transaction() as db:
            return self._store(db, changes)

    def withdraw(self, lessons: Iterable[Lesson]) -> int:
        """Removes every label of their texts, and returns how many of the texts had one."""
        sql = "SELECT key FROM labels WHERE task = ? AND digest = ?"
        found = [self._state.query(sql, [lesson.task, lesson.digest]) for lesson in lessons]
        self._delete([key for rows in found for (key,) in rows])
        return sum(map(bool, found))

    def undo(self, lesson: Lesson) -> bool:
        """Removes the label of this step alone. False if it was not here."""
        known = self._state.query("SELECT 1 FROM labels WHERE key = ?", [lesson.key])
        self._delete([lesson.key])
        return bool(known)

    async def receive(self, records: Sequence[Record]) -> list[tuple[Record, UserError]]:
        """Takes records of the topic, any number of times. Returns those that it cannot use, and why."""
        changes, refused = await asyncio.to_thread(self._read, records)
        await self._state.write(lambda db: self._store(db, changes))
        return refused

    def _delete(self, keys: Sequence[str]) -> None:
        publish(self._settings, [Record(LABELS, key, None) for key in keys])
        with self._state.transaction() as db:
            self._store(db, [(key, None) for key in keys])

    def _read(self, records: Sequence[Record]) -> tuple[list[Change], list[tuple[Record, UserError]]]:
        changes: list[Change] = []
        refused = []
        for record in records:
            try:
                lesson = None if record.value is None else read_lesson(record.value, self._known)
            except UserError as error:
                refused.append((record, error))
            else:
                key = record.key or (lesson.key if lesson else "")
                changes.append((key, lesson and self._storable(lesson)))
        return changes, refused

    def _storable(self, lesson: Lesson) -> Lesson | None:
        """With its author hashed, or None if its task may keep nothing of such a post."""
        post = lesson.label.post
        if is_aggregate(self._known[lesson.task], post, self._settings):
            return None
        return replace(lesson, label=replace(lesson.label, post=self._authors.hidden_in(post)))

    def _store(self, db: sqlite3.Connection, changes: Sequence[Change]) -> int:
        kept = 0
        for key, lesson in changes:
            if lesson is None:
                db.execute("DELETE FROM labels WHERE key = ?", [key])
                continue
            post = lesson.label.post
            if is_post_deleted(db, post):
                outbox.queue(db, Record(LABELS, key, None))
            else:
                row = (
                    key,
                    lesson.task,
                    post_key(post.id),
                    post.author,
                    post.source,
                    lesson.digest,
                    lesson.to_json(),
                )
                kept += db.execute("REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)", row).rowcount
        return kept

    @cached_property
    def _known(self) -> dict[str, Task]:
        """A label for a built-in task is kept even while that task is switched off."""
        return {**{task.name: task for task in load_tasks(BUILT_IN_TASKS)}, **self._tasks}


class _Stored(msgspec.Struct):
    label: str
    origin: Origin
    post: Post
    person: tuple[int, int] | None = None
    checked: bool = False
