import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from monitor.daemon import erasure
from monitor.daemon.desk import Desk, open_desk
from monitor.daemon.notices import Notice, post_key
from monitor.daemon.state import State
from monitor.daemon.topics import CANDIDATES, LABELS, MODELS, Record
from monitor.detection.task import load_task
from monitor.errors import UserError
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.retraining.pool import Candidate
from monitor.settings import load_settings
from tests.retraining.models import model

PHM = load_task("phm")


def lesson(number, label="none", **post):
    return Lesson("phm", Label(Post(str(number), f"flu post {number}", **post), label))


def reopen(folder):
    return Desk(load_settings(state=folder, retraining={"keep_versions": 3}), {"phm": PHM}, State(folder))


@pytest.fixture
def desk(tmp_path):
    return reopen(tmp_path)


def serving(desk):
    assert desk.registry.store.active_version("phm") == desk.registry.describe("phm")["serving"]
    return desk.registry.store.active_version("phm")


def test_a_later_label_of_a_text_replaces_the_earlier_and_outlasts_a_restart(desk, tmp_path):
    desk.submit([lesson(1), lesson(2)])
    desk.submit([lesson(1, "health_mention")])
    assert reopen(tmp_path).mirror.labels("phm") == [lesson(2), lesson(1, "health_mention")]
    assert desk.withdraw([lesson(1), lesson(3)]) == 1
    assert desk.counts("phm")["labels"] == 1


def test_a_label_keeps_no_raw_author_and_nothing_of_an_aggregate_post(desk):
    assert desk.submit([lesson(1, author="ann"), lesson(2, source="x")]) == 1
    (kept,) = desk.mirror.labels("phm")
    assert kept.label.post.author.startswith("hash:")


def test_a_deleted_post_leaves_the_pool_and_the_labels_and_cannot_return(desk):
    offer = [Record(CANDIDATES, "phm", msgspec.json.encode(Candidate("phm", "1", "flu", time.time())))]

    def add():
        desk.submit([lesson(1)])
        with desk.mirror.state.transaction() as db:
            desk.mirror.store_candidates(db, [Record(CANDIDATES, None, b"\xff"), *offer])
        return desk.counts("phm")

    assert add() == {"labels": 1, "pool": 1}
    with desk.mirror.state.transaction() as db:
        erasure.apply(db, [Notice(post_key("1"), "deleted", time.time())])
    assert erasure.unsent(desk.mirror.state, time.time()) == [Record(LABELS, lesson(1).key, None)]
    assert desk.counts("phm") == add() == {"labels": 0, "pool": 0}


def test_rollbacks_step_back_to_the_starter_past_versions_that_were_rolled_back(desk):
    desk.release(model())
    desk.release(model())
    desk.rollback("phm")
    desk.release(model())
    assert serving(desk) == 3
    desk.rollback("phm")
    assert serving(desk) == 1
    desk.rollback("phm")
    assert serving(desk) == 0
    with pytest.raises(UserError, match="nothing to roll back"):
        desk.rollback("phm")


def test_a_rollback_gets_past_a_damaged_file(desk):
    for _ in range(2):
        desk.release(model())
    desk.registry.store.path("phm", 2).write_bytes(b"torn")
    desk.rollback("phm")
    assert serving(desk) == 1


def test_after_a_rollback_rounds_are_held_until_enough_labels_arrive(desk, tmp_path):
    desk.release(model())
    desk.rollback("phm")
    desk.submit(map(lesson, range(19)))
    assert "1 more" in reopen(tmp_path).held("phm")
    desk.submit([lesson(19)])
    assert desk.held("phm") is None and serving(desk) == 0


def test_removing_the_labels_that_caused_a_rollback_does_not_lengthen_its_hold(desk):
    desk.submit(bad := [lesson(number) for number in range(100)])
    desk.release(model())
    desk.rollback("phm")
    desk.withdraw(bad)
    assert "for 20 more" in desk.held("phm")


def test_a_pin_keeps_a_new_model_waiting_until_it_is_lifted(desk):
    desk.pin("phm")
    desk.release(model())
    assert serving(desk) == 0 and "pinned" in desk.held("phm")
    desk.resume("phm")
    assert serving(desk) == 1 and desk.held("phm") is None


def test_an_unknown_version_is_refused_with_the_known_ones(desk):
    desk.release(model())
    with pytest.raises(UserError, match="are 0, 1"):
        desk.pin("phm", 7)


def test_pruning_keeps_the_newest_the_baseline_and_the_last_one_trained_by_hand(desk):
    desk.release(model())
    desk.release(model(made_by="round"))
    for _ in range(6):
        desk.release(model(made_by="round", pseudo_labels=5, baseline=2))
    assert desk.registry.store.versions("phm") == [1, 2, 6, 7, 8] and serving(desk) == 8


def test_publishers_that_share_no_disk_get_different_versions(apache_kafka, topics):
    topics.create("phm")

    def release(who):
        with open_desk(topics.settings, [PHM], MODELS) as desk:
            return desk.release(model(who=who)).version, who

    with ThreadPoolExecutor(3) as threads:
        released = dict(threads.map(release, "abc"))
    with open_desk(topics.settings, [PHM], MODELS) as desk:
        assert {
            version: each.card["who"] for version, each in desk.registry.models("phm").items()
        } == released
    assert len(released) == 3
