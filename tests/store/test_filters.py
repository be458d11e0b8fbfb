import json
import random

import pytest

from monitor.detection.task import load_task
from monitor.language_folders import language_folder
from monitor.store.alerts import StoredAlerts
from monitor.store.filters import Filter
from monitor.store.keys import signature, words_in
from tests.store.stored import Store, alert, fact

DENVER = {"name": "Denver", "country": "US", "region": "US-CO"}
REACTIONS = [fact("reaction", "lightheaded", term="dizziness"), fact("reaction", "awake", term="insomnia")]


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    kept = Store(tmp_path_factory.mktemp("varied"))
    kept.keep(
        alert(1, "Émile can’t shake the flu 🤒", at=100, place=DENVER),
        alert(2, "Lightheaded on sertraline, 100% sure", "sertraline", "adr", facts=REACTIONS, serious=True),
        alert(3, "Two killed in the quake", "casualties", "crisis", place={"name": "Nepal", "country": "NP"}),
        alert(4, "Influenza has me vomiting, 头很痛", at=200),
        alert(5, "Coughing all night", "cough", "symptoms"),
    )
    return kept


@pytest.mark.parametrize(
    ("only", "found"),
    [
        ({"task": "phm", "term": "FLU", "text": ""}, "14"),
        ({"term": "influenza"}, "14"),
        ({"term": "fl"}, ""),
        ({"term": "zoloft"}, "2"),
        ({"term": "earthquake"}, "3"),
        ({"term": "respiratory"}, "5"),
        ({"reaction": "dizzy"}, "2"),
        ({"reaction": "can’t sleep"}, "2"),
        ({"reaction": "flu"}, ""),
        ({"place": "us"}, "1"),
        ({"place": "US-CO"}, "1"),
        ({"place": "denver"}, "1"),
        ({"place": "Denver, Colorado"}, "1"),
        ({"place": "Denver, Texas"}, ""),
        ({"serious": True}, "2"),
        ({"status": "open", "start": 100, "end": 200}, "1"),
        ({"status": "seen"}, ""),
        ({"text": "shake emile"}, "1"),
        ({"text": "shake zebra"}, ""),
        ({"text": "can't"}, "1"),
        ({"text": "flu"}, "14"),
        ({"text": "sure Zoloft dizzy"}, "2"),
        ({"text": "ligh"}, "2"),
        ({"text": "lighthouse"}, ""),
        ({"text": "🤒"}, "1"),
        ({"text": "痛"}, "4"),
        ({"text": "%"}, "2"),
        ({"text": "x' OR 1=1 --"}, ""),
        ({"text": "flu " * 50}, "14"),
    ],
)
def test_a_filter_finds_what_a_person_means(varied, only, found):
    assert varied.found(**only) == found


def test_the_synonyms_of_a_language_are_known_only_while_it_is_watched(varied):
    watching = StoredAlerts(varied.state, [load_task("phm", ["en", "fr"])])
    wanted = (Filter(term="toux"), Filter(text="Toux"), Filter(reaction="vertiges"))
    assert [len(watching.latest(only)) for only in wanted] == [1, 1, 1]
    assert varied.found(term="toux") == ""


def test_a_report_of_harm_is_found_by_the_hazard_that_it_names_in_its_own_language(kept):
    report = alert(1, "Zwei Tote nach dem Erdbeben", "casualties", "crisis")
    report["post"]["lang"] = "de"
    kept.keep(report)
    assert kept.found(term="earthquake") == "1"


def test_alerts_are_found_by_language_and_one_with_no_tag_is_english(kept):
    made = [alert(n, f"flu {n}") for n in range(4)]
    for each, tag in zip(made, ("es", "en_GB", "es-MX"), strict=False):
        each["post"]["lang"] = tag
    kept.keep(*made)
    assert [kept.found(language=code) for code in ("es", "en", "fr")] == ["02", "13", ""]
    assert sorted(kept.alerts.languages()) == [("phm", "en"), ("phm", "es")]


def test_a_tasks_own_synonyms_are_known(kept, tmp_path):
    (tmp_path / "own.yaml").write_text("concepts: {fault: {outage: [blackout]}}")
    kept.keep(alert(1, "Another outage", "outage", "own"))
    assert StoredAlerts(kept.state, [load_task(tmp_path / "own.yaml")]).latest(Filter(term="blackouts"))


def test_every_post_is_found_by_any_of_its_words_and_their_beginnings(kept):
    chance = random.Random(0)
    lines = (language_folder() / "examples/adr.jsonl").read_text("utf-8").splitlines()
    made = [alert(n, json.loads(line)["text"]) for n, line in enumerate(chance.sample(lines, 100))]
    kept.keep(*made)
    for each in made:
        words = chance.choices(words_in(each["post"]["text"]), k=3)
        typed = " ".join(word[: chance.randint(4, 9)] for word in words)
        assert kept.alerts.latest(Filter(text=typed, ids=[each["id"]])), typed


def test_stored_signatures_stay_valid():
    assert signature(["thermometer"], ["term:flu"]) == [
        0x200000020,
        0x4100000000000000,
        0x103000200,
        0x0,
        0x20002018008000,
        0x0,
        0x800000400000,
        0x400,
    ]
