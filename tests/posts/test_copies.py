import hashlib
import json

import pytest

from monitor.language_folders import language_folder
from monitor.posts.copies import Originals, fingerprint

POST = "My whole family has been in bed with the flu since Monday and nobody can find the thermometer"


def is_copy(text, of, key=b""):
    seen = Originals()
    seen.add(fingerprint(of))
    return fingerprint(text, key) in seen


@pytest.mark.parametrize(
    "copy",
    [
        POST.upper(),
        f"RT @someone: {POST} https://example.org/a1b2",
        f"@ann.example.social @bob {POST} 4711",
        f"{POST} lol so true",
        f"#one #two #three #four #five {POST} #six, #seven #eight #nine #ten #eleven",
        POST.replace("Monday", "Friday").replace("family", "team"),
    ],
)
def test_a_lightly_changed_post_is_a_copy(copy):
    assert is_copy(copy, of=POST)


def test_copies_are_told_in_a_script_without_spaces():
    post = "今朝の地震で、駅前の古いビルが倒れて三人がけがをしたそうです"
    assert is_copy(f"RT @someone: {post} 怖い", of=post)
    assert not is_copy("昨夜の地震は大きかったけれど、家族はみんな無事でした", of=post)


def test_another_report_of_the_same_illness_is_no_copy():
    assert not is_copy("I have been in bed with the flu all week and I am so bored of soup", of=POST)


def test_a_short_report_is_never_a_copy():
    assert not is_copy("I have the flu", of="I have the flu")


def test_a_short_headline_with_a_link_is_a_copy():
    assert is_copy(
        "Quake toll climbs to 14 in Valdora http://a.example", "Quake toll climbs to 9 in Valdora www.b.c"
    )


def test_fingerprints_under_another_key_do_not_match():
    assert not is_copy(POST, of=POST, key=b"secret")


def test_stored_fingerprints_stay_valid():
    assert hashlib.sha256(fingerprint(POST)).hexdigest()[:16] == "c649f097d2f4aac7"


def test_the_oldest_is_forgotten_past_the_capacity():
    seen = Originals(capacity=1)
    seen.add(fingerprint(POST))
    seen.add(fingerprint("Three people were hurt when the bridge gave way in the flood last night"))
    assert fingerprint(POST) not in seen


def test_few_of_many_distinct_posts_on_one_subject_are_taken_for_copies():
    lines = (language_folder() / "examples/phm.jsonl").read_text("utf-8").splitlines()[:1000]
    seen, copies = Originals(), 0
    for line in lines:
        mark = fingerprint(json.loads(line)["text"])
        copies += mark in seen
        seen.add(mark)
    assert copies < 10
