import json
from datetime import UTC, datetime, timedelta

import pytest

from monitor.posts.messages import parse_message
from monitor.posts.post import Deletion, Post

NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)
FULL = "a long week, and now my son has measles"
TOOT = "https://a.example/7"
URI = "at://did:plc:ann/app.bsky.feed.post/3k"


def parse(message):
    return parse_message(json.dumps(message).encode())


def tweet(**fields):
    usual = {"id_str": "11", "user": {"id_str": "5"}, "created_at": "Mon Jan 05 12:00:00 +0000 2026"}
    return usual | {"text": "a long…", "lang": "und"} | fields


def status(content, **fields):
    usual = {"id": "109", "created_at": "2026-01-05T12:00:00.000Z", "account": {"acct": "ann@a.example"}}
    return usual | {"content": content, "uri": TOOT, "language": None} | fields


@pytest.fixture(params=["v1", "v2"])
def jetstream(request):
    def frame(kind, body):
        if request.param == "v1":
            return {"did": "did:plc:ann", "time_us": int(NOON.timestamp() * 1e6), "kind": kind, kind: body}
        envelope = {"$type": f"network.bsky.jetstream.subscribeEvents#{kind}", "did": "did:plc:ann"}
        body = body if kind == "commit" else {kind: body}
        return {"$type": "message", "payload": envelope | {"time": NOON.isoformat()} | body}

    return frame


def commit(operation, **record):
    return {"operation": operation, "collection": "app.bsky.feed.post", "rkey": "3k", "record": record}


def test_a_retweet_is_its_original_in_full():
    retweet = tweet(
        id_str="12", user={"id_str": "6"}, retweeted_status=tweet(extended_tweet={"full_text": FULL})
    )
    assert parse(retweet) == [Post("11", FULL, NOON, "5", None, "twitter", repost=True)]


def test_a_tweet_is_unescaped_once_even_after_a_trip_through_the_topic():
    (post,) = parse(tweet(full_text="&amp;amp; &lt;3 ?a&copy=1"))
    assert parse_message(post.to_json())[0].text == "&amp; <3 ?a&copy=1"


def test_a_v1_delete_names_the_tweet():
    assert parse({"delete": {"status": {"id": 2**60 + 1, "user_id": 5}}}) == [
        Deletion(str(2**60 + 1), "5", "twitter")
    ]


@pytest.mark.parametrize("word", ["tweet", "post"])
def test_a_repost_of_a_long_x_post_is_its_original_in_either_spelling(word):
    original = {"id": "21", "author_id": "5", "text": "a long…", f"note_{word}": {"text": FULL}}
    repost = {"id": "22", "text": "RT @a: a…", f"referenced_{word}s": [{"type": "retweeted", "id": "21"}]}
    expected = [Post("21", FULL, None, "5", None, "x", repost=True)]
    assert parse({"data": repost, "includes": {f"{word}s": [original]}}) == expected
    repost[f"referenced_{word}s"][0] |= original
    assert parse(repost) == expected


def test_a_repost_without_its_original_is_not_put_down_to_the_reposter():
    repost = {
        "id": "22",
        "author_id": "6",
        "text": "RT @a: flu",
        "referenced_tweets": [{"type": "retweeted", "id": "21"}],
    }
    assert parse({"data": repost}) == [Post("21", "flu", source="x", repost=True)]


def test_an_x_edit_and_a_delete_of_it_both_name_the_first_version():
    (edit,) = parse({"data": {"id": "32", "text": "flu", "edit_history_tweet_ids": ["31", "32"]}})
    assert (edit.id, edit.edit) == ("31", True)
    assert parse({"data": {"delete": {"tweet": {"id": "32", "author_id": "5"}}}}) == [
        Deletion("31", "5", "x")
    ]


def test_a_deleted_x_account_names_its_author():
    assert parse({"data": {"user_delete": {"user": {"id": "5"}}}}) == [Deletion(None, "5", "x")]


def test_a_bad_item_of_a_page_costs_only_itself():
    first, bad, last = parse(
        {"data": [{"id": "1", "text": "a"}, {"id": "2"}, {"id": "3", "text": "c"}], "meta": {}}
    )
    assert (first.id, bad.reason, last.id) == ("1", "bad_field", "3")


def test_a_bluesky_post_and_its_delete_share_an_id(jetstream):
    created = commit("create", text="a &amp; b", createdAt="2020-01-01T00:00:00Z", langs=["de", "en-US"])
    expected = Post(URI, "a &amp; b", datetime(2020, 1, 1, tzinfo=UTC), "did:plc:ann", "en-US", "bluesky")
    assert parse(jetstream("commit", created)) == [expected]
    assert parse(jetstream("commit", commit("delete"))) == [Deletion(URI, "did:plc:ann", "bluesky")]


def test_a_bluesky_date_in_the_future_gives_way_to_when_it_was_seen(jetstream):
    (post,) = parse(jetstream("commit", commit("update", text="flu", createdAt="2031-01-01T00:00:00Z")))
    assert (post.created_at, post.edit) == (NOON, True)


def test_a_deleted_bluesky_account_is_forgotten_whole(jetstream):
    event = jetstream("account", {"active": False, "status": "deleted"})
    assert parse(event) == [Deletion(None, "did:plc:ann", "bluesky")]


