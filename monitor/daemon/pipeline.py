"""What happens to one batch, from its messages to its acknowledgement."""

import asyncio
import time
from collections import Counter
from functools import partial

import structlog

from monitor import metrics
from monitor.daemon.judge import Judge, Judgement
from monitor.daemon.watchdog import Watchdog
from monitor.daemon.worker import Worker
from monitor.delivery.output import Output
from monitor.detection.alert import Alert, make_alert
from monitor.detection.placing import Placer
from monitor.detection.result import Judged
from monitor.failures import outlived, report
from monitor.kafka.dead_letters import ALL_REASONS
from monitor.kafka.records import Record, Rejected, alert_record
from monitor.kafka.topics import POSTS
from monitor.posts.batch import Batch
from monitor.posts.post import Deletion, Post, Unreadable

log = structlog.get_logger()


class Pipeline:
    """Takes one batch at a time. Only the judge reads ahead."""

    def __init__(self, worker: Worker, watchdog: Watchdog, output: Output | None = None) -> None:
        self._worker = worker
        self._watchdog = watchdog
        self._output = output
        placer = Placer(worker.settings.places, worker.detector.tasks)
        self._judge = Judge(worker.detector, placer, on_progress=partial(watchdog.renew, "batch", POSTS))
        self.skipped = self._judge.skipped
        self.totals: Counter[str] = Counter(posts=0, alerts=0, dead_letters=0)
        # A series that starts at zero shows its first increase.
        for task in worker.detector.tasks:
            metrics.ALERTS.labels(task)
        for reason in ALL_REASONS:
            metrics.DEAD_LETTERS.labels(reason)

    async def handle(self, batch: Batch) -> None:
        """If this raises, the batch is not acknowledged, and the process has to end so that it is reread."""
        worker = self._worker
        with self._watchdog.watching("batch"):
            # 1. Judge and place the posts. No later step sees their coordinates or profiles.
            with metrics.STAGE_SECONDS.labels("detect").time():
                judgement = await self._judge(batch)

            with metrics.STAGE_SECONDS.labels("features").time():
                # 2. Screen them. No later step sees a deleted post, or the raw author of one with a keyword.
                screened = await worker.screen(judgement.posts, batch.only(Deletion))
                records = [removal.record() for removal in screened.removals]

                # 3. Make the alerts, drop those that were raised before, and give the rest their stories.
                made = [(make_alert(post, result), post) for post, result in screened.reports]
                fresh = await worker.repeats.drop_from(made)
                metrics.REPEATS.inc(len(made) - len(fresh))
                await worker.grouper.group([alert for alert, _ in fresh])

                # 4. Count the posts, offer some to the pool, and sample some. A failure here costs no alert.
                with outlived("signals"):
                    records += worker.counting.count(screened.posts)
                with outlived("candidates"):
                    records += worker.candidates.choose(screened.posts)
                    worker.sampling.sample.add(screened.posts)

            # 5. Publish, and wait until all of it is safe.
            with metrics.STAGE_SECONDS.labels("publish").time():
                alerts, letters = await self._publish(batch, fresh, records)
                letters += [*batch.only(Unreadable), *_unjudged(screened.posts)]
                await worker.set_aside(letters)

        # 6. Write the alerts out. A reader that pauses is no stall of ours.
        if self._output and alerts:
            await asyncio.to_thread(self._output.write, alerts)

        # 7. Only now may the posts count as done.
        await worker.repeats.remember(alerts)
        batch.acknowledge()
        self._watchdog.done(POSTS)
        self._measure(batch, judgement, alerts, letters)

    async def log_progress(self) -> None:
        log.info("so far", **self.totals)

    async def _publish(
        self, batch: Batch, alerts: list[tuple[Alert, Post]], others: list[Record]
    ) -> tuple[list[Alert], list[Unreadable]]:
        """The alerts that the broker took, and the posts of those that it rejected."""
        edited_at = {(m.id, m.source): at for m, at in batch.messages if isinstance(m, Post) and m.edit}
        records = [
            alert_record(alert, post.author, edited_at.get((post.id, post.source))) for alert, post in alerts
        ]
        rejected, why = set(), ""
        try:
            await self._worker.bus.publish([*records, *others])
        except Rejected as error:
            report("broker", error)
            rejected, why = (
                {record.key for record in error.records},
                f"the broker rejected its alert: {error}",
            )
        return (
            [alert for alert, _ in alerts if alert["id"] not in rejected],
            [_set_aside(post, "rejected", why) for alert, post in alerts if alert["id"] in rejected],
        )

    def _measure(
        self, batch: Batch, judgement: Judgement, alerts: list[Alert], letters: list[Unreadable]
    ) -> None:
        now = time.time()
        arrivals = [(message.id, at) for message, at in batch.messages if isinstance(message, Post)]
        self.totals.update(posts=len(arrivals), alerts=len(alerts), dead_letters=len(letters))
        self.totals.update(encoded=judgement.encoded, other_language=judgement.other_language)
        metrics.BATCH_SIZE.observe(len(batch.messages))
        metrics.POSTS_READ.inc(len(arrivals))
        if arrivals:
            metrics.LAST_POST.set(now)
        arrived = dict(arrivals if alerts else ())
        for alert in alerts:
            metrics.ALERTS.labels(alert["task"]).inc()
            metrics.ALERT_LATENCY.observe(max(0, now - arrived[alert["post"]["id"]]))


def _unjudged(posts: list[Judged]) -> list[Unreadable]:
    errors = ((post, [each.error for each in results if each.error]) for post, results in posts if results)
    return [_set_aside(post, "unjudged", why[0]) for post, why in errors if why]


def _set_aside(post: Post, reason: str, detail: str) -> Unreadable:
    return Unreadable(reason, detail, f"post {post.id}", post.to_json())
