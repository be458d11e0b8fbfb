"""A worker's sample of its posts, and the surveys that it makes of them."""

import asyncio
import heapq
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import itemgetter

from monitor.detection.result import Judged, Reading
from monitor.detection.skipped import Skipped
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.kafka.records import Bus
from monitor.misses.survey import Miss, Survey, Surveyor
from monitor.posts.post import Message, Post
from monitor.privacy.aggregate import is_aggregate
from monitor.privacy.authors import Authors
from monitor.privacy.removals import posted_at, removal_of
from monitor.retraining.candidates import LONGEST_TEXT
from monitor.settings import Settings
from monitor.store.alerts import post_key
from monitor.store.state import State

SURVEY_SECONDS = 60


class Sample:
    """Every post that is added has the same chance of being among the `size` that it keeps."""

    def __init__(self, size: int, draw: random.Random) -> None:
        self._size = size
        self._draw = draw
        self._kept: list[tuple[float, Post]] = []
        self.seen = 0
        self.found: Counter[str] = Counter()

    def add(self, posts: Sequence[Judged]) -> None:
        own = [
            each
            for each in posts
            if not (each.post.repost or each.post.edit or len(each.post.text) > LONGEST_TEXT)
        ]
        self.seen += len(own)
        self.found.update(result.task for each in own for result in each.results if result.positive)
        drawn = [(self._draw.random(), each.post) for each in own]
        self._kept = heapq.nsmallest(self._size, [*self._kept, *drawn], key=itemgetter(0))

    @property
    def posts(self) -> list[Post]:
        return [post for _, post in self._kept]


class Sampling:
    """The pipeline adds to `sample`. It is searched now and then, so that no alert waits for that."""

    def __init__(
        self, settings: Settings, detector: Detector, state: State, authors: Authors, bus: Bus
    ) -> None:
        self._settings = settings
        self._tasks = detector.tasks
        self._surveyor = Surveyor(detector)
        self._state = state
        self._authors = authors
        self._bus = bus
        self._size = settings.misses.sample_per_minute if settings.retraining.enabled else 0
        self.sample = Sample(self._size, random.Random())

    async def survey(self) -> None:
        """Publishes what each task missed since the last time."""
        sample, self.sample = self.sample, Sample(self._size, random.Random())
        if sample.posts:
            surveys = await asyncio.to_thread(self._surveys, sample)
            await self._bus.publish([survey.record() for survey in surveys])

    def _surveys(self, sample: Sample) -> list[Survey]:
        return [
            Survey(
                task,
                sample.seen,
                len(sample.posts),
                sample.found[task],
                [kept for post, miss in misses if (kept := self._publishable(task, post, miss))],
            )
            for task, misses in self._surveyor.misses(self._surveyor.judge(sample.posts)).items()
        ]

    def _publishable(self, task: str, post: Post, miss: Miss) -> Miss | None:
        """Nothing of a post that has since been deleted or edited. In aggregate mode, a hash of its word."""
        post = self._authors.hidden_in(post)
        with self._state.reading() as db:
            if removal_of(db, post_key(post.id), post.author, post.source, posted_at(post.created_at)):
                return None
        if is_aggregate(self._tasks[task], post, self._settings):
            return Miss(miss.word and self._authors.hash(f"word {miss.word}"))
        return miss.with_post(post)


def survey_file(detector: Detector, messages: Iterable[Message], size: int, settings: Settings) -> Survey:
    """For the detector's one task. The reports found are estimated from the sample too. Raises UserError."""
    (task,), sample = detector.tasks.values(), Sample(size, random.Random(0))
    unjudged = (Judged(each, []) for each in messages if isinstance(each, Post))
    while some := list(islice(unjudged, 10 * size)):
        sample.add(some)
    posts, skipped = sample.posts, Skipped([task])
    languages = [detector.language(post.text, post.lang) for post in posts]
    skipped.add([Reading([], language, not task.covers(language)) for language in languages])
    skipped.warn()
    if not any(map(task.covers, languages)):
        raise UserError(f"The file holds no post in a language of {task.name}.")
    surveyor = Surveyor(detector)
    judged = surveyor.judge(posts)
    if (misses := surveyor.misses(judged).get(task.name)) is None:
        raise UserError(
            f"Keywords are guessed with the encoder, which the method {task.method} does without."
        )
    found = sum(result.positive for each in judged for result in each.results) * sample.seen / len(posts)
    shown = [miss if is_aggregate(task, post, settings) else miss.with_post(post) for post, miss in misses]
    return Survey(task.name, sample.seen, len(posts), found, shown)
