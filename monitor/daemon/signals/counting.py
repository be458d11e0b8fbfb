"""From judged batches to tallies, on every worker."""

import asyncio
import time
from collections import Counter

import prometheus_client
import structlog

from monitor.daemon.aggregate import is_aggregate
from monitor.daemon.authors import author_hasher
from monitor.daemon.batch import Judged
from monitor.daemon.broker import BrokerUnavailable
from monitor.daemon.signals import counts
from monitor.daemon.signals.clock import REASONS, Clock, disorder_seconds
from monitor.daemon.signals.tally import Timed, Verdict, tally
from monitor.daemon.signals.terms import Terms
from monitor.daemon.topics import Record
from monitor.daemon.worker import Worker
from monitor.detection.result import Result
from monitor.posts.post import Post

log = structlog.get_logger()

UNCOUNTED = prometheus_client.Counter(
    "monitor_signal_uncounted_total", "Posts left out of the counts for their time.", ["reason"]
)
# With all of these reports for four tasks, a tally still fits in Kafka's default limit of 1 MB.
_POSTS_A_TALLY = 600


class Counting:
    """A batch's reports are published before it is acknowledged. Other posts wait for the next tally.

    A crash can so lose a second of traffic, but no report.
    """

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        position = (counts.newest_minute(worker.state.query) or 0) * 60
        self._clock = Clock(worker.settings.signals, position)
        self._terms = Terms(worker.detector.tasks)
        self._waiting: list[Timed] = []
        self._key = b""
        self._warned: set[str] = set()
        for reason in REASONS:
            UNCOUNTED.labels(reason)

    async def count(self, judged: Judged) -> list[Record]:
        own = [each for each in judged.posts if not (each[0].repost or each[0].text.startswith("RT @"))]
        times, left_out = self._clock.stamp([post for post, _ in own], time.time())
        self._report(left_out)
        timed = []
        for at, (post, results) in zip(times, own, strict=True):
            if at is not None:
                timed.append(Timed(at, post, self._verdicts(post, results) if results else ()))
        reported = any(verdict.positive for each in timed for verdict in each.verdicts)
        while reported and not self._key:
            try:
                self._key = (await asyncio.to_thread(author_hasher, self._worker.settings))(
                    "signals"
                ).encode()
            except BrokerUnavailable:
                await asyncio.sleep(1)
        self._waiting += timed
        return self.tallies() if reported or len(self._waiting) >= _POSTS_A_TALLY else []

    def tallies(self) -> list[Record]:
        """Of all the posts that are waiting."""
        settings = self._worker.settings
        # A new threshold changes the counts just as a new model does.
        models = {
            task: f"{model.name} {settings.thresholds.get(task)} {settings.target_precision.get(task)}"
            for task, model in self._worker.detector.models.items()
        }
        posts, self._waiting = self._waiting, []
        parts = (posts[start : start + _POSTS_A_TALLY] for start in range(0, len(posts), _POSTS_A_TALLY))
        disorder = disorder_seconds(settings.signals)
        return [tally(part, models, self._key, disorder).record() for part in parts]

    def _verdicts(self, post: Post, results: list[Result]) -> list[Verdict]:
        settings, tasks = self._worker.settings, self._worker.detector.tasks
        return [
            Verdict(result.task, term, result.positive, is_aggregate(tasks[result.task], post, settings))
            for result in results
            if (term := self._terms.of(result.task, post.text, (each.term for each in result.evidence)))
        ]

    def _report(self, left_out: Counter[str]) -> None:
        for reason, count in left_out.items():
            UNCOUNTED.labels(reason).inc(count)
            if reason not in self._warned:
                self._warned.add(reason)
                log.info("some posts do not count towards signals; see docs/signals.md", reason=reason)
