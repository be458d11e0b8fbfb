import asyncio
import time
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from monitor.kafka.dead_letters import read_letters, recover
from monitor.kafka.records import alert_record
from monitor.posts.post import Deletion, Post, Unreadable
from tests.delivery.samples import alert

POST = Post("1", "I have the flu, zebra", author="annabel", source="mastodon")
OTHER = Post("2", "I have the flu too", author="bob", source="mastodon")
NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)
DELETIONS = [Deletion("1", None, "mastodon"), Deletion(None, "annabel", "mastodon"), Deletion("1")]


def unjudged(post):
    return Unreadable("unjudged", "", f"post {post.id}", post.to_json())


def edit(text):
    return replace(POST, text=text, edit=True)


@pytest.mark.parametrize("deletion", DELETIONS)
def test_a_deletion_retracts_the_alert_once_and_leaves_no_text_on_disk(privacy, deletion):
    privacy.feed(POST, OTHER)
    assert b"zebra" in privacy.disk()
    privacy.feed(deletion)
    privacy.feed(deletion)
    (retraction,) = privacy.published("retractions")
    assert (retraction["id"], retraction["reason"]) == (privacy.published("alerts.phm")[0]["id"], "deleted")
    assert privacy.texts() == [OTHER.text] and b"zebra" not in privacy.disk()


@pytest.mark.parametrize("deletion", DELETIONS)
def test_a_post_that_comes_with_or_after_its_deletion_reaches_nothing_even_after_a_restart(start, deletion):
    first, second = start(), start()
    first.feed(POST, deletion)
    second.feed(POST, replace(POST, repost=True), edit("I have the flu still"))
    for privacy in (first, second):
        assert privacy.seen == privacy.published("alerts.phm") == privacy.published("retractions") == []


def test_a_deletion_spares_another_networks_post_and_the_authors_other_posts(privacy):
    privacy.feed(POST, replace(POST, id="3"))
    privacy.feed(
        Deletion("1", None, "x"), Deletion(None, "annabel", "x"), Deletion("9", "annabel", "mastodon")
    )
    assert len(privacy.texts()) == 2 and privacy.published("retractions") == []


def test_another_workers_alert_that_arrives_after_the_deletion_is_retracted(privacy):
    privacy.feed(Deletion("1"))
    asyncio.run(privacy.publish([alert_record(alert("1"))]))
    privacy.feed()
    assert privacy.texts() == [] and len(privacy.published("retractions")) == 1


def test_an_edit_replaces_its_original_which_stays_replaced_when_it_comes_again(privacy):
    privacy.feed(POST)
    privacy.feed(edit("I have the flu, sorry"))
    privacy.feed(POST)
    assert privacy.texts() == ["I have the flu, sorry"] and privacy.published("retractions") == []
    assert len(privacy.published("alerts.phm")) == 2 and b"zebra" not in privacy.disk()


@pytest.mark.parametrize("text", ["it was no flu", "never mind"])
def test_an_edit_retracts_an_alert_that_no_longer_holds(privacy, text):
    privacy.feed(POST)
    privacy.feed(edit(text))
    assert privacy.texts() == [] and [each["reason"] for each in privacy.published("retractions")] == [
        "edited"
    ]


def test_of_several_versions_in_a_batch_only_the_last_is_raised(privacy):
    privacy.feed(POST, edit("I have the flu?"), edit("I have the flu!"))
    assert [alert["post"]["text"] for alert in privacy.published("alerts.phm")] == ["I have the flu!"]


def test_an_edit_that_keeps_the_text_keeps_the_alert(privacy):
    privacy.feed(POST, edit(POST.text))
    assert privacy.texts() == [POST.text]


def test_no_record_table_or_feature_gets_a_raw_author(privacy):
    unreadable = Unreadable("bad_json", "cut", "line 3", b'{"id": 3, "author": "annabel", "text": "cu')
    privacy.feed(POST, unjudged(replace(POST, id="4")), unreadable)
    assert len(privacy.published("dead-letters")) == 2 and b"annabel" not in privacy.disk()
    assert privacy.alerts.latest()[0].author == privacy.seen[0].author
    privacy.feed(Deletion(None, "annabel"))
    assert "annabel" not in repr([privacy.records, privacy.seen]) and b"annabel" not in privacy.disk()


@pytest.mark.parametrize("deletion", DELETIONS)
def test_a_deletion_reaches_dead_letters_whichever_comes_first(privacy, deletion):
    unjudgeable = unjudged(POST)
    privacy.feed(unjudgeable)
    assert len(list(read_letters(privacy.settings))) == 1
    privacy.feed(deletion)
    assert b"zebra" not in privacy.disk()
    privacy.feed(unjudgeable)
    assert list(read_letters(privacy.settings)) == []


def test_a_replayed_letter_is_still_its_authors(privacy):
    privacy.feed(unjudged(POST))
    (recovered,) = recover(privacy.published("dead-letters")[0])
    privacy.feed(recovered)
    privacy.feed(Deletion(None, "annabel"))
    assert len(privacy.published("retractions")) == 1


def test_unreadable_messages_need_not_be_kept(start):
    privacy = start(keep_unreadable=False)
    privacy.feed(Unreadable("bad_encoding", "byte 1", "line 1", b"\xff zebra"))
    (letter,) = privacy.published("dead-letters")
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
    privacy = start(**settings)
    privacy.feed(replace(POST, source=source))
    assert len(privacy.seen) == 1
    assert len(privacy.published("alerts.phm")) == (b"zebra" in privacy.disk()) == raised


def test_the_notice_of_an_edit_does_not_tell_an_aggregate_verdict(privacy):
    privacy.feed(replace(edit("I have the flu"), source="x"))
    assert privacy.published("notices")[0]["lapsed"] == ["phm"]


def test_text_past_the_retention_period_leaves_the_disk(start):
    start().feed(POST)
    time.sleep(0.02)
    privacy = start(retention_days=0.01 / 86_400)
    privacy.feed()
    assert privacy.texts() == [] and b"zebra" not in privacy.disk()


@pytest.mark.parametrize("together", [True, False])
def test_an_inactive_accounts_posts_go_and_those_after_its_return_stand(privacy, together):
    before, after = (replace(POST, id=str(hour), created_at=NOON.replace(hour=hour)) for hour in (11, 13))
    inactive = Deletion(None, "annabel", "mastodon", until=NOON)
    for batch in (
        [[before, inactive, after]] if together else [[before], [inactive], [after, before], [inactive]]
    ):
        privacy.feed(*batch)
    assert [each.alert["post"]["id"] for each in privacy.alerts.latest()] == ["13"]
    assert [each["post"]["id"] for each in privacy.published("retractions")] == ([] if together else ["11"])


def test_an_inactive_account_that_was_also_deleted_stays_deleted(privacy):
    privacy.feed(Deletion(None, "annabel", "mastodon"))
    privacy.feed(Deletion(None, "annabel", "mastodon", until=NOON))
    privacy.feed(replace(POST, created_at=NOON.replace(hour=13)))
    assert privacy.seen == []
