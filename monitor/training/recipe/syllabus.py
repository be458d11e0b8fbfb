"""Which posts are studied when."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from monitor.detection.reading import Reader
from monitor.detection.task import Task
from monitor.training.recipe import corpus
from monitor.training.recipe.corpus import Marked
from monitor.training.recipe.lessons import Lesson, lessons

T = TypeVar("T")


class Portion(NamedTuple):
    """Stretches of a task's written examples, and of its public positives and negatives."""

    written: slice
    positives: slice = slice(0)
    negatives: slice = slice(0)


# The teacher's rounds: mostly public posts at first, mostly the examples that mark their mentions at last.
ROUNDS: Sequence[Mapping[str, Portion]] = (
    {
        "phm": Portion(slice(2463), slice(2800), slice(5200)),
        "adr": Portion(slice(3066), slice(1300), slice(1500)),
        "intake": Portion(slice(1660)),
        "crisis": Portion(slice(1575), slice(1300), slice(2400)),
    },
    {
        "phm": Portion(slice(2463, 5435), slice(2800, 3300), slice(5200, 6400)),
        "symptoms": Portion(slice(1948), slice(0), slice(6400, 12000)),
        "adr": Portion(slice(3066, 6161), slice(1300, 1700), slice(1500, 2000)),
        "intake": Portion(slice(1660, 2247)),
        "crisis": Portion(slice(1575, 2469), slice(1300, 1600), slice(2400, 3200)),
    },
    {
        "phm": Portion(slice(1500, None), slice(2600, None), slice(6400, 8400)),
        "symptoms": Portion(slice(None), slice(0), slice(12000, None)),
        "adr": Portion(slice(1500, None), slice(1700, 2100), slice(2000, 2600)),
        "intake": Portion(slice(None)),
        "crisis": Portion(slice(1200, None), slice(1600, 1900), slice(3200, 3800)),
    },
)
# What the teacher reads for the student, beside the ordinary posts.
POOL = {
    "phm": Portion(slice(1500, None), slice(None), slice(7500, 11500)),
    "symptoms": Portion(slice(None), slice(0), slice(None)),
    "adr": Portion(slice(1000, None), slice(1000, None), slice(1800, None)),
    "intake": Portion(slice(None)),
    "crisis": Portion(slice(1000, None), slice(1000, None), slice(3600, 6000)),
}
PUBLIC = {
    "phm": corpus.illness,
    "symptoms": corpus.illness,
    "adr": corpus.psytar,
    "crisis": corpus.crisislex,
}
# The shares of posts that are studied in lower case and in capitals, as the teacher can tell the difference.
LOWER, UPPER = 0.12, 0.02


class Syllabus:
    """Reads the public sets at once, so that a missing one is found before any training."""

    def __init__(self, tasks: Sequence[Task], reader: Reader, data: Path) -> None:
        self._tasks, self._reader = tasks, reader
        self._background = corpus.background(data)
        self._public = {name: shuffled(read(data), np.random.default_rng(0)) for name, read in PUBLIC.items()}

    def round(self, number: int) -> list[Lesson]:
        """Counted from 1."""
        random, portions, chosen = np.random.default_rng(number), ROUNDS[number - 1], []
        for task in self._tasks:
            if task.name in portions:
                posts = recased(self._posts(task, portions[task.name]), random)
                chosen += lessons(task, self._reader, posts)
        return shuffled(chosen, random)

    def pool(self) -> list[Lesson]:
        """Each passage once. Those of ordinary posts have no answer."""
        chosen = [Lesson(passage, ()) for text in self._background for passage in self._reader.read(text)]
        for task in self._tasks:
            chosen += lessons(task, self._reader, self._posts(task, POOL[task.name]))
        return list({lesson.passage.text.casefold(): lesson for lesson in chosen}.values())

    def _posts(self, task: Task, portion: Portion) -> list[Marked]:
        posts = [post for post in corpus.written(task)[portion.written] if not post.held_out]
        public = [post for post in self._public.get(task.name, []) if self._reader.keywords(post.text)]
        for label, stretch in ((corpus.POSITIVE, portion.positives), (corpus.NEGATIVE, portion.negatives)):
            posts += [post for post in public if post.label == label][stretch]
        return posts


def shuffled(items: Sequence[T], random: np.random.Generator) -> list[T]:
    return [items[index] for index in random.permutation(len(items))]


def recased(posts: Sequence[Marked], random: np.random.Generator) -> Iterator[Marked]:
    for post, draw in zip(posts, random.random(len(posts)), strict=True):
        text = post.text.lower() if draw < LOWER else post.text.upper() if draw > 1 - UPPER else post.text
        yield post._replace(text=text) if len(text) == len(post.text) else post
