import asyncio
from datetime import date

import pytest

from monitor.errors import UserError
from monitor.posts.post import Deletion
from monitor.signals import metrics
from monitor.signals.atlas import Atlas
from monitor.signals.counting import Counting
from monitor.signals.search import SignalSearch
from tests.signals.runs import Runs
from tests.signals.streams import DAY, START, days, in_order, post, spread

USUAL = {"US-CO": 5, "US-TX": 5, "GB": 2}


def outbreak(**fields):
    """A usual week with three reports a day that have no place, and then 22 in Colorado."""
    posts = days(*[3] * 8, **fields)
    for day, counts in enumerate([USUAL] * 7 + [USUAL | {"US-CO": 22}]):
        for shift, (place, count) in enumerate(counts.items(), 1):
            posts += spread(day + shift / 200, count, f"I have the flu ~{place}", **fields)
    return in_order(posts)


def quake(text, count=30, at=0.5):
    return [post(at + (3 * n + 1) / DAY, text) for n in range(count)]


def by_place(found, *names):
    return {row["place"]: tuple(row.get(name) for name in names) for row in found["areas"]}


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    run = Runs(tmp_path_factory.mktemp("week"))
    run(outbreak(), size=600)
    return run


def test_a_regions_signal_has_its_place_its_own_examples_and_figures_that_move(week):
    (sent,), (shown,) = week.published("signals"), week.trends.signals(place="US")
    assert (sent["country"], sent["region"]) == ("US", "US-CO")
    assert {alert["post"]["text"] for alert in sent["examples"]} == {"I have the flu ~US-CO"}
    assert sent["observed"] < shown["now"]["reports"] == 22
    assert shown["place_name"] == "Colorado, United States"
    assert week.trends.signals(place="GB") == []


def test_a_regions_trend_has_its_own_counts_and_the_signals_limit(week):
    trend = week.trends.trend("phm", "flu", 3, place="US-CO")
    assert [point["count"] for point in trend["points"]] == [5, 5, 22]
    assert trend["points"][-1]["limit"] == pytest.approx(trend["signals"][0]["limit"], rel=0.05)
    hours = week.trends.trend("phm", "flu", 1, 60, START + 8 * DAY, "US")["points"]
    assert sum(point["count"] or 0 for point in hours) == 27
    assert [point["count"] for point in week.trends.trend("phm", "flu", 2, place="FR-IDF")["points"]] == [
        0,
        0,
    ]


@pytest.mark.parametrize("term", ["flu", None])
@pytest.mark.parametrize("length", [1, 3])
def test_the_map_has_each_areas_reports_against_those_expected(week, term, length):
    found = week.atlas.areas(None, term, START + (8 - length) * DAY, START + 8 * DAY)
    assert (found["reports"], found["placed"]) == (15 * length + 17, 12 * length + 17)
    rows = by_place(found, "reports", "signals", "expected", "ratio")
    assert rows["US-CO"][:3] == (5 * length + 17, 1, pytest.approx(5 * length, rel=0.1))
    assert rows["US"][:2] == (10 * length + 17, 1)
    assert rows["US-CO"][3] > 1.9 and rows["US-TX"][3] == pytest.approx(1, abs=0.1)


def test_what_is_mailed_hides_small_counts(week):
    mailed = Atlas(week.state, week.settings.signals, mailed=True)
    today = None, None, START + 7 * DAY, START + 8 * DAY
    assert by_place(week.atlas.areas(*today), "reports")["GB"] == (2,)
    assert by_place(mailed.areas(*today), "reports", "ratio", "hidden")["GB"] == (None, None, True)
    rows = list(mailed.daily_counts(since=START + 7 * DAY))
    assert {row["day"] for row in rows} == {date(2025, 3, 10)}
    assert [(row["country"], row["region"], row["reports"]) for row in rows] == [
        (None, None, 32),
        ("GB", None, None),
        ("US", None, 27),
        ("US", "US-CO", 22),
        ("US", "US-TX", 5),
    ]


