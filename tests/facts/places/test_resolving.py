from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.facts.grammar import grammar_of
from monitor.facts.places import Locator, area, is_demonym, prominence
from monitor.facts.places.names import place_of
from monitor.language_folders import read_entries, shipped_languages
from monitor.settings.places import PlaceSettings
from tests.facts.places.marked import brief, marked


def resolve(text, watch=(), **fields):
    return [brief(place) for place in Locator(PlaceSettings(watch=watch)).resolve(*marked(text, **fields))]


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("Paris", "Paris FR-IDF"),
        ("Peru", "Peru PE"),
        ("sao jose dos campos", "São José dos Campos BR-SP"),
        ("Muenchen", "Munich DE-BY"),
        ("Londres", "London GB-ENG"),
        ("Allemagne", "Germany DE"),
        ("東京", "Tokyo JP-13"),
        ("Saint Louis", "St. Louis US-MO"),
        ("U.S.", "United States US"),
        ("NSW", "New South Wales AU-NSW"),
        ("tx", "Texas US-TX"),
        ("#SanFrancisco", "San Francisco US-CA"),
        ("#PrayForNepal", "Nepal NP"),
        ("#houstonflood", "Houston US-TX"),
        ("#austintx", "Austin US-TX"),
        ("downtown Denver", "Denver US-CO"),
        ("South Sudan", "South Sudan SS"),
        ("Boulder County", "Boulder County US-CO"),
        ("Kenya's", "Kenya KE"),
        ("Philadelpia", "Philadelphia US-PA"),
        ("Dublin", "Dublin IE-D"),
        ("Kreuzberg", "Berlin DE-BE"),
    ],
)
def test_a_name_is_known_however_it_is_typed(name, place):
    assert resolve(f"Flooding in [{name}] today") == [place]


@pytest.mark.parametrize(
    "name",
    ["Springfield", "Washington", "Africa", "Oxford Street", "Qwxzville", "Peruvian", "ok", "me", "hi", "#"],
)
def test_an_unsure_name_stays_unresolved(name):
    assert resolve(f"Flooding in [{name}] today") == [None]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Half my class in [Paris], [TX] has the flu", ["Paris US-TX", "Texas US-TX"]),
        ("Half my class in [Paris, TX] has the flu", ["Paris US-TX"]),
        ("half my class in [paris], tx has the flu", ["Paris US-TX"]),
        ("[London] Ontario is closed", ["London CA-ON"]),
        ("Storm in [Monroe], [LA]", ["Monroe US-LA", "Louisiana US-LA"]),
        ("Sick in [Peru], [Indiana]", ["Peru US-IN", "Indiana US-IN"]),
        ("Sick in [Tbilisi], [Georgia]", ["Tbilisi GE-TB", "Georgia GE"]),
        ("Sick in [Perth], Scotland", ["Perth GB-SCT"]),
        ("Sick in [Madrid], TX", [None]),
        ("[Paris], TX is sick. Poor [Paris]!", ["Paris US-TX", "Paris US-TX"]),
        ("Go to [Salem], or stay in [Boston]", ["Salem US-MA", "Boston US-MA"]),
        ("Sick in [Chicago], OK?", ["Chicago US-IL"]),
        ("Sick in [Washington] state and upstate [New York]", ["Washington US-WA", "New York US-NY"]),
        ("[DENVER] (AP) Snow", ["Denver US-CO"]),
    ],
)
def test_an_address_settles_a_name(text, places):
    assert resolve(text) == places


