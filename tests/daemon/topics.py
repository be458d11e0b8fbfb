"""A test's own topics on the broker, seen through librdkafka and so not through the code under test."""

import json
import uuid

from confluent_kafka import Consumer, Producer, TopicPartition

from monitor.kafka.clients import ensure_topics
from monitor.kafka.topics import all_topics
from monitor.settings import load_settings


class Topics:
    """`env` points a `monitor` process at them, and `settings` does the same for code in the test."""

    def __init__(self, address):
        self.address = address
        self.prefix = f"test-{uuid.uuid4().hex[:8]}."
        self.settings = load_settings(broker=address, topic_prefix=self.prefix, kafka={"partitions": 2})
        self.env = {
            "MONITOR_BROKER": address,
            "MONITOR_TOPIC_PREFIX": self.prefix,
            "MONITOR_KAFKA__PARTITIONS": 2,
            "MONITOR_KAFKA__SESSION_SECONDS": 6,
        }
        self.client = {"bootstrap.servers": address, "log_level": 0, "reconnect.backoff.max.ms": 500}
        self._readers = {}

    def create(self, *tasks):
        return ensure_topics(self.settings, all_topics(tasks))

    def send(self, values, topic="posts", key=None, **config):
        """Sends dicts as JSON, and bytes or None as they are, over the partitions in turn."""
        partitions = ensure_topics(self.settings, [topic])[topic].partitions
        producer = Producer(self.client | {"message.max.bytes": 20_000_000} | config)
        errors = []
        for number, value in enumerate(values):
            raw = json.dumps(value).encode() if isinstance(value, dict) else value
            options = {"partition": number % partitions, "on_delivery": lambda error, _: errors.append(error)}
            producer.produce(self.prefix + topic, raw, key and f"{key}-{number}", **options)
        assert producer.flush(120) == 0 and not any(errors), errors

    def messages(self, topic):
        """All that has arrived on the topic so far. Call it from `wait_for`."""
        if topic not in self._readers:
            partitions = ensure_topics(self.settings, [topic])[topic].partitions
            reader = Consumer(self.client | {"group.id": "reader", "enable.auto.commit": False})
            reader.assign([TopicPartition(self.prefix + topic, number, 0) for number in range(partitions)])
            self._readers[topic] = reader, []
        reader, messages = self._readers[topic]
        messages += [message for message in reader.consume(10_000, timeout=0.1) if not message.error()]
        return messages

    def read(self, topic):
        """The same, as parsed JSON."""
        return [json.loads(message.value()) for message in self.messages(topic) if message.value()]

    def uncommitted(self):
        """How many messages of `posts` lie beyond the workers' committed offsets."""
        client = Consumer(self.client | {"group.id": f"{self.prefix}workers"})
        try:
            posts = self.prefix + "posts"
            numbers = client.list_topics(posts, timeout=60).topics[posts].partitions
            commits = client.committed([TopicPartition(posts, number) for number in numbers], timeout=60)
            ends = [client.get_watermark_offsets(commit, timeout=60)[1] for commit in commits]
            return sum(end - max(0, commit.offset) for commit, end in zip(commits, ends, strict=True))
        finally:
            client.close()

    def close(self):
        for reader, _ in self._readers.values():
            reader.close()
