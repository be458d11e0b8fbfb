"""A survey: a random sample of posts, searched for the reports that a task's keywords let slip."""

import secrets
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import msgspec

from monitor.concepts.keywords import Keyword
from monitor.detection.accepted import with_keywords
from monitor.detection.result import Judged
from monitor.detection.task import Task
from monitor.detector import Detector
from monitor.kafka.records import Record
from monitor.kafka.topics import CANDIDATES
from monitor.language_folders import BASE_LANGUAGE
from monitor.posts.post import Post
from monitor.training.languages import read_as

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
    language: str | None = None

    def with_post(self, post: Post) -> "Miss":
        """Only a word can be suggested, so a miss that has none needs no example."""
        return (
            Miss(self.word, self.concept, post.id, post.text, post.author, post.source, post.lang)
            if self.word
            else self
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
        self._guessers: dict[str, Guesser] = {}

    def judge(self, posts: Sequence[Post]) -> list[Judged]:
        """Afresh, as the pipeline drops the results of posts outside the watched area. Blocks."""
        return list(map(Judged, posts, self._detector.detect(*_texts_and_tags(posts))))

    def misses(self, sample: Sequence[Judged]) -> dict[str, list[tuple[Post, Miss]]]:
        """By task. One whose keywords cannot be guessed, as there is no encoder, is left out. Blocks."""
        tasks = [self._detector.tasks[name] for name in self._detector.models]
        language = self._detector.language
        sample = [
            Judged(replace(post, lang=language(post.text, post.lang)), results) for post, results in sample
        ]
        found = {task.name: self._past_first_stage(task, sample) for task in tasks if not task.keywords}
        if self._detector.featurizer and (listing := [task for task in tasks if task.keywords]):
            found |= self._with_guesses(self._guesses(listing, sample))
        return found

    def _guesses(self, tasks: Sequence[Task], sample: Sequence[Judged]) -> "dict[str, dict[Post, Guess]]":
        """By task, for the posts that it passed over, each from the words of its own language."""
        guessed: dict[str, dict[Post, Guess]] = {task.name: {} for task in tasks}
        wanted: dict[str, dict[str, list[Post]]] = defaultdict(dict)
        for task in tasks:
            for each in filter(partial(_passed_over, task), sample):
                wanted[read_as(task, each.post.lang)].setdefault(task.name, []).append(each.post)
        for language, by_task in wanted.items():
            posts = list(dict.fromkeys(chain(*by_task.values())))
            asking = [task for task in tasks if task.name in by_task]
            for name, guesses in (
                self._guesser(language, asking[0]).guess([post.text for post in posts], asking).items()
            ):
                of_post = dict(zip(posts, guesses, strict=True))
                guessed[name] |= {post: guess for post in by_task[name] if (guess := of_post[post])}
        return guessed

    def _with_guesses(
        self, guessed: "Mapping[str, Mapping[Post, Guess]]"
    ) -> dict[str, list[tuple[Post, Miss]]]:
        found: dict[str, list[tuple[Post, Miss]]] = {name: [] for name in guessed}
        tasks = [_listing(self._detector.tasks[name], each) for name, each in guessed.items() if each]
        trial = self._detector.for_tasks(tasks) if tasks else self._detector
        for task in tasks:
            posts = guessed[task.name]
            texts, tags = _texts_and_tags(posts)
            results = trial.classify(texts, task.name, tags)
            pairs = zip(posts.items(), results, strict=True)
            found[task.name] = [(post, Miss(*guess)) for (post, guess), result in pairs if result.positive]
        return found

    def _past_first_stage(self, task: Task, sample: Sequence[Judged]) -> list[tuple[Post, Miss]]:
        posts = [each.post for each in sample if _passed_over(task, each)]
        texts, tags = _texts_and_tags(posts)
        results = self._detector.classify_all(texts, task.name, tags)
        return [(post, Miss()) for post, result in zip(posts, results, strict=True) if result.positive]

    def _guesser(self, language: str, task: Task) -> "Guesser":
        """In another language than English it takes the encoder that judges there, which is loaded anyway."""
        from monitor.misses.guessing import Guesser

        if language not in self._guessers:
            featurizer, own = self._detector.featurizer, self._detector.model_for(task.name, language).encoder
            assert featurizer
            featurizer = featurizer.like(own) if own and language != BASE_LANGUAGE else featurizer
            self._guessers[language] = Guesser(featurizer.encoder, language)
        return self._guessers[language]


def _texts_and_tags(posts: Collection[Post]) -> tuple[list[str], list[str | None]]:
    return [post.text for post in posts], [post.lang for post in posts]


def _passed_over(task: Task, judged: Judged) -> bool:
    return task.covers(judged.post.lang) and all(result.task != task.name for result in judged.results)


def _listing(task: Task, guesses: "Mapping[Post, Guess]") -> Task:
    for concept in task.keywords:
        words = {guess.word for guess in guesses.values() if guess.concept == concept}
        task = with_keywords(task, concept, tuple(map(Keyword, sorted(words))))
    return task
