import numpy as np
import pytest
from scipy import stats

from monitor.settings.signals import SignalSettings
from monitor.signals.history import DAY, MINUTES
from tests.signals.counts import STEADY, burst, kinds, signals

NOON = DAY / 2


def test_the_limit_of_a_steady_series_is_near_the_quantile_of_a_poisson_count():
    (rise,) = signals([100] * 34 + [200])
    assert rise.expected == 100
    assert rise.limit == pytest.approx(stats.poisson.isf(0.001, 100), abs=2)


def test_a_tripling_is_signalled_at_the_report_that_passes_the_limit():
    (rise,) = signals([*STEADY, 30])
    assert (rise.kind, rise.observed) == ("rise", int(rise.limit) + 1)
    assert rise.at == 10 * DAY + (rise.observed - 0.5) * DAY / 30
    assert rise.expected == pytest.approx(np.mean(STEADY[:8]))


def test_two_high_days_make_a_rise_that_neither_makes_alone():
    assert signals([*STEADY, 20, 10, 20]) == []
    assert kinds(signals([*STEADY, 20, 20])) == [("rise", 11)]


def test_a_rise_of_a_few_reports_a_day_has_the_figures_of_all_its_days():
    (rise,) = signals([0] * 20 + [3, 3])
    assert (rise.observed, rise.days, rise.limit) == (6, 2, pytest.approx(5.5))


def test_a_busy_weekday_is_no_rise_and_the_same_count_on_a_quiet_one_is():
    weeks = [300, 200, 200, 200, 200, 120, 120] * 4
    assert signals([*weeks, 300], first=28) == []
    assert kinds(signals([*weeks, *weeks[:6], 200], first=28)) == [("rise", 34)]


def test_an_outbreak_a_week_ago_is_not_taken_for_the_rhythm_of_the_week():
    assert kinds(signals([10] * 7 + [60] + [10] * 6 + [30], first=14)) == [("rise", 14)]


def test_a_network_that_grows_a_hundredfold_raises_nothing_and_hides_nothing():
    sizes = np.geomspace(1, 100, 40)
    daily, plain = np.round(5 * sizes).astype(int), dict(enumerate(sizes))
    assert signals(daily, plain=plain, first=10) == []
    assert kinds(signals([*daily[:-1], 2 * daily[-1]], plain=plain, first=39)) == [("rise", 39)]


def test_a_series_that_always_varies_has_a_wider_band():
    assert signals([30, 70, 45, 25, 80, 50, 35, 65, 55, 40, 90], first=10) == []
    assert kinds(signals([50] * 10 + [90], first=10)) == [("rise", 10)]


def test_more_series_make_each_limit_stricter_unless_more_false_signals_are_allowed():
    daily = [*STEADY, 24]
    assert signals(daily) and not signals(daily, family=20_000)
    assert signals(daily, family=20_000, settings=SignalSettings(false_signals_a_week=1000))


def test_a_rise_that_comes_with_far_more_doubtful_posts_is_put_down_to_news():
    daily, usual = [50] * 10, dict.fromkeys(range(10), 20)
    assert signals([*daily, 85], doubts=usual | {10: 70}) == []
    assert kinds(signals([*daily, 85], doubts=usual | {10: 20})) == [("rise", 10)]
    assert kinds(signals([*daily, 150], doubts=usual | {10: 60})) == [("rise", 10)]


@pytest.mark.parametrize(("count", "expected"), [(4, []), (5, [("rise", 10)])])
def test_a_silent_term_needs_the_minimum_count(count, expected):
    assert kinds(signals([0] * 10 + [count])) == expected


@pytest.mark.parametrize(("days", "expected"), [(4, []), (5, [("rise", 5)])])
def test_a_rise_needs_five_days_of_history(days, expected):
    assert kinds(signals([*STEADY[:days], 40])) == expected


def test_a_rise_that_lasts_is_one_event_even_across_a_dip_and_an_outage():
    assert kinds(signals([*STEADY, 30, 12, 40, 0, 0, 0, 50, 60], down=[(13, 16)])) == [("rise", 10)]


def test_a_past_outbreak_does_not_hide_the_next():
    assert kinds(signals([*STEADY, 200, 10, 10, 10, 10, 30])) == [("rise", 10), ("rise", 15)]


def test_days_of_outage_are_not_zeros():
    daily = [30] * 22
    assert signals(daily, down=[(5, 21)]) == []
    assert kinds(signals([*daily[:5], *[0] * 16, 30])) == [("rise", 21)]


def test_a_day_partly_lost_is_scaled_up():
    (rise,) = signals([40] * 7 + [120], down=[(day + 0.5, day + 0.75) for day in (1, 3)])
    assert rise.expected == pytest.approx(40)


def test_more_traffic_is_no_outbreak_but_a_rise_beyond_it_is():
    assert signals([*STEADY, 30], plain={10: 60}) == []
    assert kinds(signals([*STEADY, 90], plain={10: 60})) == [("rise", 10)]


def test_less_traffic_is_no_outbreak():
    assert signals([*STEADY, 10], plain={10: 2}) == []


