"""What happens to one batch, from its messages to its acknowledgement."""

import asyncio
import time
from bisect import bisect_right
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate

from monitor.daemon import metrics
from monitor.daemon.batch import Batch, Judged
from monitor.daemon.dead_letters import ALL_REASONS, count_letters, dead_letter
from monitor.daemon.output import Output
from monitor.daemon.raised import Raised
from monitor.daemon.state import StateError
from monitor.daemon.topics import POSTS, Record, alert_record
from monitor.daemon.worker import Rejected, Worker, report
from monitor.detection.alert import Alert, make_alert
from monitor.detection.result import Result
from monitor.posts.languages import language_of
from monitor.posts.post import Deletion, Post, Unreadable

_ENCODER_RETRY_SECONDS = (0.2, 1, 3)
_PART_CHARACTERS = 100_000


class Pipeline:
    """Judges batches, one at a time, and publishes what they give rise to."""

    def __init__(self, worker: Worker, output: Output | None = None) -> None:
        self._worker = worker
        self._output = output
        self._raised = Raised(worker)
        self._encoder = ThreadPoolExecutor(1, "encoder")
        self._languages = {name: task.languages for name, task in worker.detector.tasks.items()}
        self.totals: Counter[str] = Counter(posts=0, alerts=0, dead_letters=0)
        # A series that starts at zero shows its first increase.
        for task in worker.detector.tasks:
            metrics.ALERTS.labels(task)
        for reason in ALL_REASONS:
            metrics.DEAD_LETTERS.labels(reason)

    async def handle(self, batch: Batch) -> None:
        """If this raises, the batch is not acknowledged, and the process has to end so that it is reread."""
        posts = [message for message, _ in batch.messages if isinstance(message, Post)]
        deletions = [message for message, _ in batch.messages if isinstance(message, Deletion)]
        letters = batch.unreadable()

        with self._worker.watchdog.watching("batch"):
            # 1. Judge the posts, off the event loop.
            with metrics.STAGE_SECONDS.labels("detect").time():
                verdicts = await self._judge(posts, letters)
            raised_by = [
                (make_alert(post, result), post)
                for post, results in verdicts
                for result in results
                if result.positive
            ]
            origins = {alert["id"]: post for alert, post in raised_by}

            # 2. Drop what was raised before, and let the features add to the rest or withhold from it.
            with metrics.STAGE_SECONDS.labels("features").time():
                fresh = await self._raised.fresh([(alert, post.repost) for alert, post in raised_by])
                metrics.REPEATS.inc(len(raised_by) - len(fresh))
                judged = Judged(verdicts, deletions, fresh)
                extra = await self._run_hooks(judged)

            # 3. Publish, and wait for the broker to acknowledge all of it.
            with metrics.STAGE_SECONDS.labels("publish").time():
                rejected = await self._publish([*map(alert_record, judged.alerts), *extra])
                alerts = [alert for alert in judged.alerts if alert["id"] not in rejected]
                letters += [
                    _set_aside(origins[key], "rejected", rejected[key]) for key in origins & rejected.keys()
                ]
                await self._publish([dead_letter(letter) for letter in letters])

        # 4. Write the alerts out. A reader that pauses is no stall of ours.
        if self._output and alerts:
            await asyncio.to_thread(self._output.write, alerts)

        # 5. Only now may the posts count as done.
        await self._raised.remember(alerts)
        batch.acknowledge()
        self._count(batch, len(posts), alerts, letters)

    async def _judge(self, posts: list[Post], letters: list[Unreadable]) -> list[tuple[Post, list[Result]]]:
        """The posts that could be judged, with their results. Those that could not are added to `letters`."""
        tasks = {lang: self._tasks_covering(lang) for lang in {post.lang for post in posts}}
        covered = [post for post in posts if tasks[post.lang]]
        verdicts = []
        encoded = 0
        for post, results in zip(covered, await self._detect([post.text for post in covered]), strict=True):
            if results:
                encoded += 1
                if error := next((result.error for result in results if result.error), None):
                    letters.append(_set_aside(post, "unjudged", error))
                results = [
                    result for result in results if result.task in tasks[post.lang] and not result.error
                ]
                for result in results:
                    metrics.SCORE.labels(result.task).observe(result.score)
            verdicts.append((post, results))
        metrics.POSTS_SKIPPED.labels("language").inc(len(posts) - len(covered))
        metrics.POSTS_SKIPPED.labels("no_keyword").inc(len(covered) - encoded)
        metrics.POSTS_ENCODED.inc(encoded)
        self.totals.update(encoded=encoded, other_language=len(posts) - len(covered))
        return verdicts

    def _tasks_covering(self, tag: str | None) -> set[str]:
        language = language_of(tag)
        return {
            task
            for task, languages in self._languages.items()
            if not language or not languages or language in languages
        }

    async def _detect(self, texts: list[str]) -> list[list[Result]]:
        """In parts, so that a batch of very long posts shows progress and is not taken for a stall."""
        results: list[list[Result]] = []
        ends = list(accumulate(map(len, texts), initial=0))
        while (start := len(results)) < len(texts):
            stop = max(start + 1, bisect_right(ends, ends[start] + _PART_CHARACTERS) - 1)
            results += await self._detect_part(texts[start:stop])
            self._worker.watchdog.renew("batch", POSTS)
        return results

    async def _detect_part(self, texts: list[str]) -> list[list[Result]]:
        """An encoder that keeps raising is broken, and it is not the posts that should be set aside."""
        loop = asyncio.get_running_loop()
        for pause in _ENCODER_RETRY_SECONDS:
            try:
                return await loop.run_in_executor(self._encoder, self._worker.detector.detect, texts)
            except Exception as error:
                report("encoder", error)
                await asyncio.sleep(pause)
        return await loop.run_in_executor(self._encoder, self._worker.detector.detect, texts)

    async def _run_hooks(self, judged: Judged) -> list[Record]:
        records: list[Record] = []
        for name, hook in self._worker.hooks:
            try:
                records += await hook(judged)
            except StateError:
                raise
            except Exception as error:
                report(name, error)
        return records

    async def _publish(self, records: list[Record]) -> dict[str, str]:
        """Why the broker rejected an alert, by its id. Any other rejected record is only reported."""
        try:
            await self._worker.publish(records)
        except Rejected as rejected:
            report("broker", rejected)
            alerts = [record for record in rejected.records if record.topic in self._worker.alert_topics]
            return {str(alert.key): f"the broker rejected its alert: {rejected}" for alert in alerts}
        return {}

    def _count(self, batch: Batch, posts: int, alerts: list[Alert], letters: list[Unreadable]) -> None:
        now = time.time()
        self.totals.update(posts=posts, alerts=len(alerts), dead_letters=len(letters))
        metrics.BATCH_SIZE.observe(len(batch.messages))
        metrics.POSTS_READ.inc(posts)
        if posts:
            metrics.LAST_POST.set(now)
        if alerts:
            arrivals = {message.id: at for message, at in batch.messages if isinstance(message, Post)}
            for alert in alerts:
                metrics.ALERTS.labels(alert["task"]).inc()
                metrics.ALERT_LATENCY.observe(max(0, now - arrivals[alert["post"]["id"]]))
        count_letters(letters)


def _set_aside(post: Post, reason: str, detail: str) -> Unreadable:
    return Unreadable(reason, detail, f"post {post.id}", post.to_json())
