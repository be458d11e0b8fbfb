"""The labels that a model strongly doubts, so that a person can look at them again."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from monitor.detector import Detector
from monitor.errors import UserError
from monitor.retraining.lessons import Lesson

# A label is doubted if the model gives its side less than this chance.
DOUBTED_BELOW = 0.1


class Doubted(NamedTuple):
    """`unread` counts the labels that the model has yet to read."""

    lessons: list[Lesson]
    unread: int


class Doubts:
    """Asks the task's starter where it has one, as a model that learned wrong labels agrees with them.

    It keeps each text's score, and none of the texts. Any thread may ask.
    """

    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._scores: dict[tuple[str, str], float | None] = {}
        self._reading = threading.Lock()

    def among(self, task: str, lessons: Sequence[Lesson], reading: int | None = None) -> Doubted:
        """Reads the newest `reading` of those that it does not know yet, or else all. Blocks."""
        open_to_doubt = [lesson for lesson in lessons if not lesson.checked]
        with self._reading:
            unread = [each for each in reversed(open_to_doubt) if (task, each.digest) not in self._scores]
            self._read(task, now := unread[:reading])
        return Doubted(list(filter(self._is_doubted, open_to_doubt)), len(unread) - len(now))

    def _read(self, task: str, lessons: Sequence[Lesson]) -> None:
        if not lessons:
            return
        witness = copy(self._detector)
        with suppress(UserError):
            witness.activate(witness.starter(task))
        posts = [lesson.label.post for lesson in lessons]
        results = witness.classify([post.text for post in posts], task, [post.lang for post in posts])
        for lesson, result in zip(lessons, results, strict=True):
            was_judged = result.score or result.evidence
            self._scores[task, lesson.digest] = result.score if was_judged else None

    def _is_doubted(self, lesson: Lesson) -> bool:
        if (score := self._scores.get((lesson.task, lesson.digest))) is None:
            return False
        is_negative = lesson.label.label == self._detector.tasks[lesson.task].classes[-1]
        return (1 - score if is_negative else score) < DOUBTED_BELOW