def test_on_a_stream_filtered_by_keyword_other_terms_show_the_traffic():
    plain, others = dict.fromkeys(range(11), 0), dict.fromkeys(range(11), 200)
    assert signals([*STEADY, 30], plain=plain, others=others | {10: 600}) == []
    assert kinds(signals([*STEADY, 30], plain=plain, others=others)) == [("rise", 10)]


def test_a_new_model_that_finds_more_in_the_same_posts_is_no_outbreak():
    later = range(10, 22)
    models = {day: {"second": day * DAY} for day in later}
    assert signals([*STEADY, *[35] * 12], models=models, mentions=dict.fromkeys(later, 50)) == []


def test_an_outbreak_is_still_found_on_the_day_of_a_new_model():
    assert kinds(signals([*STEADY, 45], models={10: {"second": 10 * DAY}})) == [("rise", 10)]


def test_a_burst_is_signalled_once_at_its_fifth_report_and_not_as_a_rise_too():
    (event,) = signals([0] * 11, extra=burst(10))
    assert (event.kind, event.observed, event.at) == ("burst", 5, 10 * DAY + NOON + 20)


def test_a_burst_needs_no_days_of_history_and_may_span_midnight():
    assert kinds(signals([0, 0], extra=burst(0, DAY - 60))) == [("burst", 0)]


def test_a_clump_of_posts_at_the_same_time_each_day_is_a_burst_only_once():
    assert kinds(signals([0] * 3, extra=np.concatenate([burst(day, count=8) for day in range(3)]))) == [
        ("burst", 0)
    ]


def test_a_second_burst_hours_later_is_a_second_event():
    assert kinds(signals([0], extra=[*burst(0), *burst(0, NOON + 7200)])) == [("burst", 0)] * 2


@pytest.mark.parametrize("step", [900, 3600, DAY])
def test_times_rounded_to_the_hour_or_the_day_make_no_burst_and_hide_no_rise(step):
    times = [
        day * DAY + n * DAY / count for day, count in enumerate([600] * 8 + [1800]) for n in range(count)
    ]
    assert kinds(signals([0] * 9, extra=np.array(times) // step * step)) == [("rise", 8)]


def test_times_rounded_to_the_minute_still_make_a_burst():
    assert kinds(signals([0], extra=burst(0) // 60 * 60)) == [("burst", 0)]


@pytest.mark.parametrize(("days", "apart", "kind"), [(0, 10, "burst"), (8, 10, "burst"), (8, 200, "rise")])
def test_an_outbreak_does_not_turn_the_quiet_before_it_into_an_outage(days, apart, kind):
    start = days * DAY + NOON
    times = np.append(np.arange(0, start, 3600), start + apart * np.arange(min(NOON / apart, 2000)))
    silent = np.full((days + 1) * MINUTES, np.nan)
    silent[(times // 60).astype(int)] = 0
    plain = dict(enumerate(silent.reshape(-1, MINUTES)))
    assert kinds(signals([0] * (days + 1), extra=times, plain=plain)) == [(kind, days)]


def test_a_busy_stream_that_comes_back_is_no_burst():
    assert signals([9000], down=[(0.3, 0.5)]) == []


def test_a_surge_of_all_traffic_is_no_burst():
    surge = np.where(np.arange(MINUTES) >= MINUTES / 2, 200, 20)
    reports = NOON + 6 * np.arange(600)
    assert signals([1440], extra=reports, plain={0: surge}) == []
    assert kinds(signals([1440], extra=reports)) == [("burst", 0)]


def test_a_new_model_makes_no_burst_of_a_busy_term():
    busy = {"extra": DAY + NOON + 6 * np.arange(600), "mentions": {0: 20_000, 1: 20_000}}
    assert signals([500, 500], models={1: {"first": DAY, "second": DAY + NOON}}, **busy) == []
    assert kinds(signals([500, 500], **busy)) == [("burst", 1)]


def test_every_event_is_past_its_limit_under_any_settings_places_and_outages():
    random, found = np.random.default_rng(0), 0

    def any_of(*choices):
        return choices[random.integers(len(choices))]

    for _ in range(40):
        days, minutes = any_of(3, 6, 14), any_of(1, 2, 7, 719)
        daily = {
            place: random.poisson(any_of(0, 0.3, 3, 15), days)
            + any_of(0, 3, 25) * (np.arange(days) > days - 3)
            for place in random.choice(["", "US", "US-CO", "US-TX", "FR-IDF"], any_of(1, 4), replace=False)
        }
        settings = SignalSettings(
            min_count=any_of(1, 2, 5),
            deviations=any_of(0.01, 3.09, 100),
            false_signals_a_week=any_of(1e-9, 1, 1e6),
            min_days=2,
            baseline_days=any_of(2, 28),
            burst_minutes=minutes,
            burst_baseline_minutes=max(minutes + 1, any_of(3, 30, 720)),
        )
        extra = {any_of("", "US-NV"): burst(days - any_of(1, 2), any_of(0, NOON, DAY - 210))}
        down = any_of((), [(1.2, 2.9)], [(days - 2, days - 1)], [(0, days - 2.5)])
        for event in signals(daily, extra=extra, down=down, first=days - 3, settings=settings):
            assert event.observed > event.limit and event.observed >= settings.min_count
            assert 0 <= event.expected < np.inf
            found += 1
    assert found > 40
