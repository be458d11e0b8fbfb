"""Faust's Kafka consumer, changed so that one event is a whole batch.

Faust spends about 0.1 ms on each event, reads aborted transactions, commits across one offset gap at a
time, and crashes when a commit fails. Here it keeps the group, the rebalances and the flow control, and the
offsets are committed from the batches that the agent has acknowledged. This leans on Faust's inner methods,
which is why its version is pinned.
"""

import asyncio
import itertools
import time
import weakref
from collections import deque
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import faust
import structlog
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver

from monitor import metrics
from monitor.kafka.clients import client_options
from monitor.kafka.group import assignor_telling
from monitor.posts.batch import Batch
from monitor.posts.messages import parse_message
from monitor.posts.pace import Pace
from monitor.settings import Settings

log = structlog.get_logger()

T = TypeVar("T")


class BatchSchema(faust.Schema):  # type: ignore[type-arg]
    def loads_value(self, app: Any, message: Any, **_: Any) -> Any:
        return message.value


@dataclass
class _Fetch:
    """It is `short` if the broker had less than a batch's worth."""

    records: dict[TopicPartition, list[Any]]
    size: int
    short: bool
    on_done: Callable[[], None]
    acknowledged: asyncio.Event = field(default_factory=asyncio.Event)

    def acknowledge(self) -> None:
        self.on_done()
        self.acknowledged.set()


