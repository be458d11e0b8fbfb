from collections import Counter

import pytest

from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon, syndromes_of, word_classes
from monitor.errors import UserError


@pytest.fixture(scope="module")
def finder():
    return KeywordFinder({name: load_lexicon(name) for name in BUILT_IN})


@pytest.mark.parametrize(
    ("name", "text", "term"),
    [
        ("diseases", "down with influenza", "flu"),
        ("diseases", "Alzheimers", "alzheimer's"),
        ("diseases", "she is diabetic", "diabetes"),
        ("diseases", "caught a cold", "common cold"),
        ("hazards", "#NepalQuake", "earthquake"),
        ("hazards", "death toll rises", "casualties"),
        ("hazards", "300+ dead", "casualties"),
        ("drugs", "Zoloft", "sertraline"),
        ("drugs", "xannies", "alprazolam"),
        ("drugs", "on steroids", "steroid"),
        ("drugs", "venlafaxin", "venlafaxine"),
        ("drugs", "dihydrocodein", "dihydrocodeine"),
        ("drugs", "Nicorette", "nicotine"),
        ("drugs", "Percocet", "acetaminophen with oxycodone"),
        ("drugs", "oxycodone/acetaminophen", "acetaminophen with oxycodone"),
        ("drugs", "Clavulanate-Amoxicillin", "amoxicillin with clavulanate"),
        ("drugs", "Stalevo", "carbidopa with entacapone and levodopa"),
        ("drugs", "Tylenol PM", "acetaminophen with diphenhydramine"),
        ("drugs", "oxycontin", "oxycodone"),
        ("symptoms", "my throat hurts", "sore throat"),
    ],
)
def test_a_form_leads_to_its_canonical_term(finder, name, text, term):
    assert [mention.term for mention in finder.find(text) if mention.concept == name] == [term]


def test_an_everyday_post_holds_no_keyword(finder):
    assert finder.find("New caps! It sits in the cold with my oats, so plan B is a sonata, I guess") == []


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_form_belongs_to_two_terms(name):
    forms = Counter(form for keyword in load_lexicon(name) for form in {keyword.term, *keyword.forms})
    assert [form for form, count in forms.items() if count > 1] == []


def test_no_drug_is_a_first_name_or_a_common_word(finder):
    words = frozenset().union(*word_classes("names").values(), *word_classes("people").values())
    found = {word for word in words for mention in finder.find(word) if mention.concept == "drugs"}
    assert found <= {"medication", "medicine"}


def test_two_drugs_that_are_only_listed_together_are_no_combination(finder):
    found = [mention.term for mention in finder.find("oxycodone and acetaminophen, codeine")]
    assert found == ["oxycodone", "acetaminophen", "codeine"]


def test_a_symptom_belongs_to_several_syndromes_to_one_or_to_none():
    found = [syndromes_of(term) for term in ("cough", "vomiting", "insomnia", "sertraline")]
    assert found == [("respiratory", "flu-like"), ("gastrointestinal",), (), ()]


def test_every_term_of_a_syndrome_is_a_symptom():
    symptoms = {keyword.term for keyword in load_lexicon("symptoms")}
    assert frozenset().union(*word_classes("syndromes").values()) - symptoms == set()


def test_the_drug_list_holds_thousands():
    assert len(load_lexicon("drugs")) > 2000


def test_an_unknown_list_is_refused_with_the_choices():
    with pytest.raises(UserError, match="diseases, hazards, drugs"):
        load_lexicon("names")
