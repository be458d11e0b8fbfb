"""The life of a worker: start, feed, watch, and stop after the batch in hand."""

import asyncio
import gc
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import structlog

from monitor import metrics
from monitor.daemon.agents import declare_agents
from monitor.daemon.feeds import Feed, file_feed, source_feed
from monitor.daemon.ingest import forward
from monitor.daemon.pipeline import Pipeline
from monitor.daemon.process import Lifetime
from monitor.daemon.server import bind, serve
from monitor.daemon.streams import Streams
from monitor.daemon.watchdog import Watchdog
from monitor.daemon.worker import Worker
from monitor.delivery.output import Output
from monitor.delivery.signal_files import SignalFiles
from monitor.detector import Detector
from monitor.kafka.cluster import Cluster
from monitor.kafka.follower import Follower, Positions, stored_positions
from monitor.kafka.topics import POSTS
from monitor.posts.post import Message
from monitor.settings import Settings
from monitor.store.state import State
from monitor.web.page import make_page

log = structlog.get_logger()

_OBJECTS_A_COLLECTION = 50_000


@dataclass(frozen=True)
class Plan:
    """What a run reads and writes beside Kafka. With `stay`, it goes on serving after the last message."""

    messages: Iterator[Message] | None = None
    source: str | None = None
    output: Output | None = None
    signals: SignalFiles = field(default_factory=SignalFiles)
    stay: bool = False


async def run(settings: Settings, load_detector: Callable[[Settings], Detector], plan: Plan) -> None:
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

    # A batch's objects are all freed with it. A collection before then would walk them for nothing.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    service = Service(settings, loading.result(), plan, lifetime)
    page = make_page(service.worker.state, service.worker.learner)
    await serve(page, listener, service.watchdog, service.waiting_for)
    lifetime.spawn(service.watch())
    lifetime.spawn(service.work(positions))
    await lifetime.stopped()
    await service.finish()
    log.info("stopped", **service.pipeline.totals)
    lifetime.stop.result()


class Service:
    """A worker with its agents. Build it inside the running event loop."""

    def __init__(self, settings: Settings, detector: Detector, plan: Plan, lifetime: Lifetime) -> None:
        self._settings = settings
        self._plan = plan
        self._lifetime = lifetime
        self._started = False
        self.watchdog = Watchdog(settings.daemon.stall_seconds)
        self.streams = streams = Streams(settings, self.watchdog)
        self._cluster = Cluster(settings, detector.tasks, streams.group) if settings.broker else None
        replaying = plan.messages is not None and not settings.broker
        self.worker = Worker(settings, detector, self._cluster or streams, plan.signals, replaying=replaying)
        self.pipeline = Pipeline(self.worker, self.watchdog, plan.output)
        declare_agents(streams, self.worker, self.pipeline, lifetime)

    def waiting_for(self) -> str | None:
        """What keeps the worker from being ready."""
        if self._lifetime.stop.done():
            return "stopping"
        if self._cluster and not self._cluster.connected:
            return "waiting for the broker"
        if self._cluster and self._cluster.missing:
            return f"topics are missing: {', '.join(self._cluster.missing)}"
        return None if self._started else "catching up and joining the group"

    async def work(self, positions: Positions) -> None:
        """Starts, then reads the plan's input, if it has one."""
        plan, worker, feed = self._plan, self.worker, None
        if plan.messages is not None:
            feed = file_feed(plan.messages, self._settings.daemon)
        elif plan.source:
            feed = source_feed(plan.source, self._settings, worker.detector.tasks.values())
        await self.start(positions)
        if feed and self._cluster:
            async for batch in feed:
                await forward(batch, self._settings, worker.authors, worker.bus.publish)
            log.info("the input has been sent to the broker")
        elif feed:
            await self.judge(feed)
            self.pipeline.skipped.warn()
            if plan.stay:
                log.info("the input has ended; serving until interrupted")
            else:
                self._lifetime.end()

    async def start(self, positions: Positions) -> None:
        worker = self.worker
        await worker.eraser.expire()
        if self._cluster:
            await self._cluster.connect(first_use=worker.authors.key)
            self._lifetime.spawn(self._cluster.survey())
            await self.streams.own.start()
            await self._catch_up(self._cluster, positions)
            await worker.swap_models()
            await worker.measure()
            self._lifetime.spawn(self._watch_cluster(self._cluster))
        else:
            worker.authors.key()
        await self.streams.group.start()
        self._started = True
        models = [model.name for model in worker.detector.models.values()]
        log.info("ready", models=models, broker=self._settings.broker)

    async def judge(self, feed: Feed) -> None:
        """Without a broker: returns, or raises the reader's error, once all that was read has been judged.

        A batch is asked for only when the agent is free: one that queued would hold up the posts behind it.
        """
        async for batch in feed:
            judged = asyncio.Event()
            batch.acknowledge = partial(_acknowledge, batch.acknowledge, judged)
            await self.streams.posts.put(batch)
            await judged.wait()

    async def watch(self) -> None:
        """Keeps the gauges current, shows the watchdog that the loop turns, and notices a crash of Faust."""
        detector, apps = self.worker.detector, (self.streams.own, self.streams.group)
        self.watchdog.start()
        metrics.LAST_POST.set_to_current_time()
        while not (crashed := [app for app in apps if app.crashed]):
            metrics.BROKER_CONNECTED.set(not self._cluster or self._cluster.connected)
            metrics.LEADER.set(self.worker.bus.is_leader())
            metrics.GPU_MEMORY.set(detector.gpu_memory())
            for task, model in detector.models.items():
                metrics.MODEL_VERSION.labels(task).set(model.version)
            with self.watchdog.watching("event loop"):
                await asyncio.sleep(0.5)
        self._lifetime.end(crashed[0].crash_reason or RuntimeError())

    async def finish(self) -> None:
        """Runs the worker's last jobs, commits, and leaves the group."""
        if self._started and not self._lifetime.stop.exception():
            await self.worker.finish()
        if self._started and self._cluster and self._cluster.connected:
            await self.streams.group.consumer.commit()
            await self.streams.group.stop()

    async def _catch_up(self, cluster: Cluster, positions: Positions) -> None:
        first = []
        for inbox in self.streams.inboxes:
            follower = Follower(inbox.name, inbox.deliver, self._settings, self.worker.state, positions)
            self._lifetime.spawn(follower.follow(inbox.topics, cluster.topics))
            self.worker.followers.append(follower)
            first += [follower] if inbox.before_posts else []
        for follower in first:
            await follower.caught_up.wait()

    async def _watch_cluster(self, cluster: Cluster) -> None:
        while True:
            if await cluster.has_work():
                self.watchdog.expect(POSTS)
            else:
                self.watchdog.done(POSTS)
            await asyncio.sleep(1)


def _acknowledge(acknowledge: Callable[[], None], judged: asyncio.Event) -> None:
    acknowledge()
    judged.set()
