"""Which judged posts a worker offers to the pool."""

import time
from collections.abc import Mapping, Sequence

from monitor.detection.result import Judged
from monitor.detection.task import Task
from monitor.kafka.records import Record
from monitor.posts.post import Post
from monitor.privacy.aggregate import is_aggregate
from monitor.retraining.pool import Candidate
from monitor.retraining.sieve import Sieve
from monitor.settings import Settings

# However heavy the traffic, a worker offers one poolful in this many rounds, so a round has little to encode.
ROUNDS_TO_RENEW = 4
# A longer text would cost a round as much as many posts do.
LONGEST_TEXT = 2000


class Candidates:
    """Offers posts whatever their score, so that the pool shows the traffic as it is."""

    def __init__(self, settings: Settings, tasks: Mapping[str, Task]) -> None:
        self._settings = settings
        self._tasks = tasks
        self._size = settings.retraining.pool_size
        self._per_second = self._size / ROUNDS_TO_RENEW / settings.retraining.interval_seconds
        self._allowance = dict.fromkeys(self._tasks, float(self._size))
        self._sieves = {task: Sieve(self._size) for task in self._tasks}
        self._filled = time.monotonic()

    def choose(self, posts: Sequence[Judged]) -> list[Record]:
        if not self._settings.retraining.enabled:
            return []
        now = time.monotonic()
        earned = (now - self._filled) * self._per_second
        self._allowance = {task: min(self._size, left + earned) for task, left in self._allowance.items()}
        self._filled = now
        return [
            Candidate(result.task, post.id, post.text, time.time(), post.author, post.source).record()
            for post, results in posts
            for result in results
            if not result.error and self._offers(result.task, post)
        ]

    def _offers(self, task: str, post: Post) -> bool:
        """Copies are sifted out first, so that a flood does not use up the allowance."""
        if len(post.text) > LONGEST_TEXT or is_aggregate(self._tasks[task], post, self._settings):
            return False
        if post.edit:
            return True
        if self._allowance[task] < 1 or not self._sieves[task].passes(post.text, post.author):
            return False
        self._allowance[task] -= 1
        if len(self._sieves[task]) >= self._size:
            self._sieves[task] = Sieve(self._size)
        return True
