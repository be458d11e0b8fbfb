"""From results with facts to placed ones, and to what is shown of them."""

import json
from dataclasses import replace

import jsonschema
import pytest

from monitor.delivery.output import render_alert
from monitor.detection.alert import make_alert
from monitor.detection.parts import PART_CHARACTERS, in_parts
from monitor.detection.placing import Placer
from monitor.detection.result import Evidence, Result
from monitor.detection.task import DATA, load_tasks
from monitor.facts.fact import Fact
from monitor.posts.post import Post
from monitor.settings.places import PlaceSettings

TASKS = {task.name: task for task in load_tasks(["phm", "crisis"])}
PLACER = Placer(PlaceSettings(), TASKS)
TEXT = "Paris flood: 1,200 dead, and advil gave me a rash and a cough"
FACTS = (
    Fact("place", "Paris", 0, 5),
    Fact("toll", "1,200", 13, 18, count=1200, of="dead"),
    Fact("symptom", "rash", 45, 49, term="rash", syndromes=("rash",)),
    Fact("reaction", "a rash", 43, 49, term="rash", drug="ibuprofen"),
    Fact("symptom", "cough", 56, 61, term="cough", syndromes=("respiratory",)),
)
FLOOD = Result(
    "crisis", "casualty_report", 0.9, True, "crisis-0", (Evidence("hazard", "flood", 6, 11, 0.9, "flood"),)
)
ILL = replace(FLOOD, task="phm")


def test_a_profile_tells_which_town_of_a_name_is_meant():
    (alone,) = PLACER.by_text(TEXT, [replace(FLOOD, facts=FACTS)])
    (known,) = PLACER.by_post(Post("1", TEXT, location="Lamar County, Texas"), [alone])
    assert [(each.place.country, each.facts[0].place.country) for each in (alone, known)] == [
        ("FR",) * 2,
        ("US",) * 2,
    ]


def test_a_negative_result_is_placed_only_if_its_task_looks_for_hazards_and_its_line_says_nothing_of_it():
    post = Post("1", TEXT, location="Lima, Peru")
    flood, ill = PLACER.by_post(post, [replace(each, positive=False) for each in (FLOOD, ILL)])
    assert (flood.place.country, ill.place) == ("PE", None)
    assert "place" not in flood.to_json()


def test_an_alert_holds_a_town_and_neither_the_coordinates_nor_the_profile():
    post = Post("1", TEXT, location="my flat in Leeds", lat=53.81234, lon=-1.56789)
    alert = make_alert(post, *PLACER.by_post(post, [ILL]))
    assert (alert["place"]["name"], alert["place"]["from"]) == ("Leeds", "post")
    assert not any(secret in json.dumps(alert) for secret in ("53.81", "1.567", "my flat"))


def test_only_the_results_inside_a_watched_area_are_kept_if_so_set():
    placer = Placer(PlaceSettings(watch=("Peru",), keep="inside"), TASKS)
    results = [
        placer.by_post(Post("1", TEXT, location=home), [ILL])[0] for home in ("Lima, Peru", "Leeds", None)
    ]
    negative = replace(ILL, positive=False)
    assert placer.watched([*results, negative]) == [results[0], negative]


def test_an_alerts_facts_fit_its_schema_and_show_in_the_terminal():
    alert = make_alert(Post("1", TEXT), *PLACER.by_text(TEXT, [replace(FLOOD, facts=FACTS)]))
    schema = json.loads((DATA / "alert.schema.json").read_text())
    jsonschema.validate(alert, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(alert | {"facts": [alert["facts"][1] | {"of": "houses"}]}, schema)
    assert render_alert(alert).plain.endswith(
        "(flood; 1,200 dead; rash from ibuprofen; cough; Paris, FR-IDF)"
    )


def test_texts_come_in_parts_of_limited_length_and_none_is_lost():
    texts = ["a" * size for size in (PART_CHARACTERS + 1, 0, 10, PART_CHARACTERS - 10, 1)]
    assert list(in_parts(texts)) == [texts[:1], texts[1:4], texts[4:]]
