import asyncio
import time

import msgspec
import pytest
from kafka import KafkaAdminClient

from monitor.errors import NotYet
from monitor.kafka.clients import connect, publish, read_topic
from monitor.kafka.records import Record
from monitor.kafka.topics import LABELS, TRIAGE, topic_options
from monitor.posts.post import Deletion, Post
from monitor.store.stories import StoredStories
from monitor.store.triage import Decision
from tests.privacy.screened import Privacy
from tests.waiting import wait_for


def test_a_deleted_labels_text_leaves_a_topic_to_which_nobody_else_writes(
    apache_kafka, topics, tmp_path, monkeypatch
):
    monkeypatch.setattr("monitor.privacy.eraser.NUDGE_SECONDS", 0)
    options = topic_options(LABELS, topics.settings)
    options["configs"]["max.compaction.lag.ms"] = "1000"  # In place of a day.
    with connect(KafkaAdminClient, topics.settings) as admin:
        admin.create_topics({topics.prefix + LABELS: options}, wait_for_metadata=True)
    kept = Record(LABELS, "kept", b"flu")
    publish(topics.settings, [kept, Record(LABELS, "gone", b"zebra"), Record(LABELS, "gone", None)])
    privacy = Privacy(tmp_path, broker=topics.address)
    privacy.routes[LABELS] = lambda records: asyncio.to_thread(publish, topics.settings, records)

    def only_the_kept_one_is_left():
        asyncio.run(privacy.eraser.nudge_labels())
        return [record for record in read_topic(topics.settings, LABELS) if record.value] == [kept]

    wait_for(only_the_kept_one_is_left)


def test_a_deletion_of_a_newer_release_waits_for_the_upgrade(privacy):
    with pytest.raises(NotYet):
        asyncio.run(privacy.eraser.receive([Record("notices", None, b'{"format": 2, "subjects": []}')]))


def test_a_note_of_triage_and_a_posts_words_leave_the_disk_with_the_post(privacy):
    privacy.feed(Post("1", "I have the flu, and so has the zebra that lives next door"))
    (story,) = StoredStories(privacy.alerts).latest()
    decision = Decision("d", [story.id], "escalated", time.time(), "Rang the okapi")
    asyncio.run(privacy.eraser.admit_decisions([Record(TRIAGE, "d", msgspec.json.encode(decision))]))
    assert privacy.alerts.latest()[0].triage.status == "escalated" and b"okapi" in privacy.disk()
    privacy.feed(Deletion("1"))
    assert b"okapi" not in privacy.disk() and b"zebra" not in privacy.disk()
