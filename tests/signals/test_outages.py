import time

import pytest

from tests.signals.runs import Runs
from tests.signals.streams import DAY, START, post


def until(minutes_ago):
    """A post a minute for an hour, which ends so long ago."""
    end = (time.time() - 60 * minutes_ago - START) / DAY
    return [post(end - minute / 1440) for minute in range(60, -1, -1)]


def test_an_outage_of_a_live_stream_shows_while_it_lasts_and_then_where_it_was(tmp_path):
    run = Runs(tmp_path, stream="auto")
    run(until(30))
    trend = run.trends.trend("phm", "flu", 1 / 12, 2)
    assert trend["down_since"] == trend["missing"][-1]["start"] == pytest.approx(time.time() - 1800, abs=120)
    assert trend["points"][-2]["count"] is None and trend["points"][-1]["end"] > time.time() - 60
    run(until(0)[-2:])
    after = run.trends.trend("phm", "flu", 1 / 12, 2)
    assert after["down_since"] is None and after["missing"][-1]["start"] == trend["down_since"]


@pytest.mark.parametrize(("stream", "minutes_ago"), [("auto", 5), ("replay", 30), ("auto", 5000)])
def test_a_pause_or_the_end_of_a_replay_is_no_outage(tmp_path, stream, minutes_ago):
    run = Runs(tmp_path, stream=stream)
    run(until(minutes_ago))
    trend = run.trends.trend("phm", "flu", 1 / 48, 2)
    assert (trend["down_since"], trend["missing"]) == (None, [])


def test_the_quiet_nights_of_a_thin_stream_are_no_outages_but_a_silent_working_day_is(run):
    hours = [day + hour / 24 for day in range(5) for hour in (8 + n / 3 for n in range(36))]
    run([post(at, "nice weather") for at in hours if not 3.35 < at < 3.8], size=600)
    assert run.trends.trend("phm", "flu", 1, 60, START + 2 * DAY)["missing"] == []
    (outage,) = run.trends.outages(START + DAY, START + 4.5 * DAY)
    assert (outage["end"] - outage["start"]) / 3600 == pytest.approx(11, abs=0.5)
