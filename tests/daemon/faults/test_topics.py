"""Topics that are deleted, made anew, or given more partitions under a running worker."""

import signal
from functools import partial

import pytest
from kafka import KafkaAdminClient

from monitor.kafka.clients import connect, describe_topics
from tests.daemon.posts import sick
from tests.waiting import wait_for


@pytest.fixture
def admin(apache_kafka, topics):
    with connect(KafkaAdminClient, topics.settings) as client:
        yield client


def delete(admin, topics, *names):
    admin.delete_topics([topics.prefix + name for name in names])
    wait_for(lambda: not describe_topics(admin, topics.settings, names))


def label(number):
    return {"task": "phm", "label": "none", "post": {"id": str(number), "text": f"flu shot {number}"}}


def test_topics_made_anew_between_two_fetches_are_read_from_their_start(admin, monitor, topics, tally):
    worker = monitor("run", env=topics.env | {"MONITOR_RETRAINING__INTERVAL_SECONDS": 1}).ready()
    topics.send(posts := sick(range(100)))
    topics.send(map(label, range(3)), "labels", key="old")
    worker.wait_for(lambda: topics.uncommitted() == 0 and worker.metric("monitor_trusted_labels") == 3)

    worker.process.send_signal(signal.SIGSTOP)
    delete(admin, topics, "posts", "labels")
    topics.send(later := sick(range(100, 400)))
    topics.send(map(label, range(3, 10)), "labels", key="new")
    worker.process.send_signal(signal.SIGCONT)

    tally(posts + later, partial(topics.read, "alerts.phm"))
    worker.wait_for(lambda: topics.uncommitted() == 0 and worker.metric("monitor_trusted_labels") == 10)


def test_a_missing_topic_is_named_and_its_return_and_new_partitions_are_read(admin, monitor, topics, tally):
    worker = monitor("run", env=topics.env).ready()
    delete(admin, topics, "posts")
    worker.wait_for(lambda: worker.get("/readyz") == (503, f"topics are missing: {topics.prefix}posts\n"))

    topics.send(posts := sick(range(10)))
    worker.wait_for(lambda: worker.metric("monitor_alerts_total") == 10 and worker.get("/readyz")[0] == 200)

    admin.create_partitions({topics.prefix + "posts": 4})
    wait_for(lambda: describe_topics(admin, topics.settings, ["posts"])["posts"].partitions == 4)
    topics.send(later := sick(range(10, 50)))
    tally(posts + later, partial(topics.read, "alerts.phm"))
    worker.cue("hang")
    topics.send(sick(range(50, 90)))
    worker.wait_for(lambda: worker.metric("monitor_consumer_lag") == 40)
