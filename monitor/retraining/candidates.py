"""Which judged posts a worker offers to the pool."""

import time
from collections.abc import Iterator, Mapping, Sequence

from monitor.detection.result import Judged
from monitor.detection.task import Task
from monitor.kafka.records import Record
from monitor.posts.languages import language_of
from monitor.posts.post import Post
from monitor.privacy.aggregate import is_aggregate
from monitor.privacy.authors import Authors
from monitor.privacy.removals import is_post_deleted
from monitor.retraining.pool import Candidate
from monitor.retraining.sieve import Sieve, Traits
from monitor.settings import Settings
from monitor.store.state import State

# However heavy the traffic, a worker offers one poolful in this many intervals, which spaces rounds out.
INTERVALS_TO_RENEW = 32
# A longer text would cost a round as much as many posts do.
LONGEST_TEXT = 2000


class Candidates:
    """Offers the posts that a task judged whatever their score, so that the pool shows them as they are.

    For a task with no keywords, half are posts that its first stage stopped, or no round could widen that.
    """

    def __init__(self, settings: Settings, tasks: Mapping[str, Task], state: State, authors: Authors) -> None:
        self._settings = settings
        self._tasks = tasks
        self._state = state
        self._authors = authors
        self._size = size = settings.retraining.pool_size
        self._without_keywords = [name for name, task in tasks.items() if not task.keywords]
        # By task, and by whether it judged the post.
        self._shares = {(task, True): float(size) for task in tasks}
        self._shares |= {
            (task, judged): size / 2 for task in self._without_keywords for judged in (True, False)
        }
        self._allowance = dict(self._shares)
        self._sieves = {task: Sieve(size) for task in tasks}
        self._filled = time.monotonic()

    def choose(self, posts: Sequence[Judged]) -> list[Record]:
        if not self._settings.retraining.enabled:
            return []
        now = time.monotonic()
        earned = (now - self._filled) / INTERVALS_TO_RENEW / self._settings.retraining.interval_seconds
        for kind, share in self._shares.items():
            self._allowance[kind] = min(share, self._allowance[kind] + earned * share)
        self._filled = now
        return [
            Candidate(task, post.id, post.text, time.time(), post.author, post.source).record()
            for each in posts
            if each.results or self._without_keywords
            for task, judged, post in self._eligible(each)
            if self._offers(task, judged, post)
        ]

    def _eligible(self, judged: Judged) -> Iterator[tuple[str, bool, Post]]:
        post, results = judged
        yield from ((result.task, True, post) for result in results if not result.error)
        for task in self._without_keywords:
            if self._allowance[task, False] < 1 or any(result.task == task for result in results):
                continue
            if self._tasks[task].covers(language_of(post.lang)):
                # A post that no task judged has not been screened.
                hidden = self._authors.hidden_in(post)
                with self._state.reading() as db:
                    deleted = is_post_deleted(db, hidden)
                if not deleted:
                    yield task, False, hidden

    def _offers(self, task: str, judged: bool, post: Post) -> bool:
        """Copies are sifted out first, so that a flood does not use up the allowance."""
        if len(post.text) > LONGEST_TEXT or is_aggregate(self._tasks[task], post, self._settings):
            return False
        if post.edit and judged:
            return True
        if self._allowance[task, judged] < 1:
            return False
        if not self._sieves[task].passes(Traits.of(post.text, post.author)):
            return False
        self._allowance[task, judged] -= 1
        if len(self._sieves[task]) >= self._size:
            self._sieves[task] = Sieve(self._size)
        return True
