"""What must hold of every language's folder. A new folder is tested with no change here."""

import json
import re
import unicodedata
from collections import defaultdict
from functools import cache

import pytest

from monitor.concepts.folding import fold
from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon, word_classes
from monitor.concepts.notation import NUMBER, expand, parse
from monitor.language_folders import BASE_LANGUAGE, language_folder, read_entries, shipped_languages

pytestmark = pytest.mark.parametrize("language", shipped_languages()[1:])
LISTS = {"phm": "diseases", "symptoms": "symptoms", "adr": "drugs", "intake": "drugs", "crisis": "hazards"}


@cache
def finder(language):
    return KeywordFinder({name: load_lexicon(name, language) for name in BUILT_IN}, language)


def test_it_has_every_list(language):
    assert all(read_entries(name, language) for name in (*BUILT_IN, "reactions", "numbers", "plurals"))
    assert set(word_classes("people", language)) == {"pronoun", "first person", "title", "person"}
    assert set(word_classes("everyday", language)) == {"everyday"}


@pytest.mark.parametrize(
    ("name", "of"),
    [
        ("diseases", ["diseases"]),
        ("symptoms", ["symptoms"]),
        ("hazards", ["hazards"]),
        ("reactions", ["reactions", "symptoms", "diseases"]),
    ],
)
def test_its_heads_are_known_terms(language, name, of):
    known = {head for each in of for head in read_entries(each, BASE_LANGUAGE)}
    assert set(read_entries(name, language)) - known == set()


def test_a_new_drug_is_not_one_that_english_has_under_another_name(language):
    english = load_lexicon("drugs")
    others = {form for drug in english for form in drug.forms} - {drug.term for drug in english}
    assert others.intersection(drug.term for drug in load_lexicon("drugs", language)) == set()


def test_the_words_that_are_not_drugs_match_none(language):
    ordinary = read_entries("drugs", language).get("not", ())
    assert [
        word for word in ordinary for each in finder(language).find(word) if each.concept == "drugs"
    ] == []


@pytest.mark.parametrize("name", [*BUILT_IN, "reactions", "people"])
def test_its_notation_is_valid(language, name):
    def is_valid(words):
        inner = words.removeprefix(NUMBER).removesuffix(NUMBER)
        is_plain = words == unicodedata.normalize("NFC", words).lower().strip()
        return is_plain and not re.search(r"[()|*=<>,:]", inner)

    forms = (
        form for words in read_entries(name, language).values() for word in words for form in expand(word)
    )
    assert [form for form in forms if not is_valid(parse(form).words)] == []


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_form_belongs_to_two_terms(language, name):
    terms = defaultdict(set)
    for keyword in load_lexicon(name, language):
        for form in keyword.forms:
            terms[fold(form)].add(keyword.term)
    assert {form: own for form, own in terms.items() if len(own) > 1} == {}


def test_no_word_for_a_person_is_a_drug(language):
    found = {word: finder(language).find(word) for word in word_classes("people", language)["person"]}
    assert [word for word, own in found.items() if any(each.concept == "drugs" for each in own)] == []


def test_no_everyday_word_or_pronoun_is_a_keyword(language):
    words = word_classes("everyday", language)["everyday"] | word_classes("people", language)["pronoun"]
    assert [word for word in words if finder(language).find(word)] == []


@pytest.mark.parametrize("task", LISTS)
def test_nearly_every_example_holds_a_keyword_of_its_task(language, task):
    lines = (language_folder(language) / "examples" / f"{task}.jsonl").read_bytes().splitlines()
    found = (finder(language).find(json.loads(line)["text"]) for line in lines)
    assert sum(any(each.concept == LISTS[task] for each in own) for own in found) >= 0.95 * len(lines)
