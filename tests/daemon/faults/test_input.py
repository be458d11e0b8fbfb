"""What other producers may put on the posts topic."""

import json
from functools import partial

import pytest
from confluent_kafka import Producer
from kafka import KafkaAdminClient

from monitor.kafka.clients import connect
from tests.daemon.posts import sick
from tests.waiting import wait_for

pytestmark = pytest.mark.usefixtures("apache_kafka")


def test_bad_messages_in_mid_batch_become_dead_letters_and_work_goes_on(monitor, topics, tally):
    with connect(KafkaAdminClient, topics.settings) as admin:
        options = {"num_partitions": 1, "configs": {"max.message.bytes": "10000000"}}
        admin.create_topics({topics.prefix + "posts": options}, wait_for_metadata=True)
    bad = [
        ("bad_json", b'{"text": "I have the flu'),
        ("bad_encoding", b'{"id": "x", "text": "caf\xe9"}'),
        ("empty", None),
        ("empty", b'{"id": "y", "text": null}'),
        ("too_deep", b"[" * 100_000 + b"]" * 100_000),
        ("too_large", json.dumps({"id": "z", "text": "flu " * 1_000_000}).encode()),
    ]
    posts = sick(range(100))
    topics.send([*posts[:50], *(raw for _, raw in bad), *posts[50:]])

    worker = monitor("run", env=topics.env)

    tally(posts, partial(topics.read, "alerts.phm"))
    wait_for(lambda: topics.uncommitted() == 0 and len(topics.read("dead-letters")) >= len(bad))
    assert [(letter["reason"], letter["position"]) for letter in topics.read("dead-letters")] == [
        (reason, f"{topics.prefix}posts:0:{offset}") for offset, (reason, _) in enumerate(bad, 50)
    ]
    assert "have the flu" not in worker.stderr


def test_committed_transactions_are_judged_and_aborted_ones_are_not(monitor, topics, tally):
    topics.create("phm")
    producer = Producer(topics.client | {"transactional.id": topics.prefix})
    producer.init_transactions(120)
    committed = []
    for number in range(21):
        posts = sick(range(10 * number, 10 * number + 10))
        producer.begin_transaction()
        for post in posts:
            producer.produce(topics.prefix + "posts", json.dumps(post), partition=0)
        producer.flush(60)
        if number % 3 == 1:
            producer.abort_transaction(60)
        else:
            producer.commit_transaction(60)
            committed += posts

    worker = monitor("run", env=topics.env)

    tally(committed, partial(topics.read, "alerts.phm"))
    # The last transaction's marker has an offset too, and is no work.
    wait_for(lambda: topics.uncommitted() <= 1)
    worker.wait_for(lambda: worker.metric("monitor_consumer_lag") == 0)


def test_input_compressed_with_each_codec_is_read(monitor, topics, tally):
    posts = sick(range(400))
    for number, codec in enumerate(["gzip", "snappy", "lz4", "zstd"]):
        topics.send(posts[number::4], **{"compression.type": codec, "linger.ms": 200})

    monitor("run", env=topics.env)

    tally(posts, partial(topics.read, "alerts.phm"))
