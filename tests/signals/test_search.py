import asyncio
import random
import time
import zlib
from dataclasses import replace

import msgspec
import pytest

from monitor.detection.result import Judged
from monitor.encoder.spec import EncoderSpec
from monitor.errors import NotYet, UserError
from monitor.kafka.records import Record
from monitor.posts.post import Deletion
from monitor.signals import counts, metrics
from monitor.signals.counting import Counting
from monitor.signals.message import signal_id
from monitor.signals.search import SignalSearch
from monitor.signals.tally import Tally
from tests.signals.runs import Runs
from tests.signals.streams import DAY, RISE, START, WEEK, days, in_order, post, spread, summary

LONG = "Well it seems that I have the flu again and so does everybody else at our office"
ADVERT = "Genuine designer watches at half price while our stocks last"


def test_a_report_of_two_diseases_counts_once_under_each(run, monkeypatch):
    (result,) = run.detector.detect(["I have the flu"])[0]
    both = replace(result, evidence=(*result.evidence, replace(result.evidence[-1], term="measles")))
    monkeypatch.setattr(run.detector, "detect", lambda texts: [[both] for _ in texts])
    posts = spread(0, 3)
    run(posts + posts)
    assert {row["term"]: row["reports"] for row in run.trends.terms()} == {"flu": 3, "measles": 3}


def test_a_rise_is_raised_with_examples_while_the_stream_goes_on(run):
    (signal,) = run(days(*WEEK, 36), finish=False)
    assert summary([signal]) == [RISE]
    assert (signal["task"], signal["term"]) == ("phm", "flu")
    assert [alert["post"]["text"] for alert in signal["examples"]] == ["I have the flu"] * 5
    assert run.trends.signals() == [signal | {"now": {"reports": 36}}]


def test_the_signals_are_the_same_in_any_order_and_batching(tmp_path):
    posts = in_order(days(*WEEK, 36, 40) + [post(3.5 + second / DAY) for second in range(0, 40, 5)])
    orders = [
        (posts, 30),
        (posts, 5000),
        (posts[::-1], 100),
        (random.Random(0).sample(posts, len(posts)), 200),
    ]
    found = [Runs(tmp_path / str(n))(order, size=size) for n, (order, size) in enumerate(orders)]
    assert [signal["kind"] for signal in found[0]] == ["burst", "rise"]
    assert all(summary(each) == summary(found[0]) for each in found)
    assert len({tuple(signal["id"] for signal in each) for each in found}) == 1


def test_posts_a_little_late_do_not_hold_a_signal_back(run):
    posts = days(*WEEK, 36)
    posts.sort(key=lambda each: each.created_at.timestamp() + 3000 * ("flu" not in each.text))
    assert summary(run(posts, finish=False)) == [RISE]


def test_counts_and_events_outlast_a_restart(run):
    assert run(days(*WEEK)) == []
    assert summary(run(days(36, first=7))) == [RISE]
    assert run(days(50, first=8)) == []


def test_a_second_replay_changes_nothing(run):
    posts = days(*WEEK, 36)
    run(posts)
    trend, traffic = run.trends.trend("phm", "flu"), run.state.query("SELECT posts FROM signal_traffic")
    assert run(posts) == []
    assert run.trends.trend("phm", "flu") == trend
    assert run.state.query("SELECT posts FROM signal_traffic") == traffic


def test_a_worker_raises_nothing_until_it_leads(run):
    assert run(days(*WEEK, 36), leader=False) == []
    assert run.counts() == [*WEEK, 36]
    assert summary(run([])) == [RISE]


def test_an_author_a_repost_an_edit_and_a_near_copy_each_count_once(run):
    original = post(7.1)
    again = [replace(original, repost=True), replace(original, edit=True, text="I have the flu!"), original]
    copies = [post(7.2 + n / 100, f"@user{n} {LONG} {n} https://example.org/{n}") for n in range(30)]
    retweets = spread(7, 30, "RT @ann: I have the flu")
    assert run(in_order(days(*WEEK, 0) + again + copies + retweets + spread(7, 30, author="ann"))) == []
    assert run.counts()[-1] == 3


