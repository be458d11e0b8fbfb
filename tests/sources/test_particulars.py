"""What only one network asks of its source."""

import asyncio
import re
import time
from contextlib import aclosing

import pytest
from aiohttp import web
from structlog.testing import capture_logs

from monitor.errors import UserError
from monitor.posts.languages import language_of
from monitor.posts.post import Deletion
from monitor.settings import Settings, load_settings
from monitor.settings.sources import XSettings
from monitor.sources import open_source
from monitor.sources.backoff import Backoff
from monitor.sources.x_rules import TAG, make_rules
from tests.sources.networks import HOLD, START, TOKEN, Archive, ArchiveV1, Jetstream, JetstreamV2, Mastodon, X


@pytest.mark.parametrize("network", [Jetstream, JetstreamV2])
def test_bluesky_resumes_a_little_before_the_stored_cursor_and_then_the_newest_event(network):
    server = network(["a"], ["b", HOLD])
    server.take(2, cursor=str(START))
    assert [int(each.query["cursor"]) - START for each in server.requests] == [-5_000_000, -4_999_999]
    assert server.cursor == str(START + 2)


def test_replayed_events_do_not_move_the_cursor_back():
    server = Jetstream(["a", HOLD])
    server.take(1, cursor=str(START + 99))
    assert server.cursor == str(START + 99)


@pytest.mark.parametrize("network", [Archive, ArchiveV1])
def test_a_jetstream_that_numbers_its_events_resumes_where_it_stopped_also_after_a_restart(network):
    server = network(3, 5)
    assert server.texts(5) == ["0", "1", "2", "3", "4"]
    assert server.requests[1].query["cursor"] == "3"
    assert network(7).texts(2, cursor=server.cursor) == ["5", "6"]


@pytest.mark.parametrize("first", [2, -2, 1000], ids=["behind", "ahead", "too old"])
def test_a_server_with_other_numbers_is_asked_by_time_and_nothing_is_missed(first):
    (server := Archive(3)).take(3)
    other = Archive(9, 9, first=first)
    assert other.texts(3, cursor=server.cursor) == ["2", "3", "4"]
    assert int(other.requests[1].query["cursor"]) == START + 115_000_000


def test_a_cursor_that_is_only_a_time_resumes_without_what_the_server_repeats_from_before_it():
    assert Archive(9).texts(2, cursor=str(START + 300_000_000)) == ["5", "6"]


def test_a_damaged_cursor_starts_the_stream_live():
    server = Jetstream(["a", HOLD])
    server.take(1, cursor="12")
    assert "cursor" not in server.requests[0].query


def test_a_jetstream_error_frame_ends_the_connection():
    server = JetstreamV2([b'{"$type": "error", "error": "ConsumerTooSlow"}', HOLD], ["a", HOLD])
    assert server.texts(1, silence_seconds=600) == ["a"]


def test_a_mastodon_delete_keeps_its_id_exact_and_other_events_pass_unseen():
    server = Mastodon(
        [b"event: filters_changed\ndata: undefined\n", b"event: delete\ndata: 109007199254740993\n"]
    )
    assert server.take(1) == [Deletion("109007199254740993", None, "mastodon")]


@pytest.mark.parametrize(
    ("off", "timeline", "warned", "connected"),
    [
        (["local", "remote"], "public", "local and remote", False),
        (["local"], "local", "local", False),
        (["remote"], "public", "remote", True),
        (["remote"], "local", None, True),
    ],
)
def test_a_live_feed_that_is_turned_off_is_named_and_is_no_connection_until_it_sends_a_post(
    off, timeline, warned, connected
):
    server = Mastodon([b"event: delete\ndata: 1\n", "flu", HOLD])
    server.app.router.add_get(f"{server.route}/local", server.connect)
    server.live_feeds |= dict.fromkeys(off, "disabled")

    async def states():
        async with server.source(timeline=timeline) as source, aclosing(source.stream()) as stream:
            return [await anext(stream) and source.connected for _ in range(2)]

    with capture_logs() as logs:
        assert asyncio.run(states()) == [connected, True]
    assert [line["feeds"] for line in logs if "turned off" in line["event"]] == [warned] * bool(warned)


@pytest.mark.parametrize("network", [Mastodon, X])
def test_an_endless_line_is_one_dead_letter(network):
    assert network(["a" * 3_000_000, "flu", HOLD]).texts(2) == ["too_large", "flu"]


def test_x_replaces_its_own_rules_and_leaves_others_alone():
    server = X(["flu", HOLD])
    server.rules = [{"id": "1", "value": "cats", "tag": "theirs"}, {"id": "2", "value": "old", "tag": TAG}]
    server.take(1, keywords=["Flu", "heart attack", "flu"])
    assert [rule["value"] for rule in server.rules] == ["cats", '("flu" OR "heart attack") -is:retweet']


