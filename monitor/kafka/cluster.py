"""A worker's connection to Kafka: waiting for the broker, publishing, leading, and measuring the lag."""

import asyncio
from collections.abc import Callable, Iterable, Sequence

import faust
import structlog
from aiokafka import errors
from faust.exceptions import ConsumerNotStarted

from monitor import metrics
from monitor.kafka.clients import BrokerUnavailable, TopicInfo, ensure_topics
from monitor.kafka.consumer import BatchConsumer
from monitor.kafka.producer import Producer
from monitor.kafka.records import Record
from monitor.kafka.topics import POSTS, all_topics
from monitor.settings import Settings

log = structlog.get_logger()


class Cluster:
    """The bus of a worker that has a broker. It gives the Faust app its consumer."""

    def __init__(self, settings: Settings, tasks: Iterable[str], app: faust.App) -> None:
        self._settings = settings
        self._wanted = all_topics(tasks)
        self._app = app
        self._consumer = app.consumer = BatchConsumer(app, settings)
        self._producer = Producer(settings)
        self.topics: dict[str, TopicInfo] = {}
        self.connected = False

    async def connect(self, first_use: Callable[[], object]) -> None:
        """Waits for the broker however long it takes, and creates the missing topics. Raises UserError.

        `first_use` is blocking work that needs the broker too.
        """
        while not self.connected:
            try:
                self.topics = await asyncio.to_thread(ensure_topics, self._settings, self._wanted)
                await asyncio.to_thread(first_use)
                await self._producer.client.start()
                self.connected = True
            except (BrokerUnavailable, errors.KafkaConnectionError) as error:
                log.warning("waiting for the broker", cause=str(error))
                await asyncio.sleep(1)

    async def publish(self, records: Sequence[Record]) -> None:
        await self._producer.publish(records)

    def is_leader(self) -> bool:
        """The leader is whoever holds the first partition of `posts`, so Kafka does the electing."""
        try:
            return (self._settings.topic_prefix + POSTS, 0) in self._consumer.assignment()
        except ConsumerNotStarted:
            return False

    async def has_work(self) -> bool:
        """Whether posts wait for this worker, or its group does. Also notes whether the broker answers."""
        try:
            lag, answered = await self._consumer.lag(), True
            metrics.CONSUMER_LAG.set(lag)
        except Exception:
            # While the consumer starts or rebalances, this may fail though the broker is there.
            lag, answered = 0, await self._answers()
        if answered != self.connected:
            log.warning("the broker is back" if answered else "the broker does not answer")
        self.connected = answered
        return bool(lag or (answered and self._app.rebalancing))

    async def _answers(self) -> bool:
        try:
            await asyncio.wait_for(self._producer.client.client.fetch_all_metadata(), 5)
        except (errors.KafkaError, TimeoutError):
            return False
        return True