@pytest.mark.parametrize(
    "advert", [lambda n: {"author": "shop", "text": f"Deal {n}"}, lambda n: {"text": f"{ADVERT} #tag{n}"}]
)
def test_adverts_from_one_account_or_with_one_text_hide_no_rise(run, advert):
    def day(number, reports):
        return spread(number, reports) + spread(number, 150, "nice weather")

    adverts = [post(6 + n / 600, **advert(n)) for n in range(600)]
    posts = [each for number, reports in enumerate([10] * 6 + [40]) for each in day(number, reports)]
    assert [signal["kind"] for signal in run(in_order(posts + adverts), size=600)] == ["rise"]


def test_one_text_with_random_hashtags_is_one_story(run):
    chance = random.Random(0)
    tags = [" ".join("#" + "".join(chance.sample("abcdefghij", 6)) for _ in range(3)) for _ in range(150)]
    copies = [
        post(0.5 + n / DAY, f"I have the flu and only this magic tea helps {tags[n]}") for n in range(150)
    ]
    assert run(in_order(days(0) + copies), size=600) == []
    assert run.counts(1) == [1]


@pytest.mark.parametrize("text", ["I have the flu", "nice weather"])
def test_strays_dated_weeks_earlier_are_no_history(run, text):
    assert run([post(day + 0.3, text) for day in range(-24, -16)] + days(30, 30), size=600) == []
    assert run.trends.trend("phm", "flu")["status"] == "too_little_history"


def test_a_post_dated_weeks_after_the_others_does_not_end_the_trend(run):
    run([*days(9, 9), post(28)])
    assert run.counts(2) == [9, 9]


def test_a_tally_of_the_first_release_counts_and_joins_those_of_this_one(run):
    counting = Counting(run.settings, run.detector, run.state, run.authors)
    (record,) = counting.count(asyncio.run(run.handle(days(*WEEK))))
    old = msgspec.to_builtins(Tally.read(record)) | {"version": 1}
    old["reports"] = [report[:7] for report in old["reports"]]
    old["mentions"] = [
        (*where, zlib.compress(zlib.decompress(each)[:2048])) for *where, each in Tally.read(record).mentions
    ]
    del old["hours"], old["reactions"]
    asyncio.run(
        SignalSearch(run.settings, ["phm"], run.state, run).receive(
            [Record("counts", None, msgspec.json.encode(old))]
        )
    )
    assert summary(run([post(6.99, "flu jabs are in"), *days(36, first=7)])) == [RISE]


def test_a_signal_with_no_place_has_the_id_that_the_first_release_gave_it():
    assert signal_id("phm", "flu", "burst", 1741089600, "") == "dcb0cec1-219f-59f4-bd8e-4bc11ee478d1"


def test_posts_with_no_author_count_apart(run):
    assert summary(run(days(*WEEK, 36, author=None))) == [RISE]


def test_undated_and_future_posts_leave_a_replay_as_it_is(run):
    odd = [replace(post(0), created_at=None) for _ in range(30)] + spread(36_500, 30)
    assert run(odd + days(*WEEK, 9)) == []
    assert run.counts() == [9] * 8


@pytest.mark.parametrize(("model", "encoder"), [("phm-1", None), ("phm-0", EncoderSpec("a new starter"))])
def test_a_new_model_that_finds_more_in_the_same_posts_raises_nothing(run, model, encoder):
    run(in_order(days(*WEEK) + [each for day in range(7) for each in spread(day, 27, "flu jabs are in")]))
    run.detector.models["phm"].encoder = encoder
    assert run(days(36, first=7), model=model) == []


def test_aggregate_mode_gives_the_signal_and_nothing_of_any_post(run):
    posts = days(*WEEK, 36, source="x")
    (signal,) = run(posts)
    assert summary([signal]) == [RISE]
    assert "examples" not in signal
    assert run.state.query("SELECT DISTINCT alert FROM signal_reports") == [(None,)]
    for record in run.records:
        assert b"have the flu" not in record.value and b"author" not in record.value
        assert b"hash:" not in record.value and f'"{posts[-2].id}"'.encode() not in record.value


