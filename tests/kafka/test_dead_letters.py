from monitor.kafka import dead_letters
from monitor.kafka.records import Record
from monitor.kafka.topics import DEAD_LETTERS
from monitor.posts.post import Post, Unreadable
from monitor.privacy.authors import Authors
from monitor.privacy.letters import dead_letter
from monitor.settings import load_settings


def test_what_else_was_sent_to_the_topic_is_passed_over(monkeypatch, tmp_path):
    settings = load_settings(state=tmp_path)
    post = Post("1", "I have the flu")
    foreign = [None, b"\xff", b"[]", post.to_json(), b'{"id": [], "reason": "empty", "position": ""}']
    own = [Unreadable("unjudged", "", "post 1", post.to_json()), Unreadable("bad_encoding", "", "", b"\xff")]
    records = [
        *(Record(DEAD_LETTERS, None, value) for value in foreign),
        *(dead_letter(each, settings.privacy, Authors(settings)) for each in own),
    ]
    monkeypatch.setattr(dead_letters, "read_topic", lambda *_: records)

    letters = dead_letters.read_letters(load_settings(broker="127.0.0.1"))

    assert [dead_letters.recover(letter) for letter in letters] == [[post], []]
