"""On probabilities that are made up from marks, so with no tagger."""

import re
from functools import cache

import numpy as np
import pytest

from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import load_lexicon
from monitor.facts.clues import words_of
from monitor.facts.grammar import grammar_of
from monitor.facts.spans import TAGS, Tagged
from monitor.facts.terms import reaction_keywords
from monitor.facts.words import find_words
from monitor.training.tagging.marks import parse


@cache
def finder(language):
    sets = {name: load_lexicon(name, language) for name in ("drugs", "symptoms")}
    return KeywordFinder(sets | {"reactions": reaction_keywords(language)}, language)


def facts(line, *fields, language="en"):
    text, marks = parse(line)
    keywords = finder(language).find(text)
    words = find_words(text, keywords, grammar_of(language))
    chances = np.zeros((len(words), len(TAGS)), np.float32)
    for start, end, tag in marks:
        span = words_of(words, start, end)
        chances[span, TAGS.index(tag)] = chances[span.start, TAGS.index("first")] = 1
    found = Tagged(text, words, keywords, chances, grammar_of(language)).facts()
    assert all(fact.text == text[fact.start : fact.end] for fact in found)
    return [tuple(getattr(fact, field) for field in fields) for fact in found]


def test_places_that_touch_stay_apart_and_lose_their_signs_and_handles():
    line = "#[Athens|place] #[Greece|place] [New York, and|place] [@Paris|place] #[Lima|place]Quake"
    assert facts(line, "text") == [("Athens",), ("Greece",), ("New York",), ("Lima",)]


def test_a_surname_is_no_place_and_an_age_no_toll():
    assert facts("Anna [Leeds|place], [68|missing], missing in [York|place]", "text") == [("York",)]


def test_a_toll_is_a_whole_count_of_at_least_one():
    line = "[7.8|dead] quake: [twenty-five|dead] dead, [1,200|injured] hurt, [0|missing] missing, 40 homes"
    assert facts(line, "text", "count", "of") == [("twenty-five", 25, "dead"), ("1,200", 1200, "injured")]


def test_a_symptom_has_a_term_of_the_list_and_its_syndromes():
    line = (
        "no fever, [throwing|symptom] up, [throat really hurts|symptom], [thirty|symptom] [symptoms|symptom]"
    )
    assert facts(line, "text", "term", "syndromes") == [
        ("throwing up", "vomiting", ("gastrointestinal",)),
        ("throat really hurts", "sore throat", ("respiratory", "flu-like")),
    ]


@pytest.mark.parametrize(
    ("line", "pairs"),
    [
        ("advil is fine but [aleve|blamed] gave me a [rash|reaction]", [("rash", "naproxen")]),
        ("[aleve|blamed] and then advil, and a [rash|reaction]", [("rash", "naproxen")]),
        (
            "[advil|blamed] gave me [hives|reaction] and [aleve|blamed] a [rash|reaction]",
            [("hives", "ibuprofen"), ("rash", "naproxen")],
        ),
        (
            "[hives|reaction] from [advil|blamed] and a [rash|reaction] from [aleve|blamed]",
            [("hives", "ibuprofen"), ("rash", "naproxen")],
        ),
        ("aleve: [nausea and vomiting|reaction]", [("nausea", "naproxen"), ("vomiting", "naproxen")]),
        (
            "aleve: [pins and needles|reaction], can't [sleep|reaction]",
            [("tingling", "naproxen"), ("insomnia", "naproxen")],
        ),
        ("my [meds|blamed] ([aleve|blamed]) make me a [houseplant|reaction]", [(None, "naproxen")]),
        ("my [meds|blamed] make me [dizzy|reaction], aleve or not", [("dizziness", None)]),
        ("he caught [swine|reaction] flu", []),
    ],
)
def test_a_reaction_has_its_term_and_the_drug_that_is_blamed_for_it(line, pairs):
    assert facts(line, "term", "drug") == pairs


@pytest.mark.parametrize(
    ("language", "line", "places"),
    [
        ("en", "quake in [San|place] Isidro and [Santa|place] [Ana|place]", ["San Isidro", "Santa Ana"]),
        (
            "fr",
            "[l'Italie|place], [Saint|place]-Denis et la [Côte d'Ivoire|place]",
            ["Italie", "Saint-Denis", "Côte d'Ivoire"],
        ),
        ("pt", "feliz [natal|place] a quem mora em [natal|place] ou [Natal|place]", ["natal", "Natal"]),
    ],
)
def test_a_place_is_a_whole_name_and_no_ordinary_word(language, line, places):
    assert [text for (text,) in facts(line, "text", language=language)] == places


@pytest.mark.parametrize(
    ("language", "line"),
    [
        (
            "es",
            "[nauseas|reaction] por el [ibuprofeno] y [me duele la cabeza|reaction] con la [metformina]",
        ),
        (
            "fr",
            "[nausées|reaction] sous [ibuprofène] et [très mal à la tête|reaction] avec la [metformine]",
        ),
        (
            "de",
            "[Uebelkeit|reaction] von [Ibuprofen] und [Dauerkopfschmerzen|reaction] von [Metformin]",
        ),
        (
            "pt",
            "o [ibuprofeno] dá [enjoo|reaction] mas a [metformina] deixa a [cabeça doendo|reaction]",
        ),
    ],
)
def test_reactions_have_the_same_terms_and_drugs_in_every_language(language, line):
    line = re.sub(r"\[(\w+)\]", r"[\1|blamed]", line)
    assert facts(line, "term", "drug", language=language) == [
        ("nausea", "ibuprofen"),
        ("headache", "metformin"),
    ]
