import asyncio
import inspect
from types import SimpleNamespace

import faust
from aiokafka.consumer.group_coordinator import GroupCoordinator
from faust.transport.drivers import aiokafka as driver

from monitor.kafka.consumer import BatchConsumer, _Fetch
from monitor.settings import Settings

# What the batch consumer overrides or calls, though its library does not promise to keep it.
LEANED_ON = {
    driver.Consumer: {
        "_add_gap": "tp offset_from offset_to",
        "_getmany": "active_partitions timeout",
        "_new_consumer_thread": "",
        "_to_message": "tp record",
        "force_commit": "topics start_new_transaction",
        "on_buffer_full": "tp",
        "perform_seek": "",
        "verify_all_partitions_active": "",
    },
    driver.AIOKafkaConsumerThread: {
        "_create_consumer": "loop",
        "_ensure_consumer": "",
        "_fetch_records": "consumer active_partitions timeout max_records",
    },
    faust.App: {
        "_create_directories": "",
        "_on_partitions_assigned": "assigned generation_id",
        "_on_partitions_revoked": "revoked",
    },
    GroupCoordinator: {"fetch_committed_offsets": "partitions"},
}


def test_the_inner_methods_of_faust_and_aiokafka_are_still_those_that_we_lean_on():
    found = {
        owner: {
            name: " ".join(list(inspect.signature(getattr(owner, name)).parameters)[1:]) for name in names
        }
        for owner, names in LEANED_ON.items()
    }

    assert found == LEANED_ON


def test_a_batch_knows_the_following_one_without_keeping_it_in_memory():
    fields = {"topic": "posts", "partition": 0, "offset": 0, "timestamp": 1, "timestamp_type": 0}
    fields |= {"key": None, "value": b'{"id": "1", "text": "hello"}', "headers": (), "checksum": None}
    record, partition = (
        SimpleNamespace(**fields, serialized_key_size=0, serialized_value_size=0),
        ("posts", 0),
    )

    async def fetch_two():
        consumer = BatchConsumer(faust.App("test", loop=asyncio.get_running_loop()), Settings(), [])

        def fetch():
            return consumer._to_message(partition, _Fetch({partition: [record]}, 1, True, lambda: None)).value

        first, second = fetch(), fetch()
        assert first.following() is second
        del second
        fetch()
        assert first.following() is None

    asyncio.run(fetch_two())
