"""A person's label for a task, and its forms as a message of the `labels` topic and in a file."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NotRequired, TypedDict, cast, get_args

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


class LabelMessage(TypedDict):
    """A person's answer for one post and one task, as other programs may send it to the topic `labels`.

        {"task": "phm", "label": "none", "post": {"id": "42", "text": "Bieber fever is back"}}

    Give the record a key of its own for each task and post, because Kafka keeps only the latest record of a
    key. A null value withdraws that key's label. Any other message becomes a dead letter. So does a label of
    a task that the worker has not loaded, though without its text, and it is used once the worker is started
    with that task.
    """

    task: str
    """The name of the task."""
    label: str
    """The name of a class. Two classes may also be 1 and 0, yes and no, true and false, or positive and
    negative. More may be 1 to n, in the task's order.
    """
    origin: Origin
    """How the post came to be labelled. `random` and `file` say that no model chose it, so that it can test
    models fairly. If this is left out, it is `correction`.
    """
    person: NotRequired[str | tuple[int, int]]
    """The affected person, as words from the text or as `[start, end]`. It may be left out."""
    checked: NotRequired[bool]
    """True if the label was given on a second look, so that it is doubted no more. It may be left out."""
    post: dict[str, object]
    """The post, in the plain form. Leave out `author`, or the topic holds it as sent. Workers store only its
    hash.
    """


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
        post = self.label.post.to_dict()
        message = LabelMessage(task=self.task, label=self.label.label, origin=self.origin, post=post)
        if self.label.person:
            message["person"] = self.label.person
        if self.checked:
            message["checked"] = True
        return msgspec.json.encode(message)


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