@pytest.mark.parametrize(
    ("languages", "operators", "ending"),
    [
        (["en"], "-is:retweet", " lang:en -is:retweet"),
        (["he", "zh", "en"], "", " (lang:en OR lang:iw OR lang:zh-CN OR lang:zh-TW)"),
        ([], "", ""),
        (["en", "sw"], "", ""),
        (["en"], "lang:de", " lang:de"),
    ],
    ids=["one", "X's own codes", "any", "one that X cannot tell", "the user's choice"],
)
def test_x_is_asked_only_for_the_tasks_languages(languages, operators, ending):
    server = X(["flu", HOLD])
    server.take(1, languages=languages, operators=operators)
    assert [rule["value"] for rule in server.rules] == [f'("flu"){ending}']


def test_the_codes_that_x_marks_posts_with_are_the_tasks_languages():
    assert [language_of(code) for code in ("iw", "in", "zh-TW", "hi-Latn")] == ["he", "id", "zh", "hi"]


def test_x_says_once_that_each_post_costs_money():
    with capture_logs() as logs:
        X([], ["flu", HOLD]).take(1)
    assert [line["rules"] for line in logs if "charges" in line["event"]] == [1]


@pytest.mark.parametrize("inside_the_stream", [False, True])
def test_a_used_up_monthly_cap_is_named_and_waited_out(inside_the_stream):
    problem = b'{"title": "UsageCapExceeded", "type": "https://api.x.com/2/problems/usage-capped"}'
    server = X(
        [problem, HOLD] if inside_the_stream else web.Response(status=429, body=problem), ["flu", HOLD]
    )
    with capture_logs() as logs:
        server.take(1)
    assert ["monthly cap" in line["cause"] for line in logs if "cause" in line] == [True]
    assert server.waits == [60]


def test_rejected_rules_are_explained():
    server = X()
    server.rule_error = "RulesCapExceeded"
    with pytest.raises(UserError, match="RulesCapExceeded"):
        server.take(1)


def test_a_keyword_is_asked_for_only_in_its_own_languages():
    rules = make_rules({"gift": ["de"], "flu": ["en"], "covid": ["en", "de"]}, XSettings(operators=""))
    assert rules == ['("gift") lang:de', '("covid") (lang:de OR lang:en)', '("flu") lang:en']


def test_rules_hold_every_keyword_within_the_limits():
    keywords = [f"drug {number}" for number in range(3000)]
    rules = make_rules(dict.fromkeys([*keywords, 'a" OR from:ann'], ("en", "de")), XSettings())
    assert max(map(len, rules)) <= 1024
    assert sorted(re.findall('"(.*?)"', "".join(rules))) == sorted([*keywords, "a or from:ann"])
    with pytest.raises(UserError, match="max_rules"):
        make_rules(dict.fromkeys(keywords, ()), XSettings(max_rules=5))


def test_too_many_connections_inside_the_stream_waits_like_a_429():
    server = X([b'{"connection_issue": "TooManyConnections"}', HOLD], ["flu", HOLD])
    server.take(1)
    assert server.waits == [60]


@pytest.mark.parametrize(("backfill", "minutes"), [(True, "3"), (False, None)])
def test_x_asks_for_the_minutes_it_missed_where_the_plan_allows(backfill, minutes):
    server = X(["flu", HOLD])
    server.take(1, cursor=str(int((time.time() - 120) * 1e6)), backfill=backfill)
    assert server.requests[0].query.get("backfill_minutes") == minutes


def test_a_spent_rate_limit_is_waited_out_until_its_reset():
    headers = {"x-rate-limit-remaining": "0", "x-rate-limit-reset": str(int(time.time()) + 500)}
    assert Backoff().after_refusal(429, headers) == pytest.approx(500, abs=30)


def test_a_token_may_come_from_a_file(tmp_path):
    (tmp_path / "token").write_text(f"{TOKEN}\n")
    assert X(["flu", HOLD]).texts(1, token=None, token_file=tmp_path / "token") == ["flu"]


def test_a_token_from_the_environment_is_never_shown(monkeypatch):
    monkeypatch.setenv("MONITOR_SOURCES__X__TOKEN", TOKEN)
    settings = load_settings()
    assert settings.sources.x.read_token().get_secret_value() == TOKEN
    assert TOKEN not in repr(settings) + settings.model_dump_json()


@pytest.mark.parametrize(
    ("name", "remedy"), [("x", "X__TOKEN"), ("mastodon", "MASTODON__URL"), ("irc", "Choose")]
)
def test_a_source_that_cannot_start_says_what_to_set(name, remedy):
    with pytest.raises(UserError, match=remedy):
        open_source(name, Settings(), None, {"flu": ()})
