from datetime import UTC, datetime

import pytest

from monitor.posts.post import Post
from monitor.settings.signals import SignalSettings
from monitor.signals.clock import Clock

NOW = 1_800_000_000
DAY = 86_400


def stamp(clock, *times, now=NOW):
    return clock.stamp([Post("1", "text", at and datetime.fromtimestamp(at, UTC)) for at in times], now)


def test_a_replay_counts_old_posts_but_not_future_or_undated_ones():
    stamped = stamp(Clock(SignalSettings(stream="replay")), NOW, NOW - 900 * DAY, NOW + DAY, None)
    assert stamped == ([NOW, NOW - 900 * DAY, None, None], {"future": 1, "undated": 1})


@pytest.mark.parametrize("absurd", [1, -1e9, NOW - 5000 * DAY, NOW - DAY])
def test_one_date_far_from_all_others_is_left_out_as_a_stray(absurd):
    real = [NOW - 900 * DAY + 3600 * hour for hour in range(40)]
    assert stamp(Clock(SignalSettings(stream="replay")), *real, absurd) == ([*real, None], {"stray": 1})


def test_a_thin_file_of_many_years_has_no_strays():
    times = [NOW - 200 * DAY * step for step in range(30)]
    assert stamp(Clock(SignalSettings(stream="replay")), *times) == (times, {})


def test_a_live_stream_drops_backdated_posts_even_when_they_are_most_of_it():
    clock = Clock(SignalSettings(stream="live"), position=NOW - 60)
    assert stamp(clock, NOW - DAY, NOW - DAY, None) == ([None, None, NOW], {"backdated": 2})


def test_a_live_streams_backlog_counts_whatever_one_post_claims():
    clock, start = Clock(SignalSettings(stream="live"), position=NOW - DAY), NOW - DAY
    assert stamp(clock, start, start + 1, NOW)[1] == {}
    assert stamp(clock, start + 2)[0] == [start + 2]


def test_a_stream_that_keeps_pace_with_the_clock_is_taken_for_live():
    clock = Clock(SignalSettings())
    for second in (0, 15):
        stamp(clock, NOW + second, now=NOW + second)
    assert stamp(clock, NOW - DAY, now=NOW + 16)[0] == [None]
    assert stamp(clock, NOW - DAY, now=NOW + 600)[0] == [NOW - DAY]


def test_a_replay_whose_partitions_reach_the_present_in_turn_is_not_taken_for_live():
    clock = Clock(SignalSettings())
    for second in (0, 15, 30):
        assert stamp(clock, NOW - DAY, now=NOW + second)[0] == [NOW - DAY]
        stamp(clock, NOW, now=NOW + second)
