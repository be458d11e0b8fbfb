import numpy as np
import pytest

from monitor.facts.places.areas import areas
from monitor.signals.areas import area_code, area_number, holds, parent
from monitor.signals.history import DAY
from tests.signals.counts import burst, signals

CITIES = ["US-CO", "US-TX", "US-NY", "US-CA", "US-WA", "US-IL", "US-FL", "US-GA"]
ABROAD = ["GB-ENG", "GB-SCT", "FR-IDF", "DE-BE"]
USUAL = [5, 4, 6, 5, 5, 7, 3, 5, 6, 4, 5, 5]


def told(places, *days, usual=None, **more):
    """The signals of the days that follow the usual ones. Each day has the counts that are not 5."""
    daily = {place: [*USUAL, *(day.get(place, 5) for day in days)] for place in places} | (usual or {})
    found = signals(daily, first=len(USUAL), **more)
    return [(area_code(each.area), each.kind, int(each.at // DAY) - len(USUAL)) for each in found]


def test_every_code_has_a_number_of_its_own_inside_its_countrys():
    for code in areas():
        number = area_number(code)
        assert area_code(number) == code and number < 2**31
        assert area_code(parent(number)) == (code[:2] if "-" in code else "")
        assert holds(parent(number), number) and not holds(number, parent(number))


@pytest.mark.parametrize("count", [22, 300])
def test_a_rise_in_one_of_eight_cities_is_told_there_and_nowhere_else(count):
    assert told(CITIES, {"US-CO": count}, {"US-CO": count}) == [("US-CO", "rise", 0)]


def test_reports_with_no_place_that_rise_with_a_city_are_its_own():
    assert told(CITIES, {"US-CO": 25}, usual={"": [80] * 12 + [130]}) == [("US-CO", "rise", 0)]


def test_a_rise_of_reports_with_no_place_is_not_pinned_on_a_city():
    assert told(CITIES, {"US-CO": 8}, usual={"": [20] * 12 + [120]}) == [("", "rise", 0)]


def test_a_rise_all_over_a_country_is_told_once_though_one_city_gets_there_first():
    day = dict.fromkeys(CITIES, 14) | {"US-CO": 30}
    assert told(CITIES + ABROAD, day, day) == [("US", "rise", 0)]


def test_a_rise_everywhere_is_the_worlds():
    assert told(CITIES + ABROAD, dict.fromkeys(CITIES + ABROAD, 15)) == [("", "rise", 0)]


def test_two_cities_have_a_signal_each():
    found = told(CITIES, {"US-CO": 30, "US-TX": 28})
    assert found == [("US-CO", "rise", 0), ("US-TX", "rise", 0)]


def test_a_rise_that_spreads_to_the_country_is_told_again():
    found = told(CITIES, {"US-CO": 25}, dict.fromkeys(CITIES, 14) | {"US-CO": 25})
    assert found == [("US-CO", "rise", 0), ("US", "rise", 1)]


def test_a_city_far_above_its_countrys_rise_is_told_too():
    day = dict.fromkeys(CITIES, 15)
    assert told(CITIES, day, day | {"US-CO": 90}) == [("US", "rise", 0), ("US-CO", "rise", 1)]


def test_a_region_with_no_reports_yet_expects_a_share_of_its_countrys():
    (rise,) = signals({city: [*USUAL, 5] for city in CITIES} | {"US-VT": [0] * 12 + [9]}, first=12)
    assert area_code(rise.area) == "US-VT" and 0 < rise.expected < 0.2


def test_days_before_places_were_known_are_no_history_of_a_region():
    daily = {city: [0] * 12 + [12] * 8 for city in CITIES} | {"": [96] * 12 + [0] * 8}
    assert signals(daily, first=10) == []


def test_more_reports_with_a_place_and_fewer_without_are_no_rise():
    assert told(CITIES, dict.fromkeys(CITIES, 25), usual={"": [200] * 12 + [40]}) == []


def test_a_burst_is_told_at_its_place_though_some_posts_name_none_or_another():
    times = burst(12, count=200)
    named = np.resize(["US-CA", "US-CA", "", "US-CA", "US"], 200)
    extra = {place: times[named == place] for place in set(named)}
    assert told([""], {}, extra=extra) == [("US-CA", "burst", 0)]


def test_bursts_in_two_countries_at_once_are_two():
    extra = {"JP-13": burst(12), "CL-RM": burst(12) + 100}
    assert told([""], {}, extra=extra) == [("JP-13", "burst", 0), ("CL-RM", "burst", 0)]
