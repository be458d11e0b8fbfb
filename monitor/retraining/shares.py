"""Labels and unlabelled posts, shared out by language among the parts of a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from monitor.detection.task import Task
from monitor.encoder.spec import EncoderSpec
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.training.languages import LanguageFinder
from monitor.training.parts import Part, parts_of


@dataclass(frozen=True)
class Share:
    """What one part learns from. Each post has the language that was found for it.

    With no starter to build on, the multilingual part also learns the English labels, which are `borrowed`.
    """

    part: Part
    lessons: Sequence[Lesson]
    posts: Sequence[Post]
    borrowed: Sequence[Label] = ()

    @property
    def labels(self) -> list[Label]:
        return [lesson.label for lesson in self.lessons]


class Shares(NamedTuple):
    """`left_out` tells of the labels that no part takes."""

    by_part: list[Share]
    left_out: str | None


def share_out(
    task: Task, encoder: EncoderSpec | None, lessons: Sequence[Lesson], posts: Sequence[Post]
) -> Shares:
    """For a model on this encoder."""
    finder, shares = LanguageFinder(task), []
    labels, left_out = finder.labelled([lesson.label for lesson in lessons])
    lessons = [replace(lesson, label=label) for lesson, label in zip(lessons, labels, strict=True)]
    posts = list(map(finder.found, posts))
    english = [label for label in labels if Part.ENGLISH.takes(task, label.post.lang)]
    for part in parts_of(task, encoder):
        own = [lesson for lesson in lessons if part.takes(task, lesson.label.post.lang)]
        borrowed = english if part is Part.MULTILINGUAL and not task.starter else ()
        shares.append(Share(part, own, [post for post in posts if part.takes(task, post.lang)], borrowed))
    return Shares(shares, left_out)
