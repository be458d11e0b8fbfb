"""Reading topics in full, outside the group, as every worker does to keep its own state."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence

from aiokafka import AIOKafkaConsumer, TopicPartition

from monitor.kafka.clients import TopicInfo, client_options
from monitor.kafka.records import Record
from monitor.settings import Settings
from monitor.store.state import State

# The next offset to read, by follower, topic identity and partition.
Positions = dict[tuple[str, str, int], int]

_AT_ONCE = 500


def stored_positions(state: State) -> Positions:
    """Read them before the models, which another worker on this folder may be updating."""
    rows = state.query("SELECT follower, topic, partition, next FROM positions")
    return {(follower, topic, partition): offset for follower, topic, partition, offset in rows}


class Follower:
    """Goes on from where `name` last got to in this state folder. Records may so come again."""

    def __init__(self, name: str, settings: Settings, state: State, positions: Positions) -> None:
        self._name = name
        self._settings = settings
        self._state = state
        self._positions = positions
        self.caught_up = asyncio.Event()

    async def follow(
        self, topics: Mapping[str, TopicInfo], deliver: Callable[[Sequence[Record]], Awaitable[None]]
    ) -> None:
        """Delivers for ever, storing its position after each batch."""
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
                    await deliver(records)
                    await self._store(
                        {keys[partition]: batch[-1].offset + 1 for partition, batch in fetched.items()}
                    )
                if len(records) < _AT_ONCE:
                    await asyncio.sleep(self._settings.daemon.batch_seconds)

    async def _store(self, positions: Positions) -> None:
        rows = [(*key, offset) for key, offset in positions.items()]
        await self._state.write(lambda db: db.executemany("REPLACE INTO positions VALUES (?, ?, ?, ?)", rows))
