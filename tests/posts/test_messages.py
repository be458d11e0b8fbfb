import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.posts.messages import MAX_MESSAGE_BYTES, MAX_TEXT_LENGTH, parse_message
from monitor.posts.post import REASONS, Deletion, Post, Unreadable

quick = settings(max_examples=100, deadline=None, derandomize=True, database=None)
words = st.text(min_size=1, max_size=10)
posts = st.builds(
    Post,
    words,
    st.text().filter(str.strip),
    st.none() | st.datetimes(timezones=st.just(UTC)),
    *[st.none() | words] * 3,
    st.booleans(),
    st.booleans(),
    st.sampled_from([None, "https://a.example/1"]),
    st.none() | words,
    st.floats(-90, 90),
    st.floats(1, 180),
    *[st.none() | words] * 3,
)
KEYS = "id text data includes tweets id_str retweeted_status note_tweet referenced_tweets delete status"
KEYS += " did kind commit record $type payload event account content reblog deletion created_at tweet"
shapes = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "message", "update", "\ud83d"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=8,
)


def parse(message, position=""):
    return parse_message(json.dumps(message).encode(), position)


@quick
@given(posts)
def test_a_post_survives_its_own_json_with_or_without_unknown_fields(post):
    assert parse_message(post.to_json()) == parse(post.to_dict() | {"data": {"likes": 3}}) == [post]


@quick
@given(st.dictionaries(st.sampled_from(KEYS.split()), shapes, max_size=4))
def test_a_message_of_any_shape_gives_a_reason_or_something_that_can_be_sent_on(message):
    for each in parse(message):
        assert (
            each.reason in REASONS
            if isinstance(each, Unreadable)
            else parse_message(each.to_json()) == [each]
        )


@pytest.mark.parametrize("deletion", [Deletion("7", "ann", "x"), Deletion(None, "ann", None)])
def test_a_deletion_survives_its_own_json(deletion):
    assert parse_message(deletion.to_json()) == [deletion]
    assert json.loads(deletion.to_json())["deletion"].keys() == {"post_id", "author", "source"}


def test_a_deletion_keeps_its_time_limit():
    deletion = Deletion(None, "ann", "bluesky", until=datetime(2026, 1, 5, 12, 0, 0, 7, UTC))
    assert parse_message(deletion.to_json()) == [deletion]


@quick
@given(st.lists(st.sampled_from(["\ud83d", " \ude37", "😷", "\ufeff", "é", "flu"]), min_size=1))
def test_half_an_emoji_becomes_one_replacement_character_and_moves_no_offset(pieces):
    text = "".join(pieces)
    whole = text.replace("\ud83d", "\ufffd").replace("\ude37", "\ufffd")
    assert parse({"id": "1", "text": text}) == [Post("1", whole)]


@pytest.mark.parametrize("point", [(91, 0), (0, 0), (5, None), ("north", 5), (True, 5), ([5], 5)])
def test_an_unusable_point_costs_no_post(point):
    assert parse({"id": "1", "text": "flu", "lat": point[0], "lon": point[1]}) == [Post("1", "flu")]


def test_a_plain_text_is_kept_exactly():
    text = " fever &amp; chills\r\n" + "z" * 5000
    assert parse({"id": "1", "text": text}) == [Post("1", text)]


@pytest.mark.parametrize("number", [0, 2**53 + 1, 2**64 + 1, 10**30 + 1])
def test_a_numeric_id_stays_exact(number):
    assert parse({"id": number, "text": "flu"})[0].id == str(number)


def test_a_missing_id_is_derived_from_the_text_and_the_position():
    first, again, other = (parse({"text": "flu"}, position)[0].id for position in ("0:1", "0:1", "0:2"))
    assert first == again != other


def test_a_flaw_in_a_field_that_is_not_needed_does_not_cost_the_post():
    raw = b'\xef\xbb\xbf{"id": "1", "text": "flu", "lang": NaN, "bio": "\\ud83d", "created_at": 1767225600}'
    assert parse_message(raw) == [Post("1", "flu", datetime(2026, 1, 1, tzinfo=UTC))]


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (None, "empty"),
        (b"", "empty"),
        (b'{"id": "1", "text": " "}', "empty"),
        (b'{"id": "1", "text": null}', "empty"),
        (b'{"id": "1"}', "no_text"),
        (b"null", "bad_json"),
        (b'{"id": "1", "text": "secret', "bad_json"),
        (b'{"id": "1", "text": "secret \xff"}', "bad_encoding"),
        (b'{"id": "\\ud83d", "text": "secret"}', "bad_encoding"),
        (b'{"deletion": {"author": "ann", "until": "soon"}}', "bad_field"),
        (b'{"id": "1", "text": ["secret"]}', "bad_field"),
        (b'{"id": true, "text": "secret"}', "bad_field"),
        (b'{"deletion": {"post_id": [], "author": "ann"}}', "bad_field"),
        (b'{"id": "1", "text": "secret", "x": ' + b"[" * 200_000, "too_deep"),
        (b'{"id": "1", "text": "' + b"a" * (MAX_TEXT_LENGTH + 1) + b'"}', "too_large"),
        (b"a" * (MAX_MESSAGE_BYTES + 1), "too_large"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_message_gets_its_reason_and_position_and_is_not_quoted(raw, reason):
    (bad,) = parse_message(raw, "offset 3")
    assert (bad.reason, bad.position, bad.raw) == (reason, "offset 3", (raw or b"")[:MAX_MESSAGE_BYTES])
    assert "secret" not in bad.detail


@pytest.mark.parametrize(
    "raw",
    [
        b"\r\n",
        b'{"limit": {"track": 12}}',
        b'{"errors": [{"title": "operational-disconnect"}]}',
        b'{"title": "ConnectionException", "connection_issue": "TooManyConnections"}',
        b'{"meta": {"result_count": 0}}',
        b'{"data": {"scrub_geo": {"user": {"id": "1"}, "event_at": "2026-01-01T00:00:00Z"}}}',
        b'{"stream": ["user"], "event": "filters_changed"}',
        b'{"did": "did:plc:a", "kind": "identity", "identity": {}}',
        b'{"$type": "error", "error": "ConsumerTooSlow"}',
    ],
)
def test_keep_alives_and_notices_are_neither_posts_nor_dead_letters(raw):
    assert parse_message(raw) == []


def test_two_posts_with_one_text_and_no_id_stay_two_and_a_redelivery_stays_one():
    raw = b'{"text": "I have the flu"}'
    first, second, again = (parse_message(raw, f"posts:0:{offset}")[0] for offset in (1, 2, 1))
    assert first.id == again.id != second.id
