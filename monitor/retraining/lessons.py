"""Trusted labels: the message of the `labels` topic, and the table that mirrors it."""

import hashlib
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

import msgspec

from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.posts.fields import BadMessage
from monitor.posts.labels import Label, _label, _spellings
from monitor.posts.messages import MAX_MESSAGE_BYTES, decode
from monitor.posts.plain import plain_post
from monitor.posts.post import Post
from monitor.retraining.pool import Query, wording

Origin = Literal["file", "random", "uncertain", "disputed", "correction"]

SCHEMA = """CREATE TABLE labels (
    key TEXT NOT NULL, task TEXT NOT NULL, post_key TEXT NOT NULL, author TEXT, source TEXT,
    digest TEXT NOT NULL, message BLOB NOT NULL, PRIMARY KEY (key, task, digest)
);
CREATE INDEX labels_post ON labels (post_key);
CREATE INDEX labels_author ON labels (author);
CREATE INDEX labels_text ON labels (task, digest)"""


class UnknownTask(UserError):
    """The label may be sound, but its task is not one of those given."""


@dataclass(frozen=True)
class Lesson:
    """A person's label for a task. `origin` says how its post came to be labelled."""

    task: str
    label: Label
    origin: Origin = "file"

    @property
    def digest(self) -> str:
        """Of the text: a later label of the same text replaces this one."""
        return _digest(self.label.post.text)

    @property
    def key(self) -> str:
        """Files reuse ids, so the text counts too. It is a hash, as an id can name its author."""
        return f"{self.task}/{_digest(self.label.post.id + self.digest)}"

    @property
    def fair(self) -> bool:
        """Whether no model had a say in choosing the post."""
        return self.origin in ("file", "random")

    def fold(self, folds: int) -> int:
        """The same for ever, and for a post's copies."""
        return int(_digest(wording(self.label.post.text)), 16) % folds

    def to_json(self) -> bytes:
        message = {"task": self.task, "label": self.label.label, "origin": self.origin}
        person = {"person": self.label.person} if self.label.person else {}
        return msgspec.json.encode(message | person | {"post": self.label.post.to_dict()})


def read_lesson(message: bytes, tasks: Mapping[str, Task]) -> Lesson:
    """Raises UserError, which never quotes the post, if the message is not a label for one of the tasks."""
    try:
        if len(message) > MAX_MESSAGE_BYTES:
            raise ValueError(f"the limit is {MAX_MESSAGE_BYTES:,} bytes")
        fields = decode(message)
        name, origin = fields.get("task"), fields.get("origin") or "correction"
        if not isinstance(name, str) or fields.get("label") is None:
            raise ValueError("it needs a task, a label and a post")
        if name not in tasks:
            raise UnknownTask(f"Not a usable label: its task is none of {', '.join(tasks)}.")
        if origin not in get_args(Origin):
            raise ValueError(f"its origin is none of {', '.join(get_args(Origin))}")
        post = plain_post(
            fields["post"] if isinstance(fields.get("post"), dict) else fields, "a label", "", None
        )
        marks = {"label": fields["label"], "person": fields.get("person")}
        label = _label(post, marks, _spellings(tasks[name].classes), False)
        return Lesson(name, label, cast(Origin, origin))
    except (BadMessage, ValueError, TypeError) as error:
        detail = error.detail if isinstance(error, BadMessage) else error
        raise UserError(f"Not a usable label: {detail}.") from error


def from_file(task: Task, labels: Iterable[Label]) -> list[Lesson]:
    """An exported file has each label's origin in its `split` column."""
    origins: dict[str | None, Origin] = {origin: origin for origin in get_args(Origin)}
    return [Lesson(task.name, label, origins.get(label.split, "file")) for label in labels]


def for_file(lessons: Iterable[Lesson]) -> list[Label]:
    return [replace(each.label, split=None if each.origin == "file" else each.origin) for each in lessons]


def keep(db: sqlite3.Connection, key: str, post_key: str, lesson: Lesson) -> None:
    post = lesson.label.post
    row = (key, lesson.task, post_key, post.author, post.source, lesson.digest, lesson.to_json())
    db.execute("REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def drop(db: sqlite3.Connection, key: str) -> None:
    db.execute("DELETE FROM labels WHERE key = ?", [key])


def keys_of(query: Query, lesson: Lesson) -> list[str]:
    """The keys of all labels of the same text."""
    sql = "SELECT key FROM labels WHERE task = ? AND digest = ?"
    return [key for (key,) in query(sql, [lesson.task, lesson.digest])]


def trusted(query: Query, task: Task) -> list[Lesson]:
    """The latest label of each text. Those of a class that the task no longer has are left out."""
    rows = query("SELECT digest, message FROM labels WHERE task = ? ORDER BY rowid", [task.name])
    stored = (msgspec.json.decode(message, type=_Stored) for message in dict(rows).values())
    return [
        Lesson(task.name, Label(each.post, each.label, each.person), each.origin)
        for each in stored
        if each.label in task.classes
    ]


class _Stored(msgspec.Struct):
    label: str
    origin: Origin
    post: Post
    person: tuple[int, int] | None = None


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
