"""The `monitor` command, whose group member could join long before it hears what partitions there are."""

import importlib

from kafka import KafkaConsumer

if __name__ == "__main__":
    subscribe = KafkaConsumer.subscribe

    def subscribe_with_slow_metadata(consumer, *arguments, **options):
        refresh = consumer._cluster._do_refresh_metadata

        async def slow_refresh(node):
            await consumer._net.sleep(1.5)
            await refresh(node)

        consumer._cluster._do_refresh_metadata = slow_refresh
        subscribe(consumer, *arguments, **options)

    KafkaConsumer.subscribe = subscribe_with_slow_metadata
    importlib.import_module("monitor.cli").main()
