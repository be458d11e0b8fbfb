import asyncio
import random
import time

import pytest

from monitor.posts.post import Post
from monitor.privacy import erasure
from monitor.retraining import sieve
from monitor.retraining.pool import Candidate, Pool
from monitor.settings import load_settings
from monitor.store.state import State

HOUR_AGO = time.time() - 3600
HEADLINE = "doctors hate this one weird trick that cures the flu overnight without any medicine"


def text(number):
    draw = random.Random(number)
    return "flu " + " ".join("".join(draw.choices("abcdefghij", k=6)) for _ in range(10))


def reopen(folder, **settings):
    return Pool(load_settings(retraining={"pool_size": 50}, **settings), ["phm", "adr"], State(folder))


@pytest.fixture
def pool(tmp_path):
    return reopen(tmp_path)


def offer(pool, texts, first=0, author=None, task="phm"):
    offered = [Candidate(task, str(at), each, HOUR_AGO + at, author) for at, each in enumerate(texts, first)]
    asyncio.run(pool.receive([each.record() for each in offered]))


def held(pool, task="phm"):
    return [post.text for post in pool.of(task)]


def test_a_full_pool_drops_its_oldest_and_leaves_other_tasks_alone(pool):
    offer(pool, [text(0)], task="adr")
    offer(pool, map(text, range(80)))
    assert held(pool) == [text(number) for number in range(30, 80)]
    assert held(pool, task="adr") == [text(0)]


def test_old_posts_are_not_read_and_expire(pool, tmp_path):
    offer(pool, map(text, range(6)))
    offer(pool, map(text, range(6, 10)), first=3000)
    brief = {"retention_days": (time.time() - HOUR_AGO - 1000) / 86_400}
    assert (len(held(reopen(tmp_path))), len(held(reopen(tmp_path, privacy=brief)))) == (10, 4)
    with State(tmp_path).transaction() as connection:
        erasure.expire(connection, load_settings(privacy=brief))
    assert len(held(pool)) == 4


@pytest.mark.parametrize("original", [HEADLINE, "flu cured"])
def test_a_flood_of_near_copies_takes_one_place_and_evicts_nothing(pool, original):
    offer(pool, map(text, range(40)))
    for first in range(100, 600, 100):
        offer(
            pool,
            [f"RT @bot{n}: {original} {n} http://example.com/{n}" for n in range(first, first + 100)],
            first,
        )
    assert len(held(pool)) == 41


def test_one_author_has_three_places(pool):
    offer(pool, map(text, range(10)), author="hash:1")
    offer(pool, map(text, range(10, 20)), 10, author="hash:1")
    assert len(held(pool)) == 3


def test_a_redelivery_changes_nothing_and_an_edit_replaces_the_text(pool):
    offer(pool, [text(0)])
    offer(pool, [text(0)])
    assert held(pool) == [text(0)]
    offer(pool, [text(1)])
    assert held(pool) == [text(1)]


def test_a_sample_of_a_long_file_is_drawn_from_all_of_it():
    places = [int(post.id) for post in sieve.sample((Post(str(n), text(n)) for n in range(3000)), 40)]
    assert len(places) == 40 and min(places) < 500 and max(places) > 2500


def test_copies_of_labelled_texts_are_sifted_out():
    posts = [Post("1", f"wow {HEADLINE}"), Post("2", text(2))]
    assert sieve.sift(posts, 10, [HEADLINE]) == posts[1:]
