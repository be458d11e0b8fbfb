"""The `monitor` command, which soon notices new partitions, and whose every join outlasts a poll."""

import importlib

from kafka import KafkaConsumer
from kafka.coordinator.base import BaseCoordinator

if __name__ == "__main__":
    join = BaseCoordinator._do_join_and_sync_async

    async def slow_join(coordinator):
        assignment = await join(coordinator)
        await coordinator._net.sleep(0.5)
        return assignment

    BaseCoordinator._do_join_and_sync_async = slow_join
    KafkaConsumer.DEFAULT_CONFIG["metadata_max_age_ms"] = 300
    importlib.import_module("monitor.cli").main()
