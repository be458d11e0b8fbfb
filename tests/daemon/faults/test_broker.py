"""A broker that is away, restarts, or rejects an alert."""

from functools import partial

import pytest
from kafka import KafkaAdminClient
from kafka.admin import ConfigResource

from monitor.kafka.clients import connect
from tests.daemon.posts import sick
from tests.waiting import wait_for


@pytest.mark.slow
def test_a_restart_of_the_broker_under_load_loses_nothing(apache_kafka, monitor, topics, tally):
    topics.send(posts := sick(range(2000)))
    worker = monitor("run", env=topics.env | {"MONITOR_DAEMON__BATCH_SIZE": 50})
    worker.cue("slow")
    worker.wait_for(lambda: worker.metric("monitor_alerts_total"))
    worker.cue("hang")
    worker.struck()

    apache_kafka.stop()
    (worker.folder / "hang").unlink()
    worker.wait_for(lambda: worker.get("/readyz")[0] == 503)
    apache_kafka.start()

    tally(posts, partial(topics.read, "alerts.phm"))
    worker.wait_for(lambda: topics.uncommitted() == 0 and worker.get("/readyz")[0] == 200)


def test_without_the_broker_sigterm_still_ends_a_worker_and_a_new_one_waits(
    apache_kafka, monitor, topics, tally
):
    topics.send(posts := sick(range(100)))
    old = monitor("run", env=topics.env | {"MONITOR_DAEMON__SHUTDOWN_SECONDS": 3})
    old.cue("hang")
    old.struck()
    apache_kafka.stop()
    (old.folder / "hang").unlink()

    new = monitor("run", env=topics.env)
    old.process.terminate()
    assert old.process.wait(30) == 1
    new.wait_for(lambda: new.logged("waiting for the broker"))
    assert new.get("/healthz")[0] == 200
    assert new.get("/readyz") == (503, "waiting for the broker\n")
    apache_kafka.start()

    tally(posts, partial(topics.read, "alerts.phm"))


def test_a_rejected_alert_becomes_a_dead_letter_that_replays(apache_kafka, monitor, topics, tally):
    def limit_alerts_to(size):
        with connect(KafkaAdminClient, topics.settings) as admin:
            topic = topics.prefix + "alerts.phm"
            admin.alter_configs([ConfigResource("topic", topic, {"max.message.bytes": str(size)})])

    topics.create("phm")
    limit_alerts_to(5000)
    posts = sick(range(20))
    posts[10]["text"] += " and so on" * 1000
    topics.send(posts)
    worker = monitor("run", env=topics.env)
    (letter,) = worker.wait_for(lambda: topics.read("dead-letters"))
    assert (letter["reason"], letter["position"]) == ("rejected", "post 10")
    wait_for(lambda: len(topics.read("alerts.phm")) == 19)
    assert monitor("dead-letters", "list", env=topics.env).finish().printed() == [letter]

    limit_alerts_to(1_000_000)
    monitor("dead-letters", "replay", env=topics.env).finish()

    assert tally(posts, partial(topics.read, "alerts.phm")) == 0
