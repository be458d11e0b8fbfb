"""What a model's card says of where it came from, and of the labels that it has seen."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from monitor.detection.model import Model
from monitor.detection.targets import REACH
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.settings import Settings

_SEEN = "seen"


class Seen(msgspec.Struct, frozen=True):
    """The labels behind a model, by the digests of their texts, so that it is never examined on them.

    `answers` has for each the class that the model gave when trained without it, if that was tried.
    `tuned_on` are those that its fine-tuning saw, which no such trial undoes. Each part of a model has its
    own, and the first part's also has the signature `of_all_parts`.
    """

    labels: str = ""
    answers: dict[str, int | None] = {}
    tuned_on: list[str] = []
    of_all_parts: str = ""


class Summary(NamedTuple):
    """A model without its weights."""

    task: str
    version: int
    name: str
    threshold: float
    card: Mapping[str, Any]
    multilingual: "Summary | None"

    @classmethod
    def of(cls, model: Model) -> "Summary":
        part = cls.of(model.multilingual) if model.multilingual else None
        return cls(model.task, model.version, model.name, model.threshold, model.card, part)


def signature(lessons: Sequence[Lesson]) -> str:
    """Changes whenever a label is added, changed or removed."""
    lines = sorted(f"{lesson.digest} {lesson.label.label}" for lesson in lessons)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16] if lines else ""


def seen_by(model: Model) -> Seen:
    return msgspec.convert(model.card.get(_SEEN, {}), Seen)


def with_lineage(model: Model, seen: Seen, **facts: object) -> Model:
    return replace(model, card={**model.card, **facts, _SEEN: msgspec.to_builtins(seen)})


def with_outside_teacher(
    model: Model, settings: Settings, answers: Mapping[str, int], posts: Sequence[Post]
) -> Model:
    """Its card says which language model labelled some of its posts, and how many."""
    count = sum(post.text in answers for post in posts)
    teacher = {"model": settings.retraining.outside_teacher.model, "labels": count}
    return replace(model, card={**model.card, "outside_teacher": teacher}) if count else model


def baseline_of(model: Model | Summary) -> int:
    """The last version in its line that no round made."""
    return int(model.card.get("baseline", model.version))


def public_card(model: Model | Summary) -> dict[str, Any]:
    """The card as people read it. Its `labels` are those of both parts."""
    about: dict[str, Any] = {"model": model.name, "task": model.task, "version": model.version}
    card = about | {"made_by": "train" if model.version else "starter"} | _public(model)
    if part := model.multilingual:
        card["multilingual"] = _public(part)
        if "labels" in part.card:
            labels = Counter(card.get("labels", {}))
            labels.update(part.card["labels"])
            card["labels"] = dict(labels)
    return card


def _public(part: Model | Summary) -> dict[str, Any]:
    facts = {name: value for name, value in part.card.items() if name not in (_SEEN, REACH)}
    return {"threshold": part.threshold} | facts
