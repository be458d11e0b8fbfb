"""The posts that one training learns from."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.detection.features import Mark
from monitor.detection.task import Task
from monitor.learning.bags import Floats, Ints, Mask
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.training.examples import Example
from monitor.training.languages import LanguageFinder, read_as

FOLDS = 5
# What an outside teacher's answer is worth beside a person's label.
OUTSIDE_WEIGHT = 0.5
# Until every class has this many examples, they cannot show how common each is.
FEWEST_OF_A_CLASS = 3


@dataclass(frozen=True)
class Course:
    """`texts` has the examples, whose classes are known, and then the pool. People's `labels` come first.

    `languages` has the one that each text is read in.
    `reached` is false for an example that holds no keyword of the task.
    """

    task: Task
    texts: Sequence[str]
    languages: Sequence[str]
    labels: int
    classes: Ints
    weights: Floats
    folds: Ints
    marks: Sequence[Mark]
    reached: Mask

    @classmethod
    def of(
        cls,
        task: Task,
        finder: LanguageFinder,
        labels: Sequence[Label],
        pool: Sequence[Post],
        written: Sequence[Example] = (),
        answers: Mapping[str, int] | None = None,
        folds: Sequence[int] | None = None,
    ) -> Self:
        """The `written` examples, and the pool's posts that have `answers`, count as examples too."""
        given = [*(example_of(task, label) for label in labels), *written]
        answered = [
            Example(post.text, answers[post.text], read_as(task, post.lang))
            for post in pool
            if answers and post.text in answers
        ]
        examples = [*given, *answered]
        parts = np.array([zlib.crc32(each.text.encode(errors="replace")) % FOLDS for each in examples], int)
        if folds is not None:
            parts[: len(labels)] = folds
        known = {each.text for each in examples}
        others = [post for post in pool if post.text not in known]
        return cls(
            task,
            [*(each.text for each in examples), *(post.text for post in others)],
            [*(each.language for each in examples), *(read_as(task, post.lang) for post in others)],
            len(labels),
            np.array([each.label for each in examples], int),
            np.repeat([1, OUTSIDE_WEIGHT], [len(given), len(answered)]),
            parts,
            [label.person for label in labels],
            np.array([finder.reaches(each.text, each.language) for each in examples], bool),
        )

    @property
    def examples(self) -> Ints:
        return np.arange(len(self.classes))

    @property
    def pool(self) -> Ints:
        return np.arange(len(self.classes), len(self.texts))

    @property
    def targets(self) -> Floats:
        return np.eye(len(self.task.classes))[self.classes]

    @property
    def counts(self) -> Ints:
        """Of the examples of each class."""
        return np.bincount(self.classes, minlength=len(self.task.classes))

    @property
    def odds(self) -> Floats:
        """The examples' log-odds of each class against the negative one."""
        odds: Floats = np.log((self.counts[:-1] + 0.5) / (self.counts[-1] + 2))
        return odds

    @property
    def needs_description(self) -> bool:
        """Whether a task with no starter must still go by its description, and can."""
        return bool(
            self.counts.min() < FEWEST_OF_A_CLASS and self.task.description.strip() and len(self.pool)
        )

    def mark(self, post: int) -> Mark:
        return self.marks[post] if post < self.labels else None


def example_of(task: Task, label: Label) -> Example:
    return Example(label.post.text, task.classes.index(label.label), read_as(task, label.post.lang))