@pytest.mark.parametrize("why", ["takendown", "suspended", "deactivated", "throttled", "unheard-of", None])
def test_an_inactive_bluesky_account_loses_the_posts_that_it_has_written_so_far(jetstream, why):
    (deletion,) = parse(jetstream("account", {"active": False, "status": why}))
    assert deletion == Deletion(None, "did:plc:ann", "bluesky", until=NOON + timedelta(minutes=2))
    (hasty,) = parse(jetstream("commit", commit("create", text="flu", createdAt="2026-01-05T12:02:00Z")))
    assert NOON < hasty.created_at <= deletion.until
    assert parse(jetstream("account", {"active": True, "status": why})) == []


@pytest.mark.parametrize("event", ["user_suspend", "user_protect"])
def test_a_suspended_or_protected_x_account_loses_the_posts_that_it_has_written_so_far(event):
    message = {"data": {event: {"user": {"id": "5"}, "event_at": NOON.isoformat()}}}
    assert parse(message) == [Deletion(None, "5", "x", until=NOON)]


def test_half_an_emoji_costs_no_networks_post(jetstream):
    cut = "flu \ud83d"
    messages = [
        tweet(text=cut),
        {"data": {"id": "1", "text": cut}},
        jetstream("commit", commit("create", text=cut)),
        status(cut),
        {"event": "update", "payload": json.dumps(status(cut))},
        {"event": "update", "payload": json.dumps(status(cut), ensure_ascii=False)},
    ]
    assert [parse(message)[0].text for message in messages] == ["flu \ufffd"] * len(messages)


def test_a_picture_is_skipped_and_an_edit_down_to_one_removes_the_original(jetstream):
    assert parse(jetstream("commit", commit("create", text=""))) == parse(status("")) == []
    assert parse(jetstream("commit", commit("update", text=""))) == [Deletion(URI, "did:plc:ann", "bluesky")]


def test_mastodon_html_becomes_text_with_paragraphs_apart_and_links_whole():
    link = '<a title="a>b"><span class="invisible">https://</span><span>a.example</span></a>'
    (post,) = parse(
        status(f"<p>I have<br />flu</p><p>&lt;p&gt; &amp;amp; it&#39;s {link}</p>", spoiler_text="ill")
    )
    assert post.text == "ill\n\nI have\nflu\n\n<p> &amp; it's https://a.example"


def test_a_mastodon_boost_edit_and_delete_all_name_the_original():
    boost = parse({"event": "update", "payload": json.dumps(status("", id="110", reblog=status("flu")))})
    edit = parse({"event": "status.update", "payload": json.dumps(status("flu"))})
    assert boost == [Post("109", "flu", NOON, "ann@a.example", None, "mastodon", repost=True, url=TOOT)]
    assert edit == [Post("109", "flu", NOON, "ann@a.example", None, "mastodon", edit=True, url=TOOT)]
    assert parse({"event": "delete", "payload": "109"}) == [Deletion("109", None, "mastodon")]


def test_a_retweet_has_the_place_and_profile_of_its_original():
    ring = [[[-2, 53], [-2, 54], [-1, 54], [-1, 53]]]
    place = {"full_name": "Leeds", "country_code": "GB", "place_type": "city"}
    original = tweet(
        user={"id": 5, "location": "York"}, place=place | {"bounding_box": {"coordinates": ring}}
    )
    (post,) = parse(tweet(user={"id": 6, "location": "Lima"}, retweeted_status=original))
    assert (post.location, post.geotag, post.country, post.lat, post.lon) == (
        "York",
        "Leeds",
        "GB",
        53.5,
        -1.5,
    )


@pytest.mark.parametrize(
    ("kind", "geo", "point"),
    [
        ("city", {}, (53.5, -1.5)),
        ("country", {}, (None, None)),
        ("country", {"coordinates": {"coordinates": [0, 51.5]}}, (51.5, 0)),
    ],
)
def test_an_x_post_has_its_own_point_or_the_middle_of_its_town_but_not_of_its_country(kind, geo, point):
    place = {"id": "5", "place_type": kind, "country_code": "GB", "geo": {"bbox": [-2, 53, -1, 54]}}
    data = {"id": "1", "text": "flu", "author_id": "5", "geo": {"place_id": "5"} | geo}
    (post,) = parse(
        {"data": data, "includes": {"places": [place], "users": [{"id": "5", "location": "York"}]}}
    )
    assert (post.location, post.country, post.lat, post.lon) == ("York", "GB", *point)


def test_a_mastodon_profile_gives_the_field_that_names_a_place():
    fields = [{"name": "Pronouns", "value": "she"}, {"name": "📍 Location:", "value": "<b>Oslo</b>"}]
    assert parse(status("flu", account={"acct": "ann", "fields": fields}))[0].location == "Oslo"


CARD = {"external": {"title": "Quake\nkills 3", "description": "Rescue goes on", "uri": "https://a.example"}}


@pytest.mark.parametrize(
    ("text", "embed", "expected"),
    [
        ("Awful", CARD, "Awful\n\n> Quake kills 3\n\n> Rescue goes on"),
        ("Quake kills 3", {"media": CARD, "record": {}}, "Quake kills 3\n\n> Rescue goes on"),
        ("", {"images": [{"alt": "My rash"}, {"alt": ""}, {"alt": "My rash"}]}, "My rash"),
        ("Look", {"video": {}, "alt": "Our street, flooded"}, "Look\n\nOur street, flooded"),
        ("Look", {"images": 5, "external": {"title": []}}, "Look"),
    ],
)
def test_a_bluesky_post_is_read_with_its_alt_text_and_its_link_card(jetstream, text, embed, expected):
    (live,) = parse(jetstream("commit", commit("create", text=text, embed=embed)))
    (found,) = parse({"uri": URI, "record": {"text": text, "embed": embed}})
    assert live.text == found.text == expected
