"""How records reach the agents: from Kafka, or, without a broker, straight from whoever publishes them."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterable, Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import faust

from monitor.daemon.watchdog import Watchdog
from monitor.errors import NotYet, StorageError
from monitor.failures import outlived, report
from monitor.kafka.consumer import BatchSchema
from monitor.kafka.group import group_name
from monitor.kafka.records import Record
from monitor.kafka.topics import NOTICES, POSTS, RETRACTIONS, alert_topic
from monitor.settings import Settings

Job = Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class Delivery:
    """Records on their way to an agent. Whoever brought them waits to hear that they were used."""

    records: Sequence[Record]
    outcome: asyncio.Future[None] = field(default_factory=asyncio.Future)

    async def hand_to(self, handler: Callable[[Sequence[Record]], Awaitable[None]]) -> None:
        """The handler must be idempotent, as records may come again, and use the rest before a NotYet."""
        try:
            await handler(self.records)
            self.outcome.set_result(None)
        except Exception as error:
            self.outcome.set_exception(error)  # Faust would restart the agent, and carry on past them.


Deliveries = AsyncIterable[Delivery]


@dataclass(frozen=True)
class Inbox:
    """The way from some topics to an agent's channel. The position in them is stored under `name`."""

    name: str
    before_posts: bool
    topics: Sequence[str]
    channel: Any
    watchdog: Watchdog

    async def deliver(self, records: Sequence[Record]) -> bool:
        """False if the agent has used all but some that have to wait. Raises StorageError.

        A record on which the agent fails otherwise is logged and passed over, so that it blocks no other.
        """
        try:
            with self.watchdog.watching(self.name):
                await self.channel.put(delivery := Delivery(records))
                await asyncio.shield(delivery.outcome)
        except StorageError:
            raise
        except NotYet as error:
            report(self.name, error)
            return False
        except Exception as error:
            if len(records) > 1:
                return all([await self.deliver([record]) for record in records])
            report(self.name, error)
        return True


class Streams:
    """Two Faust apps: `group` is in Kafka's consumer group, and `own` runs this worker's other agents.

    They are apart as Faust holds back an app's channels until it has joined, and empties them at each
    rebalance. Without a broker they are one app, and this is the bus. Build it inside the running loop.
    """

    def __init__(self, settings: Settings, watchdog: Watchdog) -> None:
        self._watchdog = watchdog
        self.inboxes: list[Inbox] = []
        self.own = self.group = _App("worker", kafka=False)
        self.posts: Any = self.own.channel()
        if settings.broker:
            self.group = _App(group_name(settings), kafka=True)
            self.posts = self.group.topic(
                settings.topic_prefix + POSTS, schema=BatchSchema(key_serializer="raw")
            )

    def follow(self, *topics: str, before_posts: Sequence[str] = (), name: str | None = None) -> Any:
        """A channel that gets every record of the topics. Some are read to their end `before_posts`."""
        channel, groups = self.own.channel(), defaultdict(list)
        for topic in (*before_posts, *topics):
            groups[name or _follower_of(topic), topic in before_posts].append(topic)
        self.inboxes += [Inbox(*group, own, channel, self._watchdog) for group, own in groups.items()]
        return channel

    def clock(self, seconds: float) -> Any:
        """A channel that ticks, from when the worker is ready."""
        channel: Any = self.own.channel()
        self.every(seconds, "clock")(partial(channel.put, True))
        return channel

    def every(self, seconds: float, name: str) -> Callable[[Job], Any]:
        """A Faust timer, from when the worker is ready. An error is logged, and the timer goes on."""

        def schedule(job: Job) -> Any:
            async def run() -> None:
                with outlived(name):
                    await job()

            return self.group.timer(seconds, name=name)(run)

        return schedule

    async def publish(self, records: Sequence[Record]) -> None:
        """Returns once the agents have used them, in the order in which the agents were declared."""
        for inbox in self.inboxes:
            if followed := [record for record in records if record.topic in inbox.topics]:
                await inbox.deliver(followed)

    def is_leader(self) -> bool:
        return True


def _follower_of(topic: str) -> str:
    """The name under which the position in a topic is stored. Some topics share a follower."""
    return NOTICES if topic == RETRACTIONS else "alerts" if topic.startswith(alert_topic("")) else topic


class _App(faust.App):
    """Faust with no producer, web server, tables or files of its own."""

    def __init__(self, name: str, *, kafka: bool) -> None:
        super().__init__(
            name,
            broker_commit_interval=1,
            stream_buffer_maxsize=1,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
            loop=asyncio.get_running_loop(),
        )
        self.boot_strategy = faust.app.BootStrategy(self, enable_kafka=kafka, enable_kafka_producer=False)
        if not kafka:
            self.flow_control.resume()  # Otherwise done by a rebalance; until then, channels deliver nothing.

    def _create_directories(self) -> None:
        pass
