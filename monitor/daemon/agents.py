"""The topology: every agent, with the topics that it reads. It is the same on Kafka and without a broker."""

from collections.abc import AsyncIterable
from functools import partial

from monitor.daemon.pipeline import Pipeline
from monitor.daemon.process import Lifetime
from monitor.daemon.streams import Deliveries, Streams
from monitor.daemon.worker import Worker
from monitor.kafka import topics
from monitor.misses.sampling import SURVEY_SECONDS
from monitor.posts.batch import Batch


def declare_agents(streams: Streams, worker: Worker, pipeline: Pipeline, lifetime: Lifetime) -> None:
    """The group shares out the posts. Each worker reads the other topics in full, into its own state."""
    group, own, follow, every = streams.group, streams.own, streams.follow, streams.every
    settings = worker.settings

    @group.agent(streams.posts)  # -> alerts.TASK, counts, candidates, notices, dead-letters
    async def judge(batches: AsyncIterable[Batch]) -> None:
        async for batch in batches:
            await lifetime.complete(partial(pipeline.handle, batch))

    @own.agent(follow(before_posts=[topics.LABELS]))  # -> dead-letters
    async def labels(deliveries: Deliveries) -> None:
        async for delivery in deliveries:
            await delivery.hand_to(worker.take_labels)

    @own.agent(follow(*[topics.CANDIDATES] if settings.retraining.enabled else []))
    async def pool(deliveries: Deliveries) -> None:
        async for delivery in deliveries:
            await delivery.hand_to(worker.take_candidates)

    @own.agent(streams.clock(min(5, settings.retraining.interval_seconds)))  # -> models
    async def retrain(ticks: AsyncIterable[bool]) -> None:
        async for _ in ticks:
            await worker.schedule.run_due_rounds()

    @own.agent(follow(before_posts=[topics.MODELS]))
    async def models(deliveries: Deliveries) -> None:
        async for delivery in deliveries:
            await delivery.hand_to(worker.take_models)

    # Before `signals`, which takes a signal for sent: one that cannot be written has to be sent again.
    @own.agent(follow(*[topics.SIGNALS] if worker.signal_files.outputs else [], name="signal-output"))
    async def signal_files(deliveries: Deliveries) -> None:
        async for delivery in deliveries:
            await delivery.hand_to(worker.signal_files.write)

    @own.agent(follow(topics.COUNTS, before_posts=[topics.SIGNALS]))
    async def signals(deliveries: Deliveries) -> None:
        async for delivery in deliveries:
            await delivery.hand_to(worker.signals.receive)

    @own.agent(follow(*worker.alert_topics, *[] if settings.broker else [topics.DEAD_LETTERS]))
    async def store(deliveries: Deliveries) -> None:
        async for delivery in deliveries:
            await delivery.hand_to(worker.keep)

    @own.agent(follow(topics.TRIAGE))
    async def triage(deliveries: Deliveries) -> None:
        async for delivery in deliveries:
            await delivery.hand_to(worker.eraser.admit_decisions)

    @own.agent(follow(before_posts=[topics.NOTICES, topics.RETRACTIONS]))
    async def erase(deliveries: Deliveries) -> None:
        async for delivery in deliveries:
            await delivery.hand_to(worker.eraser.receive)

    every(0.5, "outbox")(worker.eraser.flush)  # -> retractions, labels
    every(1, "signals")(worker.raise_signals)  # -> counts, signals
    every(1, "models")(worker.swap_models)
    every(5, "report")(worker.send_reports)  # -> reports
    every(SURVEY_SECONDS, "misses")(worker.sampling.survey)  # -> candidates
    every(min(10, settings.retraining.interval_seconds), "metrics")(worker.measure)
    every(min(600, settings.privacy.retention_seconds), "retention")(worker.expire)
    every(60, "retention")(worker.eraser.nudge_labels)  # -> labels
    every(10 if worker.replaying else 60, "progress")(pipeline.log_progress)
