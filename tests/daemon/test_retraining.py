import asyncio
import time

import pytest
from prometheus_client import REGISTRY

from monitor.daemon import retraining
from monitor.daemon.batch import Batch
from monitor.daemon.features import install_features
from monitor.daemon.pipeline import Pipeline
from monitor.daemon.worker import Worker
from monitor.posts.post import Deletion, Post
from monitor.settings import load_settings
from tests.daemon.scripted import ScriptedDetector

WORDS = [first + second for first in "abcde" for second in "abcdef"]


@pytest.fixture
def start(tmp_path):
    def start(**settings):
        worker = Worker(load_settings(state=tmp_path, retraining=settings), ScriptedDetector())
        install_features(worker)
        return worker

    return start


def pooled(worker, *messages):
    asyncio.run(Pipeline(worker).handle(Batch([(message, time.time()) for message in messages])))
    return worker.web[retraining.LEARNING].desk.mirror.pool("phm")


def test_keyword_posts_are_pooled_whatever_their_score_and_outlast_a_restart(start):
    posts = [Post("1", "I have the flu"), Post("2", "flu shots")]
    assert pooled(start(), *posts, Post("3", "no keyword")) == posts
    assert pooled(start()) == posts


def test_the_pool_has_no_raw_author_no_aggregate_post_and_no_deleted_one(start):
    worker = start()
    pooled(worker, Post("1", "flu a", author="ann"), Post("2", "flu b", source="x"), Post("3", "flu c"))
    (kept,) = pooled(worker, Deletion("3"))
    assert kept.id == "1" and kept.author.startswith("hash:")


def test_offers_are_rationed_and_a_flood_does_not_use_the_ration_up(start):
    flood = [Post(f"copy-{number}", f"flu cure {number}") for number in range(100)]
    kept = pooled(start(pool_size=10), *flood, *(Post(word, f"flu {word}") for word in WORDS))
    assert [post.id for post in kept] == ["copy-0", *WORDS[:9]]


def test_switched_off_it_pools_nothing(start):
    assert pooled(start(enabled=False), Post("1", "I have the flu")) == []


def test_a_round_that_raises_is_counted_and_tried_again(start, monkeypatch):
    def failures():
        return REGISTRY.get_sample_value("monitor_retrain_failures_total", {"task": "phm"})

    async def tick():
        for _, job in worker.timers:
            await job()

    worker = start(interval_seconds=1e-9)
    monkeypatch.setattr(worker.web[retraining.LEARNING], "retrain", lambda task: 1 / 0)
    before = failures()
    asyncio.run(tick())
    asyncio.run(tick())
    assert failures() == before + 2