@pytest.mark.parametrize(
    ("language", "name", "place"),
    [
        ("es", "EE. UU.", "United States US"),
        ("es", "Inglaterra", "England GB-ENG"),
        ("es", "Valencia", "Valencia ES-VC"),
        ("es", "Santiago", "Santiago CL-RM"),
        ("es", "provincia de Mendoza", "Mendoza AR-M"),
        ("es", "#fuerzamexico", "Mexico MX"),
        ("es", "Norte", None),
        ("fr", "Genève", "Geneva CH-GE"),
        ("fr", "l'Italie", "Italy IT"),
        ("fr", "Caire", "Cairo EG-C"),
        ("de", "München", "Munich DE-BY"),
        ("de", "Italiens", "Italy IT"),
        ("de", "Landkreis Passau", "Passau DE-BY"),
        ("de", "RLP", "Rhineland-Palatinate DE-RP"),
        ("pt", "Nova Iorque", "New York City US-NY"),
        ("pt", "Salvador", "Salvador BR-BA"),
        ("en", "Salvador", "El Salvador SV"),
        ("it", "dell'Umbria", "Umbria IT-55"),
    ],
)
def test_a_name_means_what_it_does_in_the_posts_language(language, name, place):
    assert resolve(f"[{name}]", lang=language) == [place]


def test_a_people_in_the_posts_language_breaks_a_tie():
    assert resolve("la ciudad de [Córdoba]", lang="es") == ["Córdoba AR-X"]
    assert resolve("la ciudad andaluza de [Córdoba]", lang="es") == ["Córdoba ES-AN"]


@pytest.mark.parametrize(
    "name", ["San Qwxz", "Santa Qwxz", "San Central", "Saint Qwxz", "Los Qwxz", "San Nairobi"]
)
def test_a_saints_town_that_is_unknown_is_taken_for_no_other(name):
    assert resolve(f"[{name}]", location="Bamako, Mali") == [None]


@pytest.mark.parametrize("language", shipped_languages())
def test_every_local_name_is_of_a_place_that_we_have(language):
    heads = read_entries("places", language).keys() - {"wide"}
    assert all(place_of(head).within(head.split()[0]) for head in heads)


def test_a_list_is_no_address():
    assert resolve("[Florida], [Cuba] and [Haiti]") == ["Florida US-FL", "Cuba CU", "Haiti HT"]
    assert resolve("[Nevada], [Iowa]") == ["Nevada US-NV", "Iowa US-IA"]


def test_an_unknown_name_costs_no_other():
    assert resolve("From [Qwxzville] to [Nairobi]") == [None, "Nairobi KE-30"]


def test_other_places_peoples_the_author_the_language_and_the_watched_area_break_ties():
    assert resolve("[Cambridge] floods") == [None]
    assert resolve("[Cambridge] and [Boston] flood")[0] == "Cambridge US-MA"
    assert resolve("[Cambridge] floods, say British police") == ["Cambridge GB-ENG"]
    assert resolve("[Cambridge] floods", location="Worcester, MA") == ["Cambridge US-MA"]
    assert resolve("[Cambridge] floods", lat=-37.8, lon=175.3) == ["Cambridge NZ-WKO"]
    assert resolve("[Cambridge] floods", watch="Ontario") == ["Cambridge CA-ON"]
    assert resolve("[Toledo]", lang="en") == ["Toledo US-OH"]
    assert resolve("[Toledo]", lang="es") != ["Toledo US-OH"]


def test_the_watched_area_does_not_outweigh_a_plain_meaning():
    assert resolve("[Paris] floods", watch="US") == ["Paris FR-IDF"]


def test_prominence_grows_with_a_place():
    size = partial(prominence, grammar=grammar_of())
    assert 0 == size("qwxz") < size("Amatrice") < size("denver") < size("BRASIL")
    assert size("OH") > size("oh") == 0
    assert is_demonym("Sri Lankans", grammar_of())


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(["Paris", "TX", ",", " ", "#", "north", "(", ".", "of"]) | st.text(max_size=3)
    ).map("".join),
    st.lists(st.integers(0, 60), max_size=8),
)
def test_any_spans_of_any_text_give_a_known_area_or_nothing(text, cuts):
    post, _ = marked(text, location=text, geotag=text, region=text, country=text)
    cuts = sorted(min(cut, len(post.text)) for cut in cuts)
    spans = list(zip(cuts[::2], cuts[1::2], strict=False))
    places = Locator().resolve(post, spans)
    assert len(places) == len(spans)
    for place in filter(None, [*places, Locator().choose(post, spans, places, disaster=False)]):
        assert area(place.region or place.country).country == place.country
