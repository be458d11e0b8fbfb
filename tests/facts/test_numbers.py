import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.facts.grammar import grammar_of, plain
from monitor.facts.numbers import find_counts
from monitor.facts.words import find_words
from monitor.language_folders import read_entries, shipped_languages

NAMES = """- one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen; - - twenty thirty forty fifty sixty seventy eighty ninety"""
UNITS, TENS = map(str.split, NAMES.split(";"))


def counts(text, language="en"):
    grammar = grammar_of(language)
    return [
        each.value
        for each in find_counts([plain(word.term) for word in find_words(text, [], grammar)], grammar)
    ]


def spelled(number):
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{spelled(number // size)} {name}" + (
                f" {'and ' * (rest < 100)}{spelled(rest)}" if rest else ""
            )
    return (
        UNITS[number]
        if number < 20
        else TENS[number // 10] + (f"-{UNITS[number % 10]}" if number % 10 else "")
    )


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,200 or 1.200 or 1,20,000, 45.", [1200, 1200, 120_000, 45]),
        ("10k, 1.5K, 2 lakh, 1.2 million, 300+", [10_000, 1500, 200_000, 1_200_000, 300]),
        ("a dozen, two dozen, half a dozen, a hundred", [12, 24, 6, 100]),
        ("two and three, twelve five, twenty thirty, ten-two", [2, 3, 12, 5, 20, 30, 10, 2]),
        ("１２ and ٣", [12, 3]),
        ("dozens, hundreds, a few", []),
        ("7.8 at 3:36, 11 pm, $500, 40%, the 3rd, 0.125, ½, ²", []),
        ("in 2010 people died, 2010 dead", [2010]),
        ("9" * 5000, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_counts_are_read_as_people_write_them(text, values):
    assert counts(text) == values


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 999_999))
def test_any_count_reads_the_same_in_digits_and_in_words(number):
    assert counts(f"{number} and {number:,}; {spelled(number)} dead") == [number] * 3


@pytest.mark.parametrize(
    ("language", "text", "values"),
    [
        ("es", "1.200, 1 200, 1\u202f200, 1,5 mil, 2 mil 300, mil 200", [1200, 1200, 1200, 1500, 2300, 1200]),
        ("es", "doce, treinta y dos, DIECISEIS, ciento veinte, dos mil quinientos", [12, 32, 16, 120, 2500]),
        ("es", "un muerto, una persona, una docena, medio centenar, dos y tres", [1, 1, 12, 50, 2, 3]),
        ("es", "un sismo de 8,2 y magnitud 7 a las 5 del 19 de septiembre de 1985, 40 años", []),
        ("es", "más de 2000 muertos; covid-19 150 casos", [2000, 19, 150]),
        ("fr", "quatre-vingt-dix, quatre-vingt-dix-sept, soixante et onze, vingt et un", [90, 97, 71, 21]),
        (
            "fr",
            "deux cent quatre-vingts, mille cent, une dizaine, 19\xa0000, un mort",
            [280, 1100, 10, 19000, 1],
        ),
        ("fr", "un séisme à 14h30 le 3 mai, en 1999", []),
        ("de", "zweiundzwanzig, zweihundertdreissig, fuenf, einhundert, 1'200", [22, 230, 5, 100, 1200]),
        ("de", "ein Toter, eine Person, ein Dutzend, 1,2 Millionen", [1, 1, 12, 1_200_000]),
        ("de", "ein Beben der Stärke 6 um 4 Uhr am 3. Mai, seit 2002, ein 80-Jähriger, Jahrhundert", []),
        ("pt", "duas mil, mil e duzentos, cento e vinte e três, tres, um morto", [2000, 1200, 123, 3, 1]),
        ("pt", "um tremor às 5h em 2010", []),
        ("id", "1.200 dan 45, dua belas, twelve", [1200, 45]),
        ("en", "3 100 and a dead man", [3, 100]),
    ],
)
def test_each_language_has_its_own_way_with_counts(language, text, values):
    assert counts(text, language) == values


@pytest.mark.parametrize("language", shipped_languages())
def test_every_listed_number_is_read_as_its_value(language):
    listed = {
        word: int(head)
        for head, words in read_entries("numbers", language).items()
        if head.isdigit()
        for word in words
    }
    spelled = {word: [value] for word, value in listed.items() if word not in grammar_of(language).article}
    assert {word: counts(word, language) for word in spelled} == spelled
