"""The pipeline and the agents in this process, with no broker."""

import asyncio
import json
import time

import pytest

from monitor.daemon.process import Lifetime
from monitor.daemon.service import Plan, Service
from monitor.delivery.events import Memory, read_event
from monitor.delivery.signal_files import SignalFiles
from monitor.errors import StorageError, UserError
from monitor.kafka.records import Record
from monitor.posts.batch import Batch
from monitor.posts.post import Deletion, Post
from monitor.settings import load_settings
from monitor.store.alerts import StoredAlerts
from tests.daemon.scripted import ScriptedDetector
from tests.signals.streams import days
from tests.waiting import wait_for

SICK = "I have the flu"


class Running:
    """A started worker. `records` has all that it has published."""

    def __init__(self, runner, folder, plan, **settings):
        async def start():
            service = Service(load_settings(state=folder, **settings), ScriptedDetector(), plan, Lifetime(60))
            await service.start({})
            return service

        async def publish(records):
            self.records += records
            await deliver(records)

        self.run, self.records = runner.run, []
        self.service = self.run(start())
        self.worker, self.pipeline = self.service.worker, self.service.pipeline
        deliver, self.worker.bus.publish = self.worker.bus.publish, publish

    def handle(self, *messages, acknowledge=lambda: None):
        self.run(self.pipeline.handle(Batch([(message, time.time()) for message in messages], acknowledge)))

    def on(self, topic):
        return [record for record in self.records if record.topic == topic]

    def stored(self):
        return [each.alert["post"]["text"] for each in StoredAlerts(self.worker.state).latest()[::-1]]


@pytest.fixture
def start(tmp_path):
    started, runner = [], asyncio.Runner()

    def start(plan=None, **settings):
        started.append(Running(runner, tmp_path, plan or Plan(), **settings))
        return started[-1]

    with runner:
        yield start
        for each in started:
            runner.run(each.service.streams.own.stop())


@pytest.fixture
def running(start):
    return start()


def fail(error):
    def raising(*_, **__):
        raise error

    return raising


