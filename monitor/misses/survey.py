"""A survey: a random sample of posts, searched for the reports that a task's keywords let slip."""

import secrets
import time
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import msgspec

from monitor.concepts.keywords import Keyword
from monitor.detection.accepted import with_keywords
from monitor.detection.result import Judged
from monitor.detection.task import Task
from monitor.detector import Detector
from monitor.kafka.records import Record
from monitor.kafka.topics import CANDIDATES
from monitor.posts.languages import language_of
from monitor.posts.post import Post

if TYPE_CHECKING:
    from monitor.misses.guessing import Guess, Guesser

KEY = "survey/1"


class Miss(msgspec.Struct, frozen=True, omit_defaults=True):
    """A report that `word` would have let in. It has no word if its task has no keywords."""

    word: str = ""
    concept: str = ""
    id: str | None = None
    text: str | None = None
    author: str | None = None
    source: str | None = None

    def with_post(self, post: Post) -> "Miss":
        """Only a word can be suggested, so a miss that has none needs no example."""
        return (
            Miss(self.word, self.concept, post.id, post.text, post.author, post.source) if self.word else self
        )


class Survey(msgspec.Struct, frozen=True):
    """Of `posts` posts, the task found `found` to be reports. `sampled` of the posts held the `misses`."""

    task: str
    posts: int
    sampled: int
    found: float
    misses: list[Miss]
    at: float = msgspec.field(default_factory=time.time)
    id: str = msgspec.field(default_factory=partial(secrets.token_hex, 8))

    def record(self) -> Record:
        return Record(CANDIDATES, KEY, msgspec.json.encode(self))


class Surveyor:
    """Judges a post as it would be judged if its most promising word were a keyword."""

    def __init__(self, detector: Detector) -> None:
        self._detector = detector

    def judge(self, posts: Sequence[Post]) -> list[Judged]:
        """Afresh, as the pipeline drops the results of posts outside the watched area. Blocks."""
        return list(map(Judged, posts, self._detector.detect([post.text for post in posts])))

    def misses(self, sample: Sequence[Judged]) -> dict[str, list[tuple[Post, Miss]]]:
        """By task. One whose keywords cannot be guessed, as there is no encoder, is left out. Blocks."""
        tasks = [self._detector.tasks[name] for name in self._detector.models]
        found = {task.name: self._past_first_stage(task, sample) for task in tasks if not task.keywords}
        if self._detector.featurizer and (listing := [task for task in tasks if task.keywords]):
            guesses = self._guesser.guess([each.post.text for each in sample], listing)
            guessed = {
                task.name: {
                    each.post: guess
                    for each, guess in zip(sample, guesses[task.name], strict=True)
                    if guess and _passed_over(task, each)
                }
                for task in listing
            }
            found |= self._with_guesses(guessed)
        return found

    def _with_guesses(
        self, guessed: "Mapping[str, Mapping[Post, Guess]]"
    ) -> dict[str, list[tuple[Post, Miss]]]:
        found: dict[str, list[tuple[Post, Miss]]] = {name: [] for name in guessed}
        tasks = [_listing(self._detector.tasks[name], each) for name, each in guessed.items() if each]
        trial = self._detector.for_tasks(tasks) if tasks else self._detector
        for task in tasks:
            posts = guessed[task.name]
            results = trial.classify([post.text for post in posts], task.name)
            pairs = zip(posts.items(), results, strict=True)
            found[task.name] = [(post, Miss(*guess)) for (post, guess), result in pairs if result.positive]
        return found

    def _past_first_stage(self, task: Task, sample: Sequence[Judged]) -> list[tuple[Post, Miss]]:
        posts = [each.post for each in sample if _passed_over(task, each)]
        results = self._detector.classify_all([post.text for post in posts], task.name)
        return [(post, Miss()) for post, result in zip(posts, results, strict=True) if result.positive]

    @cached_property
    def _guesser(self) -> "Guesser":
        from monitor.misses.guessing import Guesser

        assert self._detector.featurizer
        return Guesser(self._detector.featurizer.encoder)


def covers(task: Task, post: Post) -> bool:
    return task.covers(language_of(post.lang))


def _passed_over(task: Task, judged: Judged) -> bool:
    return covers(task, judged.post) and all(result.task != task.name for result in judged.results)


def _listing(task: Task, guesses: "Mapping[Post, Guess]") -> Task:
    for concept in task.keywords:
        words = {guess.word for guess in guesses.values() if guess.concept == concept}
        task = with_keywords(task, concept, tuple(map(Keyword, sorted(words))))
    return task
