import pytest

from monitor.errors import UserError
from monitor.facts.places import Locator, Place, area
from monitor.settings import load_settings
from monitor.settings.places import PlaceSettings
from tests.facts.places.marked import brief, marked

DENVER = {"lat": 39.76123, "lon": -104.95321}
LEEDS = {"location": "Leeds, UK"}


def choose(text, disaster=False, **fields):
    locator, (post, spans) = Locator(), marked(text, **fields)
    return locator.choose(post, spans, locator.resolve(post, spans), disaster=disaster)


def told(place):
    return place and f"{brief(place)} {place.origin}"


@pytest.mark.parametrize(
    ("text", "fields", "place"),
    [
        ("I have flu", {}, None),
        ("I have flu", LEEDS, "Leeds GB-ENG profile"),
        ("I have flu", DENVER | LEEDS, "Denver US-CO post"),
        ("Stuck in [Lisbon] with flu", LEEDS, "Lisbon PT-11 text"),
        ("Came home from [Peru] with dengue", LEEDS, "Leeds GB-ENG profile"),
        ("Came home from [Peru] with dengue", {}, None),
        ("Back in [Glasgow] from [Lima], [Peru] with dengue", {}, "Glasgow GB-SCT text"),
        ("Caught dengue in [Thailand], still ill", LEEDS, "Leeds GB-ENG profile"),
        ("Flu means no trip to [Rome]", LEEDS, "Leeds GB-ENG profile"),
        ("Watching [Liverpool] with a fever", LEEDS, "Leeds GB-ENG profile"),
        ("Flu, so no [Paris] for me", LEEDS, "Leeds GB-ENG profile"),
        ("I'm from [Denver] and I have flu", {}, "Denver US-CO text"),
        ("The [Chicago] flu got me", {}, "Chicago US-IL text"),
        ("My mum in [Leeds] has flu", DENVER, "Leeds GB-ENG text"),
        ("Volví de [Perú] con dengue", LEEDS | {"lang": "es"}, "Leeds GB-ENG profile"),
        ("Mi madre en [Quito] tiene gripe", DENVER | {"lang": "es"}, "Quito EC-P text"),
        ("De retour d’[Haïti], malade à [Lyon]", {"lang": "fr"}, "Lyon FR-ARA text"),
        ("Zurück aus [Peru], krank in der [Schweiz]", LEEDS | {"lang": "de"}, "Switzerland CH text"),
        ("Estou com gripe", {"lang": "pt", "location": "de Lisboa, moro em Recife"}, "Recife BR-PE profile"),
        ("Ill in [Lyon]", {"country": "France"}, "Lyon FR-ARA text"),
        ("I have flu", {"country": "us", "region": "CO"} | LEEDS, "Colorado US-CO post"),
        ("I have flu", {"country": "Pakistan", "region": "Punjab"}, "Punjab PK-PB post"),
        ("I have flu", {"geotag": "Perth", "country": "GB"} | LEEDS, "Perth GB-SCT post"),
    ],
)
def test_an_illness_is_where_the_person_is(text, fields, place):
    assert told(choose(text, **fields)) == place


@pytest.mark.parametrize(
    ("text", "fields", "place"),
    [
        ("12 dead in [Nepal]", DENVER | LEEDS, "Nepal NP text"),
        ("[Italy] quake: 12 dead in [Amatrice]", {}, "Amatrice IT-62 text"),
        ("12 dead in [Italy], worst around [Amatrice]", {}, "Amatrice IT-62 text"),
        ("[Canada] sends rescuers as quake hits [Haiti]", {}, "Haiti HT text"),
        ("Tourists from [Germany] die in [Chile] quake", {}, "Chile CL text"),
        ("Quake 10 km from [Napa], 3 hurt", {}, "Napa US-CA text"),
        ("Earthquake! Two hurt next door", DENVER | LEEDS, "Denver US-CO post"),
        ("Flood, two hurt next door", LEEDS, "Leeds GB-ENG profile"),
        ("12 dead in [Qwxzville]", LEEDS, None),
    ],
)
def test_a_disaster_is_where_it_happened(text, fields, place):
    assert told(choose(text, disaster=True, **fields)) == place


@pytest.mark.parametrize(
    ("location", "place"),
    [
        ("scranton pa", "Scranton US-PA"),
        ("Kenya, Kisumu", "Kisumu KE-17"),
        ("📍 Köln, Deutschland 🇩🇪", "Köln DE-NW"),
        ("12 Elm Street, Boulder, CO, USA", "Boulder US-CO"),
        ("on my sofa, Ohio", "Ohio US-OH"),
        ("Lagos → Toronto", "Toronto CA-ON"),
        ("Dallas / Houston", "Texas US-TX"),
        ("Trinidad and Tobago", "Trinidad and Tobago TT"),
        ("she/her | Bristol, UK", "Bristol GB-ENG"),
        pytest.param("N " * 35 + "Paris " + "N " * 35, None, id="endless padding"),
        ("Paradise, CA", "Paradise US-CA"),
        ("51.54123,-0.14321", "London GB-ENG"),
        *(
            (nowhere, None)
            for nowhere in ("Paris & Tokyo", "Earth", "paradise", "she/her", "in bed", "Hogwarts")
        ),
    ],
)
def test_a_profile_gives_a_place_only_if_it_names_one(location, place):
    assert brief(choose("I have flu", location=location)) == place


@pytest.mark.parametrize(
    ("lat", "lon", "town"),
    [
        (51.5412, -0.1432, "London GB-ENG"),
        (48.8867, 2.3431, "Paris FR-IDF"),
        (40.7357, -74.1724, "Newark US-NJ"),
        (40.0150, -105.2705, "Boulder US-CO"),
        (0, 0, None),
    ],
)
def test_coordinates_give_a_town_and_never_a_part_of_one(lat, lon, town):
    assert brief(choose("I have flu", lat=lat, lon=lon)) == town


def test_two_homes_in_one_town_cannot_be_told_apart():
    place = choose("I have flu", **DENVER)
    assert place == choose("I have flu", lat=39.71, lon=-105.01)
    assert Place.from_json(place.to_json()) == place
    assert place.to_json()["from"] == "post"


@pytest.mark.parametrize(
    ("keep", "kept"),
    [("all", [1, 1, 1, 1, 1, 1]), ("inside_or_unknown", [1, 1, 1, 1, 0, 0]), ("inside", [1, 1, 0, 0, 0, 0])],
)
def test_the_watched_area_can_filter(keep, kept):
    locator = Locator(PlaceSettings(watch="colorado, Kenya", keep=keep))
    assert [locator.keeps(area(code)) for code in ("US-CO", "KE-30", "US", "", "US-TX", "FR")] == kept


def test_a_wrong_watched_area_is_refused_with_its_cause():
    with pytest.raises(UserError, match=r"places\.watch: No country or region is called 'Atlantis'"):
        Locator(PlaceSettings(watch="Atlantis"))
    with pytest.raises(UserError, match="watch must name a country"):
        load_settings(places={"keep": "inside"})
