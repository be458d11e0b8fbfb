import pytest

from monitor.concepts.lexicon import load_lexicon
from monitor.detection.task import load_task
from monitor.signals.terms import HARMS, Terms, overlapping

TERMS = Terms({name: load_task(name) for name in ("phm", "crisis", "symptoms")})


@pytest.mark.parametrize(
    ("text", "evidence", "terms"),
    [
        ("Three injured in the quake", ["injuries"], ["earthquake"]),
        ("Three injured, two missing", ["injuries", "missing people"], ["injuries"]),
        ("After the storm, the flood left two injured", ["injuries", "flood"], ["flood"]),
    ],
)
def test_a_report_counts_under_the_hazard_and_under_the_harm_only_if_it_names_none(text, evidence, terms):
    assert TERMS.of("crisis", text, [("person", None), *(("hazard", term) for term in evidence)]) == terms


def test_the_hazard_behind_a_harm_is_found_in_any_watched_language():
    terms = Terms({"crisis": load_task("crisis", ["en", "de"])})
    assert terms.of("crisis", "Drei Verletzte nach Erdbeben", [("hazard", "injuries")]) == ["earthquake"]


def test_a_report_counts_under_every_term_of_its_first_keyword_concept():
    assert TERMS.of("phm", "", [("a", "flu"), ("a", "cough"), ("b", "advil")]) == ["flu", "cough"]


def test_symptoms_count_once_under_each_of_their_syndromes():
    counted = TERMS.of("symptoms", "", [("symptom", term) for term in ("nausea", "vomiting", "rash")])
    assert counted == ["nausea", "vomiting", "rash", "gastrointestinal"]


def test_a_symptom_and_its_syndrome_are_no_measure_of_each_others_traffic():
    assert overlapping("nausea") == {"gastrointestinal"}
    assert overlapping("respiratory") > {"cough", "flu-like"}
    assert not overlapping("measles")


def test_every_harm_is_a_term_of_the_hazard_list():
    assert {keyword.term for keyword in load_lexicon("hazards")} >= HARMS
