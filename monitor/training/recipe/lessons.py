"""What an encoder is taught: passages, each with the answers that it should give."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from monitor.concepts.mention import PERSON, Mention
from monitor.concepts.passages import Passage
from monitor.detection.features import instances
from monitor.detection.reading import Reader, for_task
from monitor.detection.task import Task
from monitor.learning.bags import Floats
from monitor.training.recipe.corpus import Marked, Span

SMOOTHING = 0.02


class Answer(NamedTuple):
    """One task's answer. What is not known is NaN.

    `chances` has each class's probability. `keywords` has them for each instance of the keyword's view,
    `people` the probability that an instance of the person's view is the one affected, and `details` the
    probabilities that the post is about its author and that it is serious.
    """

    task: Task
    chances: Floats
    keywords: Floats
    people: Floats
    details: Floats
    weight: float = 1.0


class Lesson(NamedTuple):
    """`vectors` are a teacher's, for the student to imitate."""

    passage: Passage
    answers: tuple[Answer, ...]
    vectors: Floats | None = None


def keyword_view(task: Task) -> str:
    (view,) = task.keywords
    return view


def rows(task: Task, view: str, passage: Passage) -> list[int]:
    """Where a view's instances lie in the passage's matrix."""
    return [instance.row for instance in instances(task, view, [passage])]


def lessons(task: Task, reader: Reader, posts: Iterable[Marked]) -> list[Lesson]:
    """One for each distinct passage whose class is known. Of a long report, only the marked ones are."""
    found = {}
    for post in posts:
        passages = for_task(task, reader.read(post.text))
        for passage in passages:
            negative = post.label == len(task.classes) - 1
            marked = any(_overlaps(mention, post.affirmed) for mention in passage.mentions)
            if negative or marked or len(passages) == 1:
                found[passage.text.casefold()] = Lesson(passage, (_answer(task, passage, post),))
    return list(found.values())


def _answer(task: Task, passage: Passage, post: Marked) -> Answer:
    classes = np.eye(len(task.classes)) * (1 - SMOOTHING) + SMOOTHING / len(task.classes)
    keywords, people = (
        [instance.mention for instance in instances(task, view, [passage])]
        for view in (keyword_view(task), PERSON)
    )
    each = np.full((len(keywords), len(classes)), np.nan)
    affirmed = [_overlaps(mention, post.affirmed) for mention in keywords]
    terms = {mention.term for mention, marked in zip(keywords, affirmed, strict=True) if mention and marked}
    if terms or post.label == len(classes) - 1:
        # An affirmed term's other mentions are left open.
        each[[not mention or mention.term not in terms for mention in keywords]] = classes[-1]
        each[affirmed] = classes[post.label]
    affected = np.array([_overlaps(mention, [post.person] if post.person else []) for mention in people])
    details = np.array([post.about_self, post.serious], dtype=float)
    return Answer(task, classes[post.label], each, affected / (affected.sum() or np.nan), details)


def _overlaps(mention: Mention | None, spans: Iterable[Span]) -> bool:
    return mention is not None and any(mention.start < end and start < mention.end for start, end in spans)
