"""The worker's side of Kafka, beside the agent: waiting for the broker, publishing, leading, following."""

import asyncio
from collections.abc import Sequence
from typing import Any

import faust
import structlog
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition, errors
from faust.exceptions import ConsumerNotStarted

from monitor.daemon import metrics
from monitor.daemon.broker import BrokerUnavailable, TopicInfo, client_options, ensure_topics
from monitor.daemon.consumer import BatchConsumer
from monitor.daemon.state import State
from monitor.daemon.topics import MAX_RECORD_BYTES, POSTS, Record, all_topics
from monitor.daemon.worker import Follower, Rejected, Worker

log = structlog.get_logger()

Positions = dict[tuple[str, str, int], int]

_POSITIONS = """CREATE TABLE positions (
    follower TEXT, topic TEXT, partition INTEGER, next INTEGER NOT NULL,
    PRIMARY KEY (follower, topic, partition)
)"""
# MESSAGE_TOO_LARGE, RECORD_LIST_TOO_LARGE and INVALID_RECORD: sending the record again cannot help.
_FINAL_ERRORS = (10, 18, 87)


def stored_positions(state: State) -> Positions:
    """Where each follower got to. Read them before the models, which another worker may be updating."""
    state.migrate("positions", _POSITIONS)
    rows = state.query("SELECT follower, topic, partition, next FROM positions")
    return {(follower, topic, partition): offset for follower, topic, partition, offset in rows}


class Cluster:
    """The transport of a worker that has a broker."""

    def __init__(self, worker: Worker, app: faust.App, positions: Positions) -> None:
        self._worker = worker
        self._settings = worker.settings
        self._app = app
        self._positions = positions
        self._topics: dict[str, TopicInfo] = {}
        self._behind = {follower.name for follower in worker.followers if follower.before_posts}
        self._consumer = app.consumer = BatchConsumer(app, worker.settings)
        self._producer = AIOKafkaProducer(
            **client_options(worker.settings), acks="all", max_request_size=MAX_RECORD_BYTES
        )
        self.connected = False

    async def connect(self) -> None:
        """Waits for the broker however long it takes, and creates the missing topics. Raises UserError."""
        followed = [topic for follower in self._worker.followers for topic in follower.topics]
        topics = sorted({*all_topics(self._worker.detector.tasks), *followed})
        while not self.connected:
            try:
                self._topics = await asyncio.to_thread(ensure_topics, self._settings, topics)
                await self._producer.start()
                self.connected = True
            except (BrokerUnavailable, errors.KafkaConnectionError) as error:
                log.warning("waiting for the broker", cause=str(error))
                await asyncio.sleep(1)

    async def catch_up(self) -> None:
        """Returns once the followers that must come before posts have read their topics."""
        while self._behind:
            await asyncio.sleep(0.05)

    def is_leader(self) -> bool:
        """The leader is whoever holds the first partition of `posts`, so Kafka does the electing."""
        try:
            return (self._settings.topic_prefix + POSTS, 0) in self._consumer.assignment()
        except ConsumerNotStarted:
            return False

    async def publish(self, records: Sequence[Record]) -> None:
        rejected: list[Record] = []
        cause = ""
        while failures := await self._send(records):
            again = []
            for record, error in failures:
                # The broker rejects a whole request for one record's fault, so each gets a try of its own.
                if _is_final(error) and not (alone := await self._send([record])):
                    continue
                if _is_final(error) and _is_final(alone[0][1]):
                    rejected.append(record)
                    cause = type(alone[0][1]).__name__
                else:
                    again.append(record)
            if records := again:
                metrics.ERRORS.labels("broker").inc()
                log.warning("publishing again", records=len(again), error=type(failures[0][1]).__name__)
                await asyncio.sleep(1)
        if rejected:
            raise Rejected(rejected, cause)

    async def follow(self, follower: Follower) -> None:
        """Hands the follower its topics, for ever, storing its position after each batch."""
        prefix = self._settings.topic_prefix
        keys = {
            TopicPartition(prefix + topic, number): (follower.name, self._topics[topic].identity, number)
            for topic in follower.topics
            for number in range(self._topics[topic].partitions)
        }
        options = {"auto_offset_reset": "earliest", "isolation_level": "read_committed"}
        async with AIOKafkaConsumer(**client_options(self._settings), **options) as consumer:
            consumer.assign(list(keys))
            ends = await consumer.end_offsets(list(keys))
            for partition, key in keys.items():
                if 0 < self._positions.get(key, 0) <= ends[partition]:
                    consumer.seek(partition, self._positions[key])
            while True:
                if follower.name in self._behind and all(
                    [await consumer.position(partition) >= end for partition, end in ends.items()]
                ):
                    self._behind.remove(follower.name)
                fetched = await consumer.getmany(timeout_ms=1000, max_records=500)
                records = [Record.received(each, prefix) for batch in fetched.values() for each in batch]
                if records:
                    rows = [(*keys[partition], batch[-1].offset + 1) for partition, batch in fetched.items()]
                    with self._worker.watchdog.watching(follower.name):
                        await follower.deliver(records)
                        await self._store(rows)
                if len(records) < 500:
                    await asyncio.sleep(self._settings.daemon.batch_seconds)

    async def watch(self) -> None:
        """Measures the lag, for ever, and tells the watchdog whether posts are waiting."""
        while True:
            try:
                lag = await self._consumer.lag()
            except Exception:
                # While the consumer starts or rebalances, this may fail though the broker is there.
                lag, answered = 0, await self._answers()
            else:
                answered = True
                metrics.CONSUMER_LAG.set(lag)
            if answered != self.connected:
                log.warning("the broker is back" if answered else "the broker does not answer")
            self.connected = answered
            if lag or (answered and self._app.rebalancing):
                self._worker.watchdog.expect(POSTS)
            else:
                self._worker.watchdog.done(POSTS)
            await asyncio.sleep(1)

    async def _answers(self) -> bool:
        try:
            await asyncio.wait_for(self._producer.client.fetch_all_metadata(), 5)
        except (errors.KafkaError, TimeoutError):
            return False
        return True

    async def _store(self, rows: list[Any]) -> None:
        await self._worker.write(
            lambda db: db.executemany("REPLACE INTO positions VALUES (?, ?, ?, ?)", rows)
        )

    async def _send(self, records: Sequence[Record]) -> list[tuple[Record, Exception]]:
        """The records that were not acknowledged, each with its error. `send` alone only queues."""
        queued = []
        failures: list[tuple[Record, Exception]] = []
        for record in records:
            try:
                arguments = record.send_arguments(self._settings.topic_prefix)
                queued.append((record, await self._producer.send(**arguments)))
            except errors.KafkaError as error:
                failures.append((record, error))
        for record, acknowledgement in queued:
            try:
                await acknowledgement
            except errors.KafkaError as error:
                failures.append((record, error))
        return failures


def _is_final(error: Exception) -> bool:
    return getattr(error, "errno", None) in _FINAL_ERRORS
