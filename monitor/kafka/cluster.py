"""A worker's connection to Kafka: waiting for the broker, publishing, leading, and noticing what changes."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

import faust
import structlog
from aiokafka import errors
from faust.exceptions import ConsumerNotStarted
from kafka import KafkaAdminClient

from monitor import metrics
from monitor.errors import UserError
from monitor.kafka import group
from monitor.kafka.clients import BrokerUnavailable, TopicInfo, connect, describe_topics, ensure_topics
from monitor.kafka.consumer import BatchConsumer
from monitor.kafka.producer import Producer
from monitor.kafka.records import Record
from monitor.kafka.topics import POSTS, all_topics
from monitor.logs import describe
from monitor.settings import Settings

log = structlog.get_logger()

T = TypeVar("T")

_SURVEY_SECONDS, _ANSWER_SECONDS = 2, 5


class Cluster:
    """The bus of a worker that has a broker. It gives the Faust app its consumer.

    `topics` has each topic as it was last seen, and `missing` those that are gone now.
    """

    def __init__(self, settings: Settings, tasks: Collection[str], app: faust.App) -> None:
        self._settings = settings
        self._wanted = all_topics(tasks)
        self._app = app
        self._consumer = app.consumer = BatchConsumer(app, settings, tasks)
        self._producer = Producer(settings)
        self._admin: Any = None
        self._open, self._admin_thread = ExitStack(), ThreadPoolExecutor(1, "admin")
        self._unshared: list[str] = []
        self.topics: dict[str, TopicInfo] = {}
        self.missing: list[str] = []
        self.connected = False

    async def connect(self, first_use: Callable[[], object]) -> None:
        """Waits for the broker however long it takes, and creates the missing topics. Raises UserError.

        `first_use` is blocking work that needs the broker too.
        """
        while not self.connected:
            try:
                self.topics |= await asyncio.to_thread(ensure_topics, self._settings, self._wanted)
                await asyncio.to_thread(first_use)
                await self._producer.client.start()
                self.connected = True
            except (BrokerUnavailable, errors.KafkaConnectionError) as error:
                log.warning("waiting for the broker", cause=str(error))
                await asyncio.sleep(1)
        await self._consumer.read_topic(self.topics[POSTS].identity)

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

    async def survey(self) -> None:
        """For ever, notices topics that go, come back or grow, and workers whose tasks differ."""
        while True:
            await asyncio.sleep(_SURVEY_SECONDS)
            # Whether the broker answers at all is for `has_work` to say.
            with suppress(UserError, TimeoutError):
                await self._note_topics(await self._ask(describe_topics, self._wanted))
                self._note_tasks(group.unshared(await self._ask(group.tasks_of_workers)))

    async def _note_topics(self, found: dict[str, TopicInfo]) -> None:
        missing = [self._settings.topic_prefix + topic for topic in self._wanted if topic not in found]
        if missing and missing != self.missing:
            log.error("topics are missing; create them, or restart a worker, which does", topics=missing)
        if anew := [topic for topic, info in found.items() if info.identity != self.topics[topic].identity]:
            log.warning("topics were created anew, and are read from their start", topics=anew)
        self.missing = missing
        self.topics |= found
        await self._consumer.read_topic(self.topics[POSTS].identity)

    def _note_tasks(self, unshared: list[str]) -> None:
        metrics.TASKS_UNSHARED.set(len(unshared))
        if unshared and unshared != self._unshared:
            log.warning("the workers' tasks differ", tasks=unshared, remedy=group.REMEDY)
        self._unshared = unshared

    async def _ask(self, question: Callable[..., T], *arguments: object) -> T:
        """Through one lasting admin client, which is opened again after a failure."""

        def ask() -> T:
            if not self._admin:
                timeout = {"request_timeout_ms": _ANSWER_SECONDS * 1000}
                self._admin = self._open.enter_context(connect(KafkaAdminClient, self._settings, **timeout))
            try:
                return question(self._admin, self._settings, *arguments)
            except Exception as error:
                log.debug("the broker was not surveyed", error=describe(error))
                self._admin = None
                self._open.close()
                raise BrokerUnavailable(type(error).__name__) from error

        asking = asyncio.get_running_loop().run_in_executor(self._admin_thread, ask)
        return await asyncio.wait_for(asking, 2 * _ANSWER_SECONDS)

    async def _answers(self) -> bool:
        try:
            await asyncio.wait_for(self._producer.client.client.fetch_all_metadata(), _ANSWER_SECONDS)
        except (errors.KafkaError, TimeoutError):
            return False
        return True