def test_an_example_goes_with_its_post(run):
    (signal,) = run(days(*WEEK, 36))
    deleted, *others = signal["examples"]
    run([Deletion(deleted["post"]["id"], source="test")])
    assert run.trends.signals()[0]["examples"] == others
    assert b"have the flu" not in run.state.query("SELECT signal FROM signals")[0][0]


def test_a_trend_shows_an_outage_as_missing_and_says_when_history_is_short(run):
    assert run.trends.trend("phm", "flu")["status"] == "no_data"
    run(days(9, 9) + days(9, first=3))
    trend = run.trends.trend("phm", "flu", 4)
    assert (trend["status"], trend["history_days"], trend["needed_days"]) == ("too_little_history", 2, 5)
    assert [(point["count"], point["limit"]) for point in trend["points"]][1:3] == [(9, None), (None, None)]
    assert trend["missing"][-1] == {"start": START + 2 * DAY - 29 * 60, "end": START + 3 * DAY}


def test_a_trend_has_the_band_and_the_signal(run):
    (signal,) = run(days(*WEEK, 36))
    trend = run.trends.trend("phm", "flu", 8)
    last = trend["points"][-1]
    assert (trend["status"], trend["signals"][0]["id"]) == ("ok", signal["id"])
    assert (last["count"], last["expected"], last["limit"]) == pytest.approx((36, 9, 21), rel=0.1)
    assert run.trends.terms() == [{"task": "phm", "term": "flu", "reports": 99, "latest": 36, "signals": 1}]
    for minutes in (60, 2):
        points = run.trends.trend("phm", "flu", 1, minutes, end=START + 8 * DAY)["points"]
        assert sum(point["count"] or 0 for point in points) == 36
    assert 4 < points[-20]["limit"] < 6


@pytest.mark.parametrize("period", [{"minutes": 0}, {"minutes": 7}, {"days": 1e9}, {"end": float("nan")}])
def test_a_wrong_period_is_refused(run, period):
    with pytest.raises(UserError, match="trend"):
        run.trends.trend("phm", "flu", **period)


def test_a_term_that_no_longer_leads_leaves_no_series_behind(run):
    metrics.REPORTS.labels("phm", "measles").set(3)
    run(days(7))
    metrics.measure(run.trends, ["phm"])
    (family,) = metrics.REPORTS.collect()
    assert [(each.labels["term"], each.value) for each in family.samples] == [("flu", 7)]


def test_hashes_expire_first_and_then_everything(run):
    run(in_order(days(*WEEK, 36) + spread(7, 3, author="ann")))
    with run.state.transaction() as db:
        counts.expire(db, time.time(), 0)
    assert run.state.query("SELECT DISTINCT author, mark, alert FROM signal_reports") == [(None, None, None)]
    run([post(7)])
    assert run.counts() == [*WEEK, 38]
    with run.state.transaction() as db:
        counts.expire(db, time.time(), time.time())
    tables = run.state.query("SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'signal%'")
    assert [run.state.query(f"SELECT * FROM {table}") for (table,) in tables] == [[]] * 11


def test_a_tally_fits_kafkas_limit_with_any_number_of_tasks(run):
    names = [f"task-with-a-long-name-{number}" for number in range(30)]
    run.detector.tasks = dict.fromkeys(names, run.detector.tasks["phm"])
    ((result,),) = run.detector.detect(["I have the flu"])
    results = [replace(result, task=name) for name in names]
    counting = Counting(run.settings, run.detector, run.state, run.authors)

    records = counting.count([Judged(each, results) for each in spread(0, 300)])

    assert max(len(each.value) for each in records) < 1_000_000 < sum(len(each.value) for each in records)
    assert sum(len(Tally.read(record).reports) for record in records) == 30 * 300


def test_a_tally_of_a_newer_release_waits_and_holds_up_no_other(run):
    counting = Counting(run.settings, run.detector, run.state, run.authors)
    tallies = counting.count(asyncio.run(run.handle(days(3))))
    search = SignalSearch(run.settings, ["phm"], run.state, run)

    with pytest.raises(NotYet):
        asyncio.run(search.receive([Record("counts", None, b'{"version": 99}'), *tallies]))

    asyncio.run(search.finish())
    assert run.counts(1) == [3]
