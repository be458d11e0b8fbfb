import re

import numpy as np
import pytest
from matplotlib.path import Path

from monitor.errors import UserError
from monitor.facts.places import area, find_area, full_name, well_known
from monitor.facts.places.areas import areas
from monitor.facts.places.outlines import outlines
from monitor.language_folders import read_entries, shipped_languages


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        *((typed, "US-CO") for typed in ("us-co", " Colorado ")),
        *((typed, "GB") for typed in ("UK", "gb", "Royaume-Uni", "GBR")),
        ("Bayern", "DE-BY"),
        ("Georgia", "GE"),
        ("Georgia, USA", "US-GA"),
    ],
)
def test_an_area_is_found_by_its_code_or_any_name(typed, code):
    assert find_area(typed) == code


def test_an_ambiguous_name_is_refused_with_its_codes():
    with pytest.raises(UserError, match=r"IN-PB \(India\) or PK-PB \(Pakistan\)"):
        find_area("Punjab")


def test_a_full_name_says_each_part_once():
    assert full_name(area("US-CO")) == "Colorado, United States"
    assert full_name(area("PE")) == "Peru"


def test_the_gazetteer_and_the_demonyms_use_only_known_codes():
    codes = {place.region or place.country for place, _ in well_known(5.5)}
    assert (
        codes | {code for each in shipped_languages() for code in read_entries("demonyms", each)}
        <= areas().keys()
    )


def drawn_at(drawn, lat, lon):
    def holds(ring):
        corners = np.array(re.findall(r"-?\d+", ring), int).reshape(-1, 2).cumsum(axis=0)
        return Path(corners).contains_point(drawn.point(lat, lon))

    return [code for code, path in drawn.shapes.items() if sum(map(holds, path.split("z")[:-1])) % 2]


@pytest.mark.parametrize(
    ("country", "lat", "lon", "code"),
    [
        (None, -1.3, 36.8, "KE"),
        (None, 4, -53, "GF"),
        ("US", 39.7, -105, "US-CO"),
        ("US", 64.8, -147.7, "US-AK"),
        ("US", 19.6, -155.5, "US-HI"),
        ("FR", 45.8, 4.8, "FR-ARA"),
        ("RU", 66.5, -176, "RU-CHU"),
    ],
)
def test_a_point_falls_in_the_outline_of_its_area(country, lat, lon, code):
    assert drawn_at(outlines(country), lat, lon) == [code]


def test_an_area_without_an_outline_has_a_dot():
    assert "SG" in outlines().dots
    assert outlines("KE").dots.keys() | outlines("KE").shapes.keys() == outlines("KE").names.keys()
    assert outlines("FR").point(39.7, -105) is None
