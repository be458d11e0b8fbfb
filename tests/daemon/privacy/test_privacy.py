import time
from dataclasses import replace

import pytest

from monitor.daemon import erasure
from monitor.daemon.dead_letters import read_letters, recover
from monitor.daemon.notices import post_key
from monitor.daemon.topics import alert_record
from monitor.posts.post import Deletion, Post, Unreadable
from tests.delivery.samples import alert

POST = Post("1", "I have the flu, zebra", author="annabel", source="mastodon")
OTHER = Post("2", "I have the flu too", author="bob", source="mastodon")
DELETIONS = [Deletion("1", None, "mastodon"), Deletion(None, "annabel", "mastodon"), Deletion("1")]


def edit(text):
    return replace(POST, text=text, edit=True)


@pytest.mark.parametrize("deletion", DELETIONS)
def test_a_deletion_retracts_the_alert_once_and_leaves_no_text_on_disk(daemon, deletion):
    daemon.feed(POST, OTHER)
    assert b"zebra" in daemon.disk()
    daemon.feed(deletion)
    daemon.feed(deletion)
    (retraction,) = daemon.published("retractions")
    assert (retraction["id"], retraction["reason"]) == (daemon.published("alerts.phm")[0]["id"], "deleted")
    assert daemon.texts() == [OTHER.text] and b"zebra" not in daemon.disk()


@pytest.mark.parametrize("deletion", DELETIONS)
def test_a_post_that_comes_with_or_after_its_deletion_reaches_nothing_even_after_a_restart(start, deletion):
    first, second = start(), start()
    first.feed(POST, deletion)
    second.feed(POST, replace(POST, repost=True), edit("I have the flu still"))
    for daemon in (first, second):
        assert daemon.seen == daemon.published("alerts.phm") == daemon.published("retractions") == []


def test_a_deletion_spares_another_networks_post_and_the_authors_other_posts(daemon):
    daemon.feed(POST, replace(POST, id="3"))
    daemon.feed(
        Deletion("1", None, "x"), Deletion(None, "annabel", "x"), Deletion("9", "annabel", "mastodon")
    )
    assert len(daemon.texts()) == 2 and daemon.published("retractions") == []


def test_another_workers_alert_that_arrives_after_the_deletion_is_retracted(daemon):
    daemon.feed(Deletion("1"))
    daemon.run(daemon.worker.publish([alert_record(alert("1"))]))
    daemon.feed()
    assert daemon.texts() == [] and len(daemon.published("retractions")) == 1


def test_an_edit_replaces_its_original_which_stays_replaced_when_it_comes_again(daemon):
    daemon.feed(POST)
    daemon.feed(edit("I have the flu, sorry"))
    daemon.feed(POST)
    assert daemon.texts() == ["I have the flu, sorry"] and daemon.published("retractions") == []
    assert len(daemon.published("alerts.phm")) == 2 and b"zebra" not in daemon.disk()


@pytest.mark.parametrize("text", ["it was no flu", "never mind"])
def test_an_edit_retracts_an_alert_that_no_longer_holds(daemon, text):
    daemon.feed(POST)
    daemon.feed(edit(text))
    assert daemon.texts() == [] and [each["reason"] for each in daemon.published("retractions")] == ["edited"]


def test_a_later_edit_brings_a_retracted_alert_back(daemon):
    for version in (POST, edit("never mind"), edit(POST.text)):
        time.sleep(0.002)  # An alert's time has milliseconds only.
        daemon.feed(version)
    assert daemon.texts() == [POST.text]


def test_of_several_versions_in_a_batch_only_the_last_is_raised(daemon):
    daemon.feed(POST, edit("I have the flu?"), edit("I have the flu!"))
    assert [alert["post"]["text"] for alert in daemon.published("alerts.phm")] == ["I have the flu!"]


def test_an_edit_that_keeps_the_text_keeps_the_alert(daemon):
    daemon.feed(POST, edit(POST.text))
    assert daemon.texts() == [POST.text]


def test_no_record_table_or_feature_gets_a_raw_author(daemon):
    unreadable = Unreadable("bad_json", "cut", "line 3", b'{"id": 3, "author": "annabel", "text": "cu')
    daemon.feed(POST, replace(POST, id="4", text="unjudgeable flu"), unreadable)
    assert len(daemon.published("dead-letters")) == 2 and b"annabel" not in daemon.disk()
    assert daemon.alerts.latest()[0].author == daemon.seen[0].author
    daemon.feed(Deletion(None, "annabel"))
    assert "annabel" not in repr([daemon.records, daemon.seen]) and b"annabel" not in daemon.disk()


@pytest.mark.parametrize("deletion", DELETIONS)
def test_a_deletion_reaches_dead_letters_whichever_comes_first(daemon, deletion):
    unjudgeable = replace(POST, text="unjudgeable flu, zebra")
    daemon.feed(unjudgeable)
    assert len(list(read_letters(daemon.settings))) == 1
    daemon.feed(deletion)
    assert b"zebra" not in daemon.disk()
    daemon.feed(unjudgeable)
    assert list(read_letters(daemon.settings)) == []


def test_a_replayed_letter_is_still_its_authors(daemon):
    daemon.feed(replace(POST, text="unjudgeable flu"))
    (recovered,) = recover(daemon.published("dead-letters")[0])
    daemon.feed(replace(recovered, text=POST.text))
    daemon.feed(Deletion(None, "annabel"))
    assert len(daemon.published("retractions")) == 1


def test_unreadable_messages_need_not_be_kept(start):
    daemon = start(keep_unreadable=False)
    daemon.feed(Unreadable("bad_encoding", "byte 1", "line 1", b"\xff zebra"))
    (letter,) = daemon.published("dead-letters")
    assert (letter["position"], letter["message"], "message_base64" in letter) == ("line 1", "", False)


@pytest.mark.parametrize(
    ("settings", "source", "raised"),
    [
        ({}, "x", 0),
        ({}, "bluesky", 1),
        ({"aggregate_sources": ""}, "x", 1),
        ({"aggregate_tasks": "phm"}, None, 0),
    ],
)
def test_aggregate_mode_counts_a_post_and_keeps_nothing_of_it(start, settings, source, raised):
    daemon = start(**settings)
    daemon.feed(replace(POST, source=source))
    assert len(daemon.seen) == 1
    assert len(daemon.published("alerts.phm")) == (b"zebra" in daemon.disk()) == raised


def test_the_notice_of_an_edit_does_not_tell_an_aggregate_verdict(daemon):
    daemon.feed(replace(edit("I have the flu"), source="x"))
    assert daemon.published("notices")[0]["lapsed"] == ["phm"]


def test_text_past_the_retention_period_leaves_the_disk(start):
    start().feed(POST)
    time.sleep(0.02)
    daemon = start(retention_days=0.01 / 86_400)
    daemon.feed()
    assert daemon.texts() == [] and b"zebra" not in daemon.disk()


def test_a_row_that_mirrors_a_compacted_topic_leaves_a_tombstone(daemon, monkeypatch):
    monkeypatch.setitem(erasure.HOLDERS, "mirror", "labels")
    daemon.worker.state.query("CREATE TABLE mirror (key, post_key, author, source)")
    for key in "12":
        daemon.worker.state.query("INSERT INTO mirror VALUES (?, ?, NULL, NULL)", [f"k{key}", post_key(key)])
    daemon.feed(edit("an edit leaves labels alone"), Deletion("2", None, "x"))
    assert [(r.key, r.value) for r in daemon.records if r.topic == "labels"] == [("k2", None)]
    assert daemon.worker.state.query("SELECT key FROM mirror") == [("k1",)]
