import random
import sqlite3

import pytest

from monitor.posts.post import Post
from monitor.retraining import pool
from monitor.retraining.pool import Candidate

HEADLINE = "doctors hate this one weird trick that cures the flu overnight without any medicine"


def text(number):
    draw = random.Random(number)
    return "flu " + " ".join("".join(draw.choices("abcdefghij", k=6)) for _ in range(10))


@pytest.fixture
def db():
    db = sqlite3.connect(":memory:")
    db.executescript(pool.SCHEMA)
    yield db
    db.close()


def offer(db, texts, first=0, size=50, author=None, task="phm"):
    offered = [(str(at), Candidate(task, str(at), each, at, author)) for at, each in enumerate(texts, first)]
    pool.admit(db, task, offered, size)


def held(db, oldest=0, task="phm"):
    return [post.text for post in pool.pooled(lambda *sql: db.execute(*sql).fetchall(), task, oldest)]


def test_a_full_pool_drops_its_oldest_and_leaves_other_tasks_alone(db):
    offer(db, [text(0)], task="adr")
    offer(db, map(text, range(80)))
    assert held(db) == [text(number) for number in range(30, 80)]
    assert held(db, task="adr") == [text(0)]


def test_old_posts_are_not_read_and_expire(db):
    offer(db, map(text, range(10)))
    assert len(held(db, oldest=6)) == 4
    pool.expire(db, 6)
    assert len(held(db)) == 4


@pytest.mark.parametrize("original", [HEADLINE, "flu cured"])
def test_a_flood_of_near_copies_takes_one_place_and_evicts_nothing(db, original):
    offer(db, map(text, range(40)))
    for first in range(100, 600, 100):
        offer(
            db,
            [f"RT @bot{n}: {original} {n} http://example.com/{n}" for n in range(first, first + 100)],
            first,
        )
    assert len(held(db)) == 41


def test_one_author_has_three_places(db):
    offer(db, map(text, range(10)), author="hash:1")
    offer(db, map(text, range(10, 20)), 10, author="hash:1")
    assert len(held(db)) == 3


def test_a_redelivery_changes_nothing_and_an_edit_replaces_the_text(db):
    offer(db, [text(0)])
    offer(db, [text(0)])
    assert held(db) == [text(0)]
    offer(db, [text(1)])
    assert held(db) == [text(1)]


def test_a_sample_of_a_long_file_is_drawn_from_all_of_it():
    places = [int(post.id) for post in pool.sample((Post(str(n), text(n)) for n in range(3000)), 40)]
    assert len(places) == 40 and min(places) < 500 and max(places) > 2500


def test_copies_of_labelled_texts_are_sifted_out():
    posts = [Post("1", f"wow {HEADLINE}"), Post("2", text(2))]
    assert pool.sift(posts, 10, [HEADLINE]) == posts[1:]