@pytest.mark.parametrize(
    ("second", "count"),
    [
        (Post("1", SICK), 1),
        (Post("1", SICK + "…", repost=True), 1),
        (Post("1", SICK, source="mastodon"), 2),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_a_repeat_or_a_repost_raises_no_second_alert(running, second, count, together):
    for batch in [[Post("1", SICK), second]] if together else [[Post("1", SICK)], [second]]:
        running.handle(*batch)

    assert len(running.on("alerts.phm")) == count


def test_an_edit_is_raised_again_only_if_it_changes_the_text(running):
    for text, edit in ((SICK, False), (SICK, True), (SICK + " again", True)):
        running.handle(Post("1", text, edit=edit))

    assert (len(running.on("alerts.phm")), running.stored()) == (2, [SICK + " again"])


def test_a_later_edit_brings_a_retracted_alert_back(running):
    for text, edit in ((SICK, False), ("never mind", True), (SICK, True)):
        time.sleep(0.002)  # An alert's time has milliseconds only.
        running.handle(Post("1", text, edit=edit))

    assert running.stored() == [SICK]


@pytest.mark.parametrize("replaying", [True, False])
def test_a_restart_remembers_originals_unless_it_replays_a_file(start, replaying):
    start().handle(Post("1", SICK))
    again = start(Plan(messages=iter([]) if replaying else None))

    again.handle(Post("1", SICK, repost=True))

    assert len(again.on("alerts.phm")) == (1 if replaying else 0)


def test_a_post_marked_with_another_language_is_skipped(running):
    judged, skipped = [None, "en", "EN-us", "eng", "English", "und", "qht"], ["de", "pt_BR"]

    running.handle(*(Post(str(lang), SICK, lang=lang) for lang in judged + skipped))

    assert [json.loads(each.value)["post"]["id"] for each in running.on("alerts.phm")] == list(
        map(str, judged)
    )
    assert running.pipeline.totals["other_language"] == 2


def test_all_that_a_batch_gives_rise_to_is_published_before_it_is_acknowledged(running):
    topics = set()
    messages = (
        Post("1", SICK, author="annabel"),
        Post("2", "unjudgeable flu", author="annabel"),
        Deletion("3"),
    )

    running.handle(*messages, acknowledge=lambda: topics.update(record.topic for record in running.records))

    assert topics == {"alerts.phm", "counts", "candidates", "notices", "dead-letters"}
    assert "annabel" not in repr(running.records)


def test_the_pool_gets_no_raw_author_no_aggregate_post_and_no_deleted_one(running):
    running.handle(Post("1", "flu a", author="ann"), Post("2", "flu b", source="x"), Post("3", "flu c"))
    running.handle(Deletion("3"))

    (kept,) = running.worker.stores.pool.of("phm")
    assert kept.id == "1" and kept.author.startswith("hash:")


@pytest.mark.parametrize(("feature", "step"), [("counting", "count"), ("candidates", "choose")])
def test_a_failure_in_counting_or_pooling_costs_no_alert(running, feature, step):
    setattr(getattr(running.worker, feature), step, fail(ValueError()))

    running.handle(Post("1", SICK))

    assert running.stored() == [SICK]


def test_an_agent_that_fails_on_one_record_still_gets_the_others(running):
    admit = running.worker.eraser.admit_alerts

    async def fussy(records):
        if any(b"poison" in record.value for record in records):
            raise ValueError
        await admit(records)

    running.worker.eraser.admit_alerts = fussy
    running.handle(Post("1", SICK), Post("poison", SICK), Post("3", SICK))

    assert len(running.stored()) == 2


def test_a_batch_whose_alerts_cannot_be_stored_is_not_acknowledged(running):
    running.worker.eraser.admit_alerts = fail(StorageError("the disk is full"))

    with pytest.raises(StorageError):
        running.handle(Post("1", SICK), acknowledge=lambda: pytest.fail("acknowledged"))


def test_long_posts_are_judged_in_parts_and_all_of_them(running):
    parts, detect = [], running.worker.detector.detect
    running.worker.detector.detect = lambda texts: parts.append(len(texts)) or detect(texts)

    running.handle(*(Post(str(number), SICK.ljust(30_000)) for number in range(7)))

    assert (parts, len(running.on("alerts.phm"))) == ([3, 3, 1], 7)


def batch_of(number, following=None):
    return Batch([(Post(str(number), f"{SICK} {number}"), time.time())], following=lambda: following)


def test_the_following_batch_is_read_ahead_once_and_published_only_in_its_turn(running):
    read, detect = [], running.worker.detector.detect
    running.worker.detector.detect = lambda texts: read.extend(texts) or detect(texts)
    first = batch_of(1, following=batch_of(2))

    running.run(running.pipeline.handle(first))
    wait_for(lambda: len(read) == 2)
    assert running.stored() == [f"{SICK} 1"]
    running.run(running.pipeline.handle(first.following()))

    assert running.stored() == sorted(read) == [f"{SICK} 1", f"{SICK} 2"]


def test_a_batch_that_was_read_ahead_and_then_dropped_leaves_no_trace(running):
    running.run(running.pipeline.handle(batch_of(1, following=batch_of(2))))
    running.run(running.pipeline.handle(Batch([(Post("3", "Nice weather"), time.time())])))

    assert running.stored() == [f"{SICK} 1"]
    assert (running.pipeline.totals["posts"], running.pipeline.totals["encoded"]) == (2, 1)


def test_when_screening_fails_nothing_is_published(running):
    running.worker.authors.hash = fail(ValueError())

    with pytest.raises(ValueError):
        running.handle(Post("1", SICK, author="ann"), acknowledge=lambda: pytest.fail("acknowledged"))

    assert running.records == []


def test_an_edit_into_another_language_retracts_the_alert(running):
    running.handle(Post("1", SICK, lang="en"))
    running.handle(Post("1", "Mir geht es wieder gut", lang="de", edit=True))
    running.run(running.worker.eraser.flush())

    assert running.stored() == [] and len(running.on("retractions")) == 1


def test_each_edit_is_an_event_of_its_own_which_a_subscriber_delivers_once(start):
    texts = [SICK, "never mind", SICK, SICK + "!", SICK]
    versions = [(Post("1", text, edit=bool(at)), float(at)) for at, text in enumerate(texts)]

    def events(running):
        for version in versions:
            time.sleep(0.002)
            running.run(running.pipeline.handle(Batch([version])))
        return running.on("alerts.phm")

    first, again = events(start()), events(start())
    memory, delivered = Memory(), []
    for event in map(read_event, first + again):
        if not memory.is_stale(event):
            memory.note(event)
            delivered.append(event.body["post"]["text"])

    assert delivered == [SICK, SICK, SICK + "!", SICK]
    assert len({record.key for record in first}) == 1 and first[0].header("ce_id") == first[0].key
    assert len({record.header("ce_id") for record in first}) == 4


def test_without_unix_signals_the_platforms_are_named(monkeypatch):
    async def start():
        monkeypatch.setattr(asyncio.get_running_loop(), "add_signal_handler", fail(NotImplementedError()))
        Lifetime(60)

    with pytest.raises(UserError, match=r"Linux or macOS.*WSL"):
        asyncio.run(start())


def test_a_deleted_post_that_cannot_be_judged_becomes_no_dead_letter(running):
    running.handle(Post("7", "unjudgeable flu"), Deletion("7"))

    assert running.on("dead-letters") == []


def test_the_dead_letter_of_a_label_that_waits_for_its_task_holds_no_text(running):
    label = {"task": "other", "label": "none", "post": {"id": "1", "text": "zebra"}}

    running.run(running.worker.bus.publish([Record("labels", "a", json.dumps(label).encode())]))

    (letter,) = running.on("dead-letters")
    assert b"its task is none of" in letter.value and b"zebra" not in letter.value


def test_a_signal_that_cannot_be_written_yet_is_written_later(start, tmp_path):
    files = SignalFiles([tmp_path / "signals.jsonl"])
    running = start(Plan(signals=files), signals={"stream": "replay"})
    files.outputs[0].write = fail(StorageError("the disk is full"))
    running.handle(*days(*[0] * 7, 5))
    with pytest.raises(StorageError):
        running.run(running.worker.finish())

    del files.outputs[0].write
    running.run(running.worker.finish())

    assert json.loads((tmp_path / "signals.jsonl").read_text())["kind"] == "rise"
