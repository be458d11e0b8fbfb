"""librdkafka's mock cluster, for machines without Java. It has groups and commits, but no topic settings."""

from confluent_kafka import Producer


class MockKafka:
    def __init__(self):
        self._client = Producer({"test.mock.num.brokers": 1, "log_level": 0})
        (broker,) = self._client.list_topics(timeout=30).brokers.values()
        self.address = f"{broker.host}:{broker.port}"

    def stop(self):
        del self._client
