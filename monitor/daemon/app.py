"""The topology: one Faust agent that judges batches of posts, on a Kafka topic or on a channel."""

import asyncio
from collections.abc import AsyncIterable
from typing import Any

import faust

from monitor.daemon.batch import Batch
from monitor.daemon.consumer import BatchSchema
from monitor.daemon.pipeline import Pipeline
from monitor.daemon.process import Lifetime
from monitor.daemon.topics import POSTS
from monitor.daemon.worker import Worker
from monitor.settings import Settings


class Topology:
    """posts -> judge -> alerts.TASK, dead-letters, and what the features add; and the features' timers.

    Build it inside the running event loop, once the features are installed.
    """

    def __init__(self, worker: Worker, pipeline: Pipeline, lifetime: Lifetime) -> None:
        settings = worker.settings
        self.app = app = _App(settings)
        self.posts: Any = (
            app.topic(settings.topic_prefix + POSTS, schema=BatchSchema(key_serializer="raw"))
            if settings.broker
            else app.channel()
        )
        self.in_hand = asyncio.Lock()

        @app.agent(self.posts)
        async def judge(batches: AsyncIterable[Batch]) -> None:
            async for batch in batches:
                async with self.in_hand:
                    if lifetime.stop.done():
                        continue  # Never acknowledged, so it is read again.
                    try:
                        await pipeline.handle(batch)
                        worker.watchdog.done(POSTS)
                    except Exception as error:
                        lifetime.end(error)  # Faust would restart the agent and carry on past the batch.

        for seconds, job in worker.timers:
            app.timer(seconds)(job)


class _App(faust.App):
    """Faust with no producer, web server, tables or files of its own, and Kafka only if there is one."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            settings.kafka.group or f"{settings.topic_prefix}workers",
            broker_commit_interval=1,
            stream_buffer_maxsize=1,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
            loop=asyncio.get_running_loop(),
        )
        self.boot_strategy = faust.app.BootStrategy(
            self, enable_kafka=bool(settings.broker), enable_kafka_producer=False
        )
        if not settings.broker:
            self.flow_control.resume()  # Otherwise done by a rebalance; until then, channels deliver nothing.

    def _create_directories(self) -> None:
        pass