def test_grafana_gets_the_signals_by_country(week):
    metrics.measure(week.trends, ["phm"])
    (family,) = metrics.COUNTRIES.collect()
    assert [(each.labels["country"], each.value) for each in family.samples] == [("US", 1)]


@pytest.mark.parametrize("period", [(START, START), (0, START)])
def test_a_wrong_period_is_refused(week, period):
    with pytest.raises(UserError, match="period"):
        week.atlas.areas(None, None, *period)


def test_two_workers_give_the_signals_of_one(week, run):
    posts, search = outbreak(), SignalSearch(run.settings, ["phm"], run.state, run, replaying=True)

    async def work():
        for share in (posts[::2], posts[1::2]):
            counting = Counting(run.settings, run.detector, run.state, run.authors)
            await search.receive(counting.count(await run.handle(share)))
        await search.finish()

    asyncio.run(work())
    ones, twos = ([each | {"examples": None} for each in of.published("signals")] for of in (week, run))
    assert ones == twos


@pytest.mark.parametrize(
    ("risen", "region"), [(["US-TX"], "US-TX"), (["US-CO", "US-NY", "US-TX", "US-WA"], None)]
)
def test_a_file_with_dates_alone_has_its_rise_at_the_right_level(run, risen, region):
    posts = [
        post(day, f"I have the flu ~{place}")
        for day in range(8)
        for place in ("US-CO", "US-NY", "US-TX", "US-WA")
        for _ in range(22 if day == 7 and place in risen else 5)
    ]
    assert [(each["country"], each.get("region")) for each in run(posts, size=600)] == [("US", region)]


def test_aggregate_mode_hides_small_counts_of_an_area_and_not_the_worlds(run):
    run(in_order(days(1, source="x") + spread(0, 2, "I have the flu ~GB", source="x")))
    assert by_place(run.atlas.areas(), "reports", "hidden") == {"GB": (None, True)}
    assert run.trends.trend("phm", "flu", 1, place="GB")["points"][0]["hidden"]
    assert [row["reports"] for row in run.atlas.daily_counts()] == [3]
    assert run.atlas.areas()["placed"] is None


def test_an_earthquake_is_found_by_located_mentions_and_has_the_latest_toll(run):
    first, latest = post(0.51, "earthquake @US-CA 2 dead 15 injured"), post(0.52, "earthquake @US 4 dead")
    elsewhere = post(0.53, "earthquake @JP 90 dead")
    (signal,) = run(in_order([*days(0), *quake("earthquake @US-CA"), first, latest, elsewhere]))
    assert (signal["kind"], signal["region"], signal["at"]) == ("burst", "US-CA", "2025-03-03T12:00:13Z")

    def tolls():
        (disaster,) = run.atlas.disasters()
        assert (disaster["name"], disaster["reports"]) == ("California", 31)
        return [(toll["text"], toll["at"]) for toll in disaster["toll"]]

    assert tolls() == [("4 dead", "2025-03-03T12:28:48Z"), ("15 injured", "2025-03-03T12:14:24Z")]
    run([post(0.54, "earthquake @US 2 dead")])
    assert tolls()[0][0] == "4 dead"
    run([Deletion(latest.id, source="test")])
    assert tolls()[0] == ("2 dead", "2025-03-03T12:14:24Z")


def test_talk_of_an_earthquake_with_no_place_but_a_profiles_is_no_signal(run):
    assert run(in_order(days(0) + quake("earthquake") + quake("earthquake ~GB", at=0.6))) == []


def test_a_task_with_no_history_leaves_the_others_expected_counts_on_the_map(run):
    run(in_order(outbreak() + quake("earthquake @US-TX", at=7.5)), size=600)
    rows = by_place(run.atlas.areas(None, None, START + 7 * DAY, START + 8 * DAY), "reports", "expected")
    assert rows["US"] == (57, pytest.approx(40, rel=0.1))
