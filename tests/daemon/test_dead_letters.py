from monitor.daemon import dead_letters
from monitor.daemon.topics import DEAD_LETTERS, Record
from monitor.posts.post import Post, Unreadable
from monitor.settings import load_settings


def test_what_else_was_sent_to_the_topic_is_passed_over(monkeypatch):
    post = Post("1", "I have the flu")
    foreign = [None, b"\xff", b"[]", post.to_json(), b'{"id": [], "reason": "empty", "position": ""}']
    own = [Unreadable("unjudged", "", "post 1", post.to_json()), Unreadable("bad_encoding", "", "", b"\xff")]
    records = [*(Record(DEAD_LETTERS, None, value) for value in foreign), *map(dead_letters.dead_letter, own)]
    monkeypatch.setattr(dead_letters, "read_topic", lambda *_: records)

    letters = dead_letters.read_letters(load_settings(broker="127.0.0.1"))

    assert [dead_letters.recover(letter) for letter in letters] == [[post], []]
