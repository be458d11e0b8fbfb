import json

from monitor.detection.result import Judged
from monitor.posts.post import Post
from monitor.retraining.candidates import Candidates
from monitor.settings import load_settings
from tests.daemon.scripted import ScriptedDetector

WORDS = [first + second for first in "abcde" for second in "abcdef"]


def chosen(posts, **settings):
    detector = ScriptedDetector()
    judged = list(map(Judged, posts, detector.detect([post.text for post in posts])))
    records = Candidates(load_settings(retraining=settings), detector.tasks).choose(judged)
    return [json.loads(record.value)["id"] for record in records]


def test_keyword_posts_are_chosen_whatever_their_score():
    assert chosen([Post("1", "I have the flu"), Post("2", "flu shots"), Post("3", "no keyword")]) == [
        "1",
        "2",
    ]


def test_they_are_rationed_and_a_flood_does_not_use_the_ration_up():
    flood = [Post(f"copy-{number}", f"flu cure {number}") for number in range(100)]
    posts = [*flood, *(Post(word, f"flu {word}") for word in WORDS)]
    assert chosen(posts, pool_size=10) == ["copy-0", *WORDS[:9]]


def test_with_retraining_off_none_is_chosen():
    assert chosen([Post("1", "I have the flu")], enabled=False) == []
