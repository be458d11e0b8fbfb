import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.facts.grammar import grammar_of, plain
from monitor.facts.numbers import find_counts
from monitor.facts.words import find_words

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
