"""When rounds run, and what becomes of one that is cut short. A stand-in takes the place of its process."""

import asyncio
import time

import pytest
from prometheus_client import REGISTRY

from monitor.privacy import erasure
from monitor.privacy.removals import Removal
from monitor.retraining import schedule, timetable
from monitor.retraining.apart import RoundFailed
from monitor.retraining.gatekeeping import Finding
from monitor.retraining.learner import Learner
from monitor.retraining.lineage import signature
from monitor.retraining.pool import Candidate
from monitor.store.alerts import post_key
from monitor.store.state import State
from tests.bus import Bus
from tests.daemon.scripted import ScriptedDetector
from tests.retraining.models import stores_in
from tests.retraining.teaching import lessons, posts


class Worker:
    """`rounds` has each round that began. `meanwhile` is called in the middle of one."""

    def __init__(self, folder, monkeypatch, **settings):
        self.stores = stores_in(folder, **{"interval_seconds": 1e-6, "min_pool": 10} | settings)
        self.learner, self.bus = Learner(self.stores, ScriptedDetector()), Bus()
        self.schedule, self.rounds, self.meanwhile = (
            schedule.Schedule(self.learner, self.bus),
            [],
            lambda: None,
        )
        monkeypatch.setattr(schedule, "run_apart", self._run)
        monkeypatch.setattr(self.learner.serving, "update", lambda: None)

    def _run(self, run, _, progress):
        self.rounds.append(run.__self__)
        progress("learning", 0.4)
        self.meanwhile()
        progress("learning", 0.5)
        return Finding("f1_fell", "It is worse.")

    def tick(self):
        """How many rounds have begun."""
        asyncio.run(self.schedule.run_due_rounds())
        return len(self.rounds)

    def read(self, first, last):
        offered = [Candidate("phm", post.id, post.text, time.time()).record() for post in posts(first, last)]
        asyncio.run(self.stores.pool.receive(offered))

    def status(self):
        return self.learner.rounds.status("phm")


@pytest.fixture
def start(tmp_path, monkeypatch):
    return lambda **settings: Worker(tmp_path, monkeypatch, **settings)


def killed():
    raise RoundFailed("Its process was killed.")


def test_a_round_needs_new_labels_or_enough_new_posts(start):
    worker = start()
    worker.read(0, 6)
    assert worker.tick() == 0 and "new labels, or 4 more posts" in worker.status()["sentence"]
    worker.read(6, 40)
    assert (worker.tick(), worker.tick()) == (1, 1)
    time.sleep(0.002)
    worker.read(40, 55)
    assert worker.tick() == 1
    worker.read(55, 65)
    assert worker.tick() == 2
    worker.stores.labels.submit(lessons(100, 101))
    assert (worker.tick(), worker.tick()) == (3, 3)


def test_a_pool_of_posts_that_are_all_labelled_is_looked_at_once(start):
    worker = start()
    worker.stores.labels.submit(lessons(0, 20))
    worker.learner.detector.models["phm"].card = {"seen": {"labels": signature(lessons(0, 20))}}
    worker.read(0, 20)
    assert (worker.tick(), worker.tick()) == (0, 0)
    assert [each["outcome"] for each in worker.stores.registry.decisions("phm")] == ["nothing_to_learn"]


def test_ten_labels_do_not_wait_for_the_interval(start, monkeypatch):
    monkeypatch.setattr(timetable, "LABELS_WAIT_SECONDS", 0)
    worker = start(interval_seconds=900)
    worker.stores.labels.submit(lessons(0, 3))
    assert worker.tick() == 0
    assert worker.status()["sentence"] == "A round starts in 15 minutes, or after 7 more labels."
    worker.stores.labels.submit(lessons(3, 10))
    assert worker.tick() == 1


def test_labels_given_during_a_pin_start_a_round_once_it_ends(start):
    worker = start()
    worker.stores.versions.pin("phm")
    worker.stores.labels.submit(lessons(0, 20))
    assert worker.learner.retrain("phm")["outcome"] == worker.status()["state"] == "held"
    assert worker.tick() == 0
    worker.stores.versions.resume("phm")
    assert worker.tick() == 1


def test_none_runs_with_retraining_off_or_on_another_worker_than_the_leader_or_beside_another(start):
    off = start(enabled=False)
    off.stores.labels.submit(lessons(0, 20))
    assert (off.tick(), off.status()["state"]) == (0, "off")
    worker = start()
    with off.stores.checkpoints.lock:
        assert worker.tick() == 0
    worker.bus.leader = False
    assert worker.tick() == 0


def test_progress_reaches_the_metrics_and_other_workers_until_the_round_ends(start):
    other, worker, shown = start(), start(), []
    gauge = "monitor_retrain_progress", {"task": "phm", "stage": "learning"}
    worker.meanwhile = lambda: shown.extend([other.status()["sentence"], REGISTRY.get_sample_value(*gauge)])
    worker.read(0, 20)
    worker.tick()
    assert shown == ["A round is running: learning, 40%.", 0.4]
    assert other.status()["state"] == "waiting" and REGISTRY.get_sample_value(*gauge) is None


def test_a_pin_calls_a_round_off(start):
    worker = start()
    worker.meanwhile = lambda: worker.stores.versions.pin("phm")
    worker.read(0, 20)
    assert worker.tick() == 1 and not worker.stores.registry.decisions("phm")


def test_a_killed_round_is_counted_and_taken_up_after_a_restart_with_the_same_posts(start):
    def failures():
        return REGISTRY.get_sample_value("monitor_retrain_failures_total", {"task": "phm"})

    first = start(pool_size=20)
    first.meanwhile, before = killed, failures()
    first.read(0, 20)
    first.tick()
    (weights := first.rounds[0].checkpoints / "weights").touch()
    first.read(20, 35)
    assert failures() == before + 1

    second, found = start(pool_size=20, interval_seconds=900), []
    second.meanwhile = lambda: found.append(weights.exists())
    assert second.tick() == 1 and second.rounds[0].shares == first.rounds[0].shares
    assert found == [True] and not weights.parent.exists()


def test_what_a_killed_round_left_holds_no_text_and_goes_with_any_of_its_posts(start, tmp_path):
    worker = start()
    worker.meanwhile = killed
    worker.read(0, 20)
    worker.tick()
    worker.bus.leader, folder = False, worker.rounds[0].checkpoints
    worker.tick()
    assert not any(post.text in (folder / "round.json").read_text() for post in posts(0, 20))
    with State(tmp_path).transaction() as db:
        erasure.apply(db, [Removal(post_key("p3"), "deleted", time.time())])
    worker.tick()
    assert not folder.exists()
