"""A person's label for a task, and its forms as a message of the `labels` topic and in a file."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

import msgspec

from monitor.detection.task import Task
from monitor.errors import NotYet, UserError
from monitor.posts.answers import class_named, meanings
from monitor.posts.fields import BadMessage
from monitor.posts.labels import Label, make_label
from monitor.posts.messages import MAX_MESSAGE_BYTES, decode
from monitor.posts.plain import plain_post
from monitor.retraining.sieve import wording

Origin = Literal["file", "random", "uncertain", "disputed", "correction"]


@dataclass(frozen=True)
class Lesson:
    """A person's label for a task. `origin` says how its post came to be labelled.

    A label with a `step` is stored beside the post's earlier ones, so that undoing it brings them back.
    One that is `checked` was given on a second look, and is doubted no more.
    """

    task: str
    label: Label
    origin: Origin = "file"
    checked: bool = False
    step: str = ""

    @property
    def digest(self) -> str:
        """Of the text: a later label of the same text replaces this one."""
        return digest_of(self.label.post.text)

    @property
    def key(self) -> str:
        """Files reuse ids, so the text counts too. It is a hash, as an id can name its author."""
        return f"{self.task}/{digest_of(self.label.post.id + self.digest + self.step)}"

    @property
    def fair(self) -> bool:
        """Whether no model had a say in choosing the post."""
        return self.origin in ("file", "random")

    def fold(self, folds: int) -> int:
        """The same for ever, and for a post's copies."""
        return int(digest_of(wording(self.label.post.text)), 16) % folds

    def to_json(self) -> bytes:
        message = {"task": self.task, "label": self.label.label, "origin": self.origin}
        marks = {"person": self.label.person, "checked": self.checked}
        given = {name: value for name, value in marks.items() if value}
        return msgspec.json.encode(message | given | {"post": self.label.post.to_dict()})


def read_lesson(message: bytes, tasks: Mapping[str, Task]) -> Lesson:
    """Raises UserError, which never quotes the post, if it is no label: NotYet if it is of another task."""
    try:
        if len(message) > MAX_MESSAGE_BYTES:
            raise ValueError(f"the limit is {MAX_MESSAGE_BYTES:,} bytes")
        fields = decode(message)
        name, origin = fields.get("task"), fields.get("origin") or "correction"
        if not isinstance(name, str) or fields.get("label") is None:
            raise ValueError("it needs a task, a label and a post")
        if name not in tasks:
            raise NotYet(f"Not a usable label: its task is none of {', '.join(tasks)}.")
        if origin not in get_args(Origin):
            raise ValueError(f"its origin is none of {', '.join(get_args(Origin))}")
        post = plain_post(
            fields["post"] if isinstance(fields.get("post"), dict) else fields, "a label", "", None
        )
        classes = tasks[name].classes
        named = class_named(fields["label"], classes, meanings(classes))
        label = make_label(post, named, {"person": fields.get("person")})
        return Lesson(name, label, cast(Origin, origin), fields.get("checked") is True)
    except (BadMessage, ValueError, TypeError) as error:
        detail = error.detail if isinstance(error, BadMessage) else error
        raise UserError(f"Not a usable label: {detail}.") from error


def from_file(task: Task, labels: Iterable[Label]) -> list[Lesson]:
    """An exported file has each label's origin in its `split` column."""
    origins: dict[str | None, Origin] = {origin: origin for origin in get_args(Origin)}
    return [Lesson(task.name, label, origins.get(label.split, "file")) for label in labels]


def for_file(lessons: Iterable[Lesson]) -> list[Label]:
    return [replace(each.label, split=None if each.origin == "file" else each.origin) for each in lessons]


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
