"""Which judged posts a worker offers to the pool."""

import time

import msgspec

from monitor.daemon.aggregate import is_aggregate
from monitor.daemon.batch import Judged
from monitor.daemon.topics import CANDIDATES, Record
from monitor.daemon.worker import Worker
from monitor.posts.post import Post
from monitor.retraining.pool import Candidate, Sieve

# However heavy the traffic, a worker offers one poolful in this many rounds, so a round has little to encode.
ROUNDS_TO_RENEW = 4
# A longer text would cost a round as much as many posts do.
LONGEST_TEXT = 2000


class Offers:
    """Offers posts whatever their score, so that the pool shows the traffic as it is."""

    def __init__(self, worker: Worker) -> None:
        self._settings = worker.settings
        self._tasks = worker.detector.tasks
        self._size = worker.settings.retraining.pool_size
        self._per_second = self._size / ROUNDS_TO_RENEW / worker.settings.retraining.interval_seconds
        self._allowance = dict.fromkeys(self._tasks, float(self._size))
        self._sieves = {task: Sieve(self._size) for task in self._tasks}
        self._filled = time.monotonic()

    async def __call__(self, judged: Judged) -> list[Record]:
        now = time.monotonic()
        earned = (now - self._filled) * self._per_second
        self._allowance = {task: min(self._size, left + earned) for task, left in self._allowance.items()}
        self._filled = now
        return [
            Record(CANDIDATES, result.task, _message(result.task, post))
            for post, results in judged.posts
            for result in results
            if self._offers(result.task, post)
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


def _message(task: str, post: Post) -> bytes:
    return msgspec.json.encode(Candidate(task, post.id, post.text, time.time(), post.author, post.source))
