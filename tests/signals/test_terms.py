import pytest

from monitor.concepts.lexicon import load_lexicon
from monitor.detection.task import load_task
from monitor.signals.terms import HARMS, Terms


@pytest.mark.parametrize(
    ("text", "evidence", "term"),
    [
        ("Three injured in the quake", "injuries", "earthquake"),
        ("Three injured, two missing", "injuries", "injuries"),
        ("After the storm, the flood took his house", "flood", "flood"),
    ],
)
def test_a_report_counts_under_the_hazard_and_under_the_harm_only_if_it_names_none(text, evidence, term):
    assert Terms({"crisis": load_task("crisis")}).of("crisis", text, [None, evidence]) == term


def test_every_harm_is_a_term_of_the_hazard_list():
    assert {keyword.term for keyword in load_lexicon("hazards")} >= HARMS
