"""Reading topics in full, outside the group, as every worker does to keep its own state."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError, KafkaTimeoutError

from monitor.errors import StorageError
from monitor.failures import outlived, report
from monitor.kafka.clients import TopicInfo, client_options
from monitor.kafka.records import Record
from monitor.settings import Settings
from monitor.store.state import State

# The next offset to read, by follower, topic identity and partition.
Positions = dict[tuple[str, str, int], int]
# It answers False if some of the records are of no use to this worker yet.
Deliver = Callable[[Sequence[Record]], Awaitable[bool]]

_AT_ONCE = 500


def stored_positions(state: State) -> Positions:
    """Read them before the models, which another worker on this folder may be updating."""
    rows = state.query("SELECT follower, topic, partition, next FROM positions")
    return {(follower, topic, partition): offset for follower, topic, partition, offset in rows}


class Follower:
    """Goes on from where `name` last got to in this state folder. Records may so come again.

    Its stored position never passes a record that could not be used yet. It reads on meanwhile, and the
    next start, with other tasks or a newer release, meets that record again, and all that followed it.
    """

    def __init__(
        self, name: str, deliver: Deliver, settings: Settings, state: State, positions: Positions
    ) -> None:
        self._name = name
        self._deliver = deliver
        self._settings = settings
        self._state = state
        self._positions = dict(positions)
        self._held: set[tuple[str, str, int]] = set()
        self.caught_up = asyncio.Event()

    async def follow(self, topics: Sequence[str], known: Mapping[str, TopicInfo]) -> None:
        """For ever. It starts afresh whenever `known` shows that a topic was made anew, or has grown."""
        while True:
            seen = {topic: known[topic] for topic in topics}
            reading = asyncio.create_task(self._read(seen))
            while seen.items() <= known.items() and not reading.done():
                await asyncio.wait([reading], timeout=1)
            reading.cancel()
            try:
                with suppress(asyncio.CancelledError):
                    await reading
            except KafkaError as error:
                if not (error.retriable or isinstance(error, KafkaTimeoutError)):
                    raise
                report("broker", error)
            await asyncio.sleep(1)

    async def _read(self, topics: Mapping[str, TopicInfo]) -> None:
        prefix = self._settings.topic_prefix
        keys = {
            TopicPartition(prefix + topic, number): (self._name, info.identity, number)
            for topic, info in topics.items()
            for number in range(info.partitions)
        }
        options = {"auto_offset_reset": "earliest", "isolation_level": "read_committed"}
        async with AIOKafkaConsumer(**client_options(self._settings), **options) as consumer:
            consumer.assign(list(keys))
            ends = await consumer.end_offsets(list(keys))
            for partition, key in keys.items():
                if 0 < self._positions.get(key, 0) <= ends[partition]:
                    consumer.seek(partition, self._positions[key])
            while True:
                if not self.caught_up.is_set() and all(
                    [await consumer.position(partition) >= end for partition, end in ends.items()]
                ):
                    self.caught_up.set()
                fetched = await consumer.getmany(timeout_ms=1000, max_records=_AT_ONCE)
                if records := [Record.received(each, prefix) for batch in fetched.values() for each in batch]:
                    await self._use(
                        records, {keys[each]: batch[-1].offset + 1 for each, batch in fetched.items()}
                    )
                if len(records) < _AT_ONCE:
                    await asyncio.sleep(self._settings.daemon.batch_seconds)

    async def _use(self, records: Sequence[Record], reached: Positions) -> None:
        """On a full disk it tries again until there is room."""
        while True:
            with outlived(self._name, StorageError):
                if not await self._deliver(records):
                    self._held |= reached.keys()
                break
            await asyncio.sleep(2)
        self._positions |= reached
        rows = [(*key, offset) for key, offset in reached.items() if key not in self._held]
        await self._state.write(lambda db: db.executemany("REPLACE INTO positions VALUES (?, ?, ?, ?)", rows))
