"""Counts as people write them: 45, 1,200, 1.5k, twenty-five, two dozen."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_UNITS += " seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {name: value for value, name in enumerate(_UNITS.split(), 1)}
_VALUES |= {name: 10 * value for value, name in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "lakh": 100_000, "million": 1_000_000}
# In threes, by commas or by points, or in India's way: 1,20,000.
_WHOLE = re.compile(r"\d{1,9}|[1-9]\d{0,2}(?:(?:,\d{2,3})?,\d{3}|(?:\.\d{3}){1,2})")
_DECIMAL = re.compile(r"\d{1,3}\.\d{1,2}")
_NO_COUNT_BEFORE = frozenset("$£€₹")
_NO_COUNT_AFTER = frozenset({"%", "percent", "st", "nd", "rd", "th", "am", "pm", "a.m.", "p.m."})


class Count(NamedTuple):
    """The words from `first` up to `last` spell `value`."""

    first: int
    last: int
    value: int


def find_counts(words: Sequence[str]) -> Iterator[Count]:
    """Of words in lower case. A decimal, a time, a price, a share or a rank is no count.

    >>> [each.value for each in find_counts("two hundred and six or 1.5 k at 6.1".split())]
    [206, 1500]
    """
    at = 0
    while at < len(words):
        value, end = _read(words, at)
        is_priced = at > 0 and words[at - 1] in _NO_COUNT_BEFORE
        if value is not None and not is_priced and _word(words, end) not in _NO_COUNT_AFTER:
            yield Count(at, end, value)
        at = max(end, at + 1)


def _read(words: Sequence[str], at: int) -> tuple[int | None, int]:
    """The number that starts here, if one does, and the place after it."""
    word = words[at]
    if word[0].isdecimal():
        scale = _SCALES.get(_word(words, at + 1))
        if scale and _DECIMAL.fullmatch(word):
            return round(float(word) * scale), at + 2
        if not _WHOLE.fullmatch(word):
            return None, at + 1
        return int(re.sub("[,.]", "", word)) * (scale or 1), at + 1 + bool(scale)
    if word == "half" and list(words[at + 1 : at + 3]) == ["a", "dozen"]:
        return 6, at + 3
    if word == "a" and _word(words, at + 1) in _SCALES.keys() - {"k"}:
        return _spelled(words, at + 1, 1)
    return _spelled(words, at + 1, _VALUES[word]) if word in _VALUES else (None, at + 1)


def _spelled(words: Sequence[str], at: int, value: int) -> tuple[int, int]:
    """Goes on from a first word for as long as each next one fits into the number so far."""
    done, largest = 0, float("inf")
    while True:
        step = 1 + (_word(words, at) == "-" or (_word(words, at) == "and" and value % 100 == 0))
        word = _word(words, at + step - 1)
        room = 100 if value % 100 == 0 else 10 if value % 10 == 0 and value % 100 > 10 else 0
        if _VALUES.get(word, room) < room:
            value += _VALUES[word]
        elif 0 < value < 100 and word in ("dozen", "hundred"):
            value *= _SCALES[word]
        elif value and 1000 <= _SCALES.get(word, 0) < largest:
            done, value, largest = done + value * _SCALES[word], 0, _SCALES[word]
        else:
            return done + value, at
        at += step


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if at < len(words) else ""
