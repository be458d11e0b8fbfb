import asyncio
import time

import pytest

from monitor.daemon.batch import Batch
from monitor.daemon.pipeline import Pipeline
from monitor.daemon.state import StateError
from monitor.daemon.topics import Record
from monitor.daemon.worker import Worker
from monitor.posts.post import Deletion, Post
from monitor.settings import load_settings
from tests.daemon.scripted import ScriptedDetector

SICK = "I have the flu"


@pytest.fixture
def worker(tmp_path):
    return Worker(load_settings(state=tmp_path), ScriptedDetector())


def collect(worker, topic):
    records = []

    async def keep(new):
        records.extend(new)

    worker.follow("test", [topic], keep)
    return records


def handle(pipeline, *messages, acknowledge=lambda: None):
    asyncio.run(pipeline.handle(Batch([(message, time.time()) for message in messages], acknowledge)))


@pytest.mark.parametrize(
    ("second", "count"),
    [
        (Post("1", SICK), 1),
        (Post("1", SICK + "…", repost=True), 1),
        (Post("1", SICK + " again", edit=True), 2),
        (Post("1", SICK, source="mastodon"), 2),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_only_an_edit_or_another_post_raises_a_second_alert(worker, second, count, together):
    alerts, pipeline = collect(worker, "alerts.phm"), Pipeline(worker)

    for batch in [[Post("1", SICK), second]] if together else [[Post("1", SICK)], [second]]:
        handle(pipeline, *batch)

    assert len(alerts) == count


@pytest.mark.parametrize("replaying", [True, False])
def test_a_restart_remembers_originals_unless_it_replays_a_file(worker, replaying):
    handle(Pipeline(worker), Post("1", SICK))
    again = Worker(worker.settings, worker.detector, replaying=replaying)
    alerts = collect(again, "alerts.phm")

    handle(Pipeline(again), Post("1", SICK, repost=True))

    assert len(alerts) == (1 if replaying else 0)


@pytest.mark.parametrize(
    ("lang", "count"),
    [*((lang, 1) for lang in (None, "en", "EN-us", "eng", "English", "und", "qht")), ("de", 0), ("pt_BR", 0)],
)
def test_a_post_marked_with_another_language_is_skipped(worker, lang, count):
    alerts, pipeline = collect(worker, "alerts.phm"), Pipeline(worker)

    handle(pipeline, Post("1", SICK, lang=lang))

    assert (len(alerts), pipeline.totals["other_language"]) == (count, 1 - count)


def test_a_hook_sees_all_traffic_withholds_alerts_and_publishes_before_the_acknowledgement(worker):
    alerts, counts, at_acknowledgement = collect(worker, "alerts.phm"), collect(worker, "counts"), []

    async def count_only(judged):
        judged.alerts.clear()
        return [Record("counts", None, b"%d %d" % (len(judged.posts), len(judged.deletions)))]

    worker.on_judged("test", count_only)
    messages = Post("1", SICK), Post("2", "a fine day"), Deletion("3")
    handle(Pipeline(worker), *messages, acknowledge=lambda: at_acknowledgement.extend(counts))

    assert alerts == []
    assert [record.value for record in at_acknowledgement] == [b"2 1"]


def test_a_feature_that_fails_on_one_record_still_gets_the_others(worker):
    kept = []

    async def fussy(records):
        if any(b"poison" in record.value for record in records):
            raise ValueError
        kept.extend(records)

    worker.follow("test", ["alerts.phm"], fussy)
    handle(Pipeline(worker), Post("1", SICK), Post("poison", SICK), Post("3", SICK))

    assert len(kept) == 2


def test_a_batch_whose_alerts_cannot_be_stored_is_not_acknowledged(worker):
    async def full(records):
        raise StateError("the disk is full")

    worker.follow("test", ["alerts.phm"], full)

    with pytest.raises(StateError):
        handle(Pipeline(worker), Post("1", SICK), acknowledge=lambda: pytest.fail("acknowledged"))


def test_long_posts_are_judged_in_parts_and_all_of_them(worker, monkeypatch):
    alerts, parts, detect = collect(worker, "alerts.phm"), [], worker.detector.detect
    monkeypatch.setattr(worker.detector, "detect", lambda texts: parts.append(len(texts)) or detect(texts))

    handle(Pipeline(worker), *(Post(str(number), SICK.ljust(30_000)) for number in range(7)))

    assert (parts, len(alerts)) == ([3, 3, 1], 7)
