import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from monitor.detection import model as model_format
from monitor.detection.task import load_task
from monitor.errors import NotYet, UserError
from monitor.kafka.clients import publish, read_topic
from monitor.kafka.records import Record
from monitor.kafka.topics import CANDIDATES, LABELS, MODELS
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.privacy import erasure, outbox
from monitor.privacy.removals import Removal
from monitor.retraining.lessons import Lesson
from monitor.retraining.pool import Candidate
from monitor.retraining.stores import open_stores
from monitor.store.alerts import post_key
from monitor.store.state import State
from tests.retraining.models import model, stores_in

PHM = load_task("phm")


def lesson(number, label="none", **post):
    return Lesson("phm", Label(Post(str(number), f"flu post {number}", **post), label))


def reopen(folder):
    return stores_in(folder, keep_versions=3)


@pytest.fixture
def stores(tmp_path):
    return reopen(tmp_path)


def serving(stores):
    assert stores.registry.store.active_version("phm") == stores.registry.describe("phm")["serving"]
    return stores.registry.store.active_version("phm")


def test_a_later_label_of_a_text_replaces_the_earlier_and_outlasts_a_restart(stores, tmp_path):
    stores.labels.submit([lesson(1), lesson(2)])
    stores.labels.submit([lesson(1, "health_mention")])
    assert reopen(tmp_path).labels.of("phm") == [lesson(2), lesson(1, "health_mention")]
    assert stores.withdraw([lesson(1), lesson(3)]) == 1
    assert stores.counts("phm")["labels"] == 1


def test_a_label_keeps_no_raw_author_and_nothing_of_an_aggregate_post(stores):
    assert stores.labels.submit([lesson(1, author="ann"), lesson(2, source="x")]) == 1
    (kept,) = stores.labels.of("phm")
    assert kept.label.post.author.startswith("hash:")


def test_a_deleted_post_leaves_the_pool_and_the_labels_and_cannot_return(stores):
    offer = [Record(CANDIDATES, "phm", msgspec.json.encode(Candidate("phm", "1", "flu", time.time())))]

    def add():
        stores.labels.submit([lesson(1)])
        asyncio.run(stores.pool.receive([Record(CANDIDATES, None, b"\xff"), *offer]))
        return stores.counts("phm")

    assert add() == {"labels": 1, "pool": 1}
    with State(stores.folder).transaction() as db:
        erasure.apply(db, [Removal(post_key("1"), "deleted", time.time())])
    assert outbox.unsent(State(stores.folder), time.time()) == [Record(LABELS, lesson(1).key, None)]
    assert stores.counts("phm") == add() == {"labels": 0, "pool": 0}


def test_rollbacks_step_back_to_the_starter_past_versions_that_were_rolled_back(stores):
    stores.versions.release(model())
    stores.versions.release(model())
    stores.versions.rollback("phm")
    stores.versions.release(model())
    assert serving(stores) == 3
    stores.versions.rollback("phm")
    assert serving(stores) == 1
    stores.versions.rollback("phm")
    assert serving(stores) == 0
    with pytest.raises(UserError, match="nothing to roll back"):
        stores.versions.rollback("phm")


def test_a_rollback_gets_past_a_damaged_file(stores):
    for _ in range(2):
        stores.versions.release(model())
    stores.registry.store.path("phm", 2).write_bytes(b"torn")
    stores.versions.rollback("phm")
    assert serving(stores) == 1


def test_after_a_rollback_rounds_are_held_until_enough_labels_arrive(stores, tmp_path):
    stores.versions.release(model())
    stores.versions.rollback("phm")
    stores.labels.submit(map(lesson, range(19)))
    assert "1 more" in reopen(tmp_path).versions.held("phm")
    stores.labels.submit([lesson(19)])
    assert stores.versions.held("phm") is None and serving(stores) == 0


def test_removing_the_labels_that_caused_a_rollback_does_not_lengthen_its_hold(stores):
    stores.labels.submit(bad := [lesson(number) for number in range(100)])
    stores.versions.release(model())
    stores.versions.rollback("phm")
    stores.withdraw(bad)
    assert "for 20 more" in stores.versions.held("phm")


def test_a_pin_keeps_a_new_model_waiting_until_it_is_lifted(stores):
    stores.versions.pin("phm")
    stores.versions.release(model())
    assert serving(stores) == 0 and "pinned" in stores.versions.held("phm")
    stores.versions.resume("phm")
    assert serving(stores) == 1 and stores.versions.held("phm") is None


def test_an_unknown_version_is_refused_with_the_known_ones(stores):
    stores.versions.release(model())
    with pytest.raises(UserError, match="are 0, 1"):
        stores.versions.pin("phm", 7)


def test_pruning_keeps_the_newest_the_baseline_and_the_last_one_trained_by_hand(stores):
    stores.versions.release(model())
    stores.versions.release(model(made_by="round"))
    for _ in range(6):
        stores.versions.release(model(made_by="round", pseudo_labels=5, baseline=2))
    assert stores.registry.store.versions("phm") == [1, 2, 6, 7, 8] and serving(stores) == 8


def test_publishers_that_share_no_disk_get_different_versions(apache_kafka, topics):
    topics.create("phm")

    def release(who):
        with open_stores(topics.settings, [PHM], MODELS) as stores:
            return stores.versions.release(model(who=who)).version, who

    with ThreadPoolExecutor(3) as threads:
        released = dict(threads.map(release, "abc"))
    with open_stores(topics.settings, [PHM], MODELS) as stores:
        assert {
            version: each.card["who"] for version, each in stores.registry.models("phm").items()
        } == released
    assert len(released) == 3


def test_the_label_of_a_post_that_has_just_been_deleted_never_reaches_the_topic(topics):
    with open_stores(topics.settings, [PHM], LABELS) as stores:
        assert stores.labels.submit([lesson(1)]) == 1
        publish(topics.settings, [Removal(post_key("2"), "deleted", time.time()).record()])

        assert stores.labels.submit([lesson(2), lesson(3)]) == 1

    published = {record.key for record in read_topic(topics.settings, LABELS)}
    assert published == {lesson(1).key, lesson(3).key}


def test_a_model_and_a_choice_of_a_newer_release_are_there_after_the_upgrade(stores, monkeypatch):
    monkeypatch.setattr(model_format, "FORMAT", model_format.FORMAT + 1)
    records = [
        Record(MODELS, "phm/choice", b'{"format": 2, "version": "newest"}'),
        Record(MODELS, "phm/1/a", model(1).to_bytes()),
    ]
    with monkeypatch.context() as older, pytest.raises(NotYet):
        older.setattr(model_format, "FORMAT", model_format.FORMAT - 1)
        stores.versions.receive(records)

    assert stores.registry.line("phm") == [1, 0]
