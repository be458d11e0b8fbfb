"""The life of a worker: start, feed, watch, and stop after the batch in hand."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import structlog

from monitor.daemon import metrics
from monitor.daemon.app import Topology
from monitor.daemon.batch import Batch
from monitor.daemon.cluster import Cluster, stored_positions
from monitor.daemon.dead_letters import count_letters
from monitor.daemon.features import install_features
from monitor.daemon.feeds import Feed, batch_records, file_feed, source_feed
from monitor.daemon.output import Output
from monitor.daemon.pipeline import Pipeline
from monitor.daemon.process import Lifetime
from monitor.daemon.server import bind, serve
from monitor.daemon.state import State
from monitor.daemon.watchdog import exit_within
from monitor.daemon.worker import Worker
from monitor.posts.post import Message
from monitor.settings import Settings

if TYPE_CHECKING:
    from monitor.detector import Detector

log = structlog.get_logger()


@dataclass(frozen=True)
class Plan:
    """What a run reads and writes beside Kafka. With `stay`, it goes on serving after the last message."""

    messages: Iterator[Message] | None = None
    source: str | None = None
    output: Output | None = None
    stay: bool = False
    install: Callable[[Worker], None] = install_features


async def run(settings: Settings, load_detector: Callable[[Settings], "Detector"], plan: Plan) -> None:
    """Returns after a signal, or, without a broker, once the messages are done. Raises what stopped it."""
    lifetime = Lifetime(settings.daemon.shutdown_seconds)
    listener = bind(settings)
    positions = stored_positions(State(settings.state))
    log.info("loading the models", tasks=list(settings.tasks))
    loading = asyncio.ensure_future(asyncio.to_thread(load_detector, settings))
    either: list[asyncio.Future[Any]] = [loading, lifetime.stop]
    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    if lifetime.stop.done():
        return

    worker = Worker(settings, loading.result(), replaying=plan.messages is not None and not settings.broker)
    plan.install(worker)
    pipeline = Pipeline(worker, plan.output)

    async def show_progress() -> None:
        log.info("so far", **pipeline.totals)

    worker.every("progress", 10 if worker.replaying else 60, show_progress)
    topology = Topology(worker, pipeline, lifetime)
    cluster = Cluster(worker, topology.app, positions) if settings.broker else None
    service = _Service(worker, topology, cluster, lifetime)
    await serve(worker, listener, service.waiting_for)
    lifetime.spawn(service.watch())
    lifetime.spawn(service.start(plan))
    await asyncio.wait([lifetime.stop])
    await service.finish()
    log.info("stopped", **pipeline.totals)
    lifetime.stop.result()


class _Service:
    def __init__(
        self, worker: Worker, topology: Topology, cluster: Cluster | None, lifetime: Lifetime
    ) -> None:
        self._worker = worker
        self._topology = topology
        self._app = topology.app
        self._cluster = cluster
        self._lifetime = lifetime
        self._started = False
        if cluster:
            worker.transport = cluster

    def waiting_for(self) -> str | None:
        """What keeps the worker from being ready."""
        if self._lifetime.stop.done():
            return "stopping"
        if self._cluster and not self._cluster.connected:
            return "waiting for the broker"
        return None if self._started else "catching up and joining the group"

    async def start(self, plan: Plan) -> None:
        settings, feed = self._worker.settings, None
        if plan.messages is not None:
            feed = file_feed(plan.messages, settings.daemon)
        elif plan.source:
            feed = source_feed(plan.source, settings, self._worker.detector.tasks.values())
        for job in self._worker.starters:
            await job()
        if self._cluster:
            await self._cluster.connect()
            for follower in self._worker.followers:
                self._lifetime.spawn(self._cluster.follow(follower))
            await self._cluster.catch_up()
            self._lifetime.spawn(self._cluster.watch())
        await self._app.start()
        self._started = True
        models = [model.name for model in self._worker.detector.models.values()]
        log.info("ready", models=models, broker=settings.broker)
        if feed and self._cluster:
            await self._forward(feed)
        elif feed:
            await self._feed(feed)
            if plan.stay:
                log.info("the input has ended; serving until interrupted")
            else:
                self._lifetime.end()

    async def watch(self) -> None:
        """Keeps the gauges current, shows the watchdog that the loop turns, and notices a crash of Faust."""
        worker = self._worker
        worker.watchdog.start()
        metrics.LAST_POST.set_to_current_time()
        while not self._app.crashed:
            metrics.BROKER_CONNECTED.set(not self._cluster or self._cluster.connected)
            metrics.LEADER.set(worker.is_leader())
            metrics.GPU_MEMORY.set(worker.detector.gpu_memory())
            for task, model in worker.detector.models.items():
                metrics.MODEL_VERSION.labels(task).set(model.version)
            with worker.watchdog.watching("event loop"):
                await asyncio.sleep(0.5)
        self._lifetime.end(self._app.crash_reason or RuntimeError())

    async def finish(self) -> None:
        """Waits for the batch in hand, runs the features' last jobs, commits, and leaves the group."""
        if self._lifetime.stop.exception():
            exit_within(self._worker.settings.daemon.shutdown_seconds)
        async with self._topology.in_hand:
            if self._started and not self._lifetime.stop.exception():
                for job in self._worker.finishers:
                    await job()
        if self._cluster and self._cluster.connected and self._started:
            await self._app.consumer.commit()
            await self._app.stop()

    async def _forward(self, feed: Feed) -> None:
        """With a broker, what this worker reads goes to the topic, for the whole group to share."""
        async for batch in feed:
            await self._worker.publish(batch_records(batch))
            batch.acknowledge()
            count_letters(batch.unreadable())
        log.info("the input has been sent to the broker")

    async def _feed(self, feed: Feed) -> None:
        """Returns, or raises the reader's error, once all that was read has been judged.

        A batch is cut only when the agent is free: one that queued would hold up the posts behind it.
        """
        async for batch in feed:
            judged = asyncio.Event()
            await self._topology.posts.put(Batch(batch.messages, partial(_acknowledge, batch, judged)))
            await judged.wait()


def _acknowledge(batch: Batch, judged: asyncio.Event) -> None:
    batch.acknowledge()
    judged.set()
