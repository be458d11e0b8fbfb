import json
import time
from dataclasses import replace

import pytest

from monitor.detection.result import Judged
from monitor.posts.post import Post
from monitor.privacy.authors import Authors
from monitor.privacy.removals import Removal, remember
from monitor.retraining.candidates import Candidates
from monitor.settings import load_settings
from monitor.store.alerts import post_key
from monitor.store.state import State
from tests.daemon.scripted import ScriptedDetector

WORDS = [first + second for first in "abcde" for second in "abcdef"]


@pytest.fixture
def offered(tmp_path):
    def offered(posts, keywords=True, **retraining):
        detector, settings = ScriptedDetector(), load_settings(state=tmp_path, retraining=retraining)
        tasks = detector.tasks if keywords else {"phm": replace(detector.tasks["phm"], keywords={})}
        judged = list(map(Judged, posts, detector.detect([post.text for post in posts])))
        records = Candidates(settings, tasks, State(tmp_path), Authors(settings)).choose(judged)
        return [json.loads(record.value) for record in records]

    return offered


@pytest.fixture
def chosen(offered):
    return lambda *arguments, **options: [each["id"] for each in offered(*arguments, **options)]


def test_keyword_posts_are_chosen_whatever_their_score(chosen):
    assert chosen([Post("1", "I have the flu"), Post("2", "flu shots"), Post("3", "no keyword")]) == [
        "1",
        "2",
    ]


def test_they_are_rationed_and_a_flood_does_not_use_the_ration_up(chosen):
    flood = [Post(f"copy-{number}", f"flu cure {number}") for number in range(100)]
    posts = [*flood, *(Post(word, f"flu {word}") for word in WORDS)]
    assert chosen(posts, pool_size=10) == ["copy-0", *WORDS[:9]]


def test_with_retraining_off_none_is_chosen(chosen):
    assert chosen([Post("1", "I have the flu")], enabled=False) == []


def test_without_keywords_half_are_posts_that_the_first_stage_stopped(chosen):
    posts = [Post(f"{kind} {word}", f"{kind} {word}") for kind in ("other", "flu") for word in WORDS]
    kinds = [id.split()[0] for id in chosen(posts, keywords=False, pool_size=10)]
    assert kinds == ["other"] * 5 + ["flu"] * 5


def test_those_are_screened_as_judged_posts_are(offered, tmp_path):
    with State(tmp_path).transaction() as db:
        remember(db, [Removal(post_key("1"), "deleted", time.time())])
    barred = [Post("1", "deleted"), Post("2", "aggregate", source="x"), Post("3", "deutsch", lang="de")]
    (only,) = offered([*barred, Post("4", "plain", author="ann")], keywords=False)
    assert only["id"] == "4" and only["author"].startswith("hash:")