class BatchConsumer(driver.Consumer):
    """An offset is committed only when its batch, and every batch fetched before it, is acknowledged."""

    def __init__(self, app: faust.App, settings: Settings, tasks: Collection[str]) -> None:
        self.settings = settings
        self.assignor = assignor_telling(tasks)
        self._pace = Pace(settings.daemon.batch_size)
        self._latest = Batch([])
        self._identity = ""
        self._fetches: deque[_Fetch] = deque()
        self._due: dict[TopicPartition, int] = {}
        self._must_rewind = False
        self._next_fetch = 0.0
        # Faust drops an event whose offset is below one it has seen, so batches get ever higher numbers.
        self._numbers = itertools.count(2**62)
        super().__init__(
            app.transport,
            callback=app.topics.on_message,
            on_partitions_revoked=app._on_partitions_revoked,
            on_partitions_assigned=app._on_partitions_assigned,
            beacon=app.beacon,
        )

    async def read_topic(self, identity: str) -> None:
        """Says which topic now has the name. Commits bear this, so that none counts for its successor."""
        if self._identity and identity != self._identity:
            await self.perform_seek()
        self._identity = identity

    async def lag(self) -> int:
        """Messages of this worker's partitions that are not yet judged, by asking the broker afresh.

        Raises KafkaError or TimeoutError when the broker does not answer.
        """

        async def unfetched(client: AIOKafkaConsumer) -> int:
            if not (partitions := list(client.assignment())):
                await client.topics()
                return 0
            ends = await client.end_offsets(partitions)
            return sum([max(0, end - await client.position(partition)) for partition, end in ends.items()])

        count = await self._ask(unfetched(self._thread._ensure_consumer()))
        return count + sum(fetch.size for fetch in self._fetches if not fetch.acknowledged.is_set())

    async def force_commit(self, *_: Any, **__: Any) -> bool:
        """A commit that fails is tried again with the next one; at worst, posts are judged twice."""
        self._acked.clear()
        self._acked_index.clear()
        while self._fetches and self._fetches[0].acknowledged.is_set():
            fetched = self._fetches.popleft().records
            self._due |= {partition: records[-1].offset + 1 for partition, records in fetched.items()}
        client = self._thread._ensure_consumer()
        held = client.assignment()
        due = {partition: (end, self._identity) for partition, end in self._due.items() if partition in held}
        try:
            if due:
                await self._ask(client.commit(due))
        except (KafkaError, TimeoutError) as error:
            log.warning("offsets not committed yet", error=type(error).__name__)
            return False
        self._due.clear()
        return True

    async def perform_seek(self) -> None:
        """Faust calls this after a rebalance, and when it drops a fetch: all not committed must come again.

        The seek itself is left to `_getmany`, where it cannot cross a fetch, and is retried if it fails.
        """
        self._fetches.clear()
        self._due.clear()
        self._must_rewind = True

    async def _rewind(self) -> None:
        self._must_rewind = False
        try:
            client, partitions = self._thread._ensure_consumer(), list(await self.seek_to_committed())
            commits = await self._ask(client._coordinator.fetch_committed_offsets(partitions))
            valid = {
                each for each, (offset, of) in commits.items() if offset > 0 and of in ("", self._identity)
            }
            # aiokafka leaves a partition that has no commit where it is, past the posts that were dropped.
            if fresh := [partition for partition in partitions if partition not in valid]:
                await self._ask(client.seek_to_beginning(*fresh))
        except (
            KafkaError,
            TimeoutError,
            AssertionError,
        ) as error:  # aiokafka asserts that it has partitions.
            log.warning("not back at the committed offsets yet", error=type(error).__name__)
            self._must_rewind = True
            self._next_fetch = time.monotonic() + 1

    async def _getmany(self, active_partitions: Any, timeout: float) -> Any:
        """One batch: what has gathered since the last, up to the batch size.

        Only a backlog is fetched ahead. A short batch that queued would hold up the posts behind it.
        """
        if self._fetches and self._fetches[-1].short:
            with suppress(TimeoutError):  # A batch that a rebalance dropped is never acknowledged.
                await asyncio.wait_for(self._fetches[-1].acknowledged.wait(), timeout)
        await asyncio.sleep(self._next_fetch - time.monotonic())
        if self._must_rewind:
            await self._rewind()
            return {}
        full, thread = self._pace.size, self._thread
        fetched: Any = await thread.call_thread(
            thread._fetch_records, thread._ensure_consumer(), active_partitions, timeout, full
        )
        if not fetched or self._must_rewind:
            return {}
        size = sum(map(len, fetched.values()))
        self._fetches.append(fetch := _Fetch(fetched, size, size < full, self._pace.timing(size)))
        if fetch.short:
            self._next_fetch = time.monotonic() + self.settings.daemon.batch_seconds
        return {next(iter(fetched)): [fetch]}

    def _to_message(self, tp: Any, record: _Fetch) -> Any:
        event: Any = super()._to_message(tp, record.records[tp][-1])
        with metrics.STAGE_SECONDS.labels("parse").time():
            messages = [
                (message, each.timestamp / 1000 if each.timestamp > 0 else time.time())
                for records in record.records.values()
                for each in records
                for message in parse_message(each.value, f"{each.topic}:{each.partition}:{each.offset}")
            ]
        batch = Batch(messages, record.acknowledge)
        # Weakly, or one old batch that lingers would keep every later one in memory.
        self._latest.following = weakref.ref(batch)
        self._latest = batch
        event.key, event.value, event.offset = None, batch, next(self._numbers)
        return event

    async def _add_gap(self, *_: Any) -> None:
        """Gaps need no tracking, as a batch's end is committed whatever came before it."""

    def on_buffer_full(self, tp: Any) -> None:
        """The agent's full queue holds the fetcher back by itself; a pause would cost a second each time."""

    async def verify_all_partitions_active(self) -> None:
        """The watchdog does this."""

    def _new_consumer_thread(self) -> driver.AIOKafkaConsumerThread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def _ask(self, request: Coroutine[Any, Any, T]) -> T:
        answer = asyncio.run_coroutine_threadsafe(request, self._thread.thread_loop)
        return await asyncio.wait_for(asyncio.wrap_future(answer), 5)


class _Thread(driver.AIOKafkaConsumerThread):
    consumer: BatchConsumer

    def _create_consumer(self, loop: asyncio.AbstractEventLoop) -> AIOKafkaConsumer:
        settings = self.consumer.settings
        session_ms = round(settings.kafka.session_seconds * 1000)
        return AIOKafkaConsumer(
            **client_options(settings),
            group_id=self.app.conf.id,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            partition_assignment_strategy=[self.consumer.assignor],
            metadata_max_age_ms=3000,  # New partitions, or the topic's return, are noticed no sooner.
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(1000, session_ms // 3),
            rebalance_timeout_ms=60_000,
            request_timeout_ms=65_000,
        )
