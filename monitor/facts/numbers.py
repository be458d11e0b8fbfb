"""Counts as people write them: 45, 1,200, 1.5k, twenty-five, two dozen."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from monitor.concepts.spelling import spellings
from monitor.facts.grammar import Grammar, plain
from monitor.language_folders import read_entries

# In threes, by commas, points or gaps, or in India's way: 1,20,000.
_WHOLE = re.compile(r"\d{1,9}|[1-9]\d{0,2}(?:(?:,\d{2,3})?,\d{3}|(?:[.\s']\d{3}){1,2})")
_DECIMAL = re.compile(r"\d{1,3}[.,]\d{1,2}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_HUNDREDS = re.compile(r"[1-9]\d\d")
_CURRENCIES = frozenset("$£€₹")


class Count(NamedTuple):
    """The words from `first` up to `last` spell `value`."""

    first: int
    last: int
    value: int


def find_counts(words: Sequence[str], grammar: Grammar) -> list[Count]:
    """Of `plain` words. A decimal, a time, a year, a price, a share or a rank is no count.

    >>> from monitor.facts.grammar import grammar_of
    >>> [each.value for each in find_counts("two hundred and six or 1.5 k at 6.1".split(), grammar_of("en"))]
    [206, 1500]
    """
    return list(_numerals(grammar).counts(words))


class _Numerals:
    """A language's words for counts. A scale, such as "hundred", multiplies the number before it."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        listed = {
            (head, plain(spelling))
            for head, words in read_entries("numbers", grammar.language).items()
            for word in words
            for spelling in spellings(word, grammar.language, inflected=False)
        }
        self._values = {word: int(head) for head, word in listed if head.isdigit()}
        self._scales = {word: int(head[1:]) for head, word in listed if head.startswith("x")}
        self._phrases = {word.rsplit(" ", cut)[0] for word in self._values for cut in range(1, 4)}
        self._starts = {*self._phrases, *self._values, *map(plain, grammar.article.listed)}
        parts = sorted(self._values.keys() | self._scales.keys(), key=len, reverse=True)
        self._part = re.compile("|".join(parts) or "(?!)")

    def counts(self, words: Sequence[str]) -> Iterator[Count]:
        end = 0
        for at, word in enumerate(words):
            if at >= end and (word in self._starts or word[:1].isdecimal() or self._part.match(word)):
                value, end = self._digits(words, at) if word[0].isdecimal() else self._letters(words, at)
                if value is not None and self._counts_something(words, at, end):
                    yield Count(at, end, value)

    def _counts_something(self, words: Sequence[str], at: int, end: int) -> bool:
        grammar, before, after = self._grammar, _word(words, at - 1), _word(words, end)
        if before in _CURRENCIES or after == "%":
            return False
        if self._is_victim(after):
            return True
        is_year = before in grammar.before_a_year and _YEAR.fullmatch(words[at])
        is_unit = after in grammar.after_no_count or " ".join(words[end : end + 2]) in grammar.after_no_count
        is_article = end == at + 1 and words[at] in grammar.article
        return not (is_year or is_unit or is_article or before in grammar.before_no_count)

    def _is_victim(self, word: str) -> bool:
        grammar = self._grammar
        return any(word in each for each in (grammar.victim, grammar.dead, grammar.injured, grammar.missing))

    def _digits(self, words: Sequence[str], at: int) -> tuple[int | None, int]:
        """The number that starts here, if one does, and the place after it."""
        word, after = words[at], _word(words, at + 1)
        scale = 1000 if after in self._grammar.thousands else self._scales.get(after)
        if scale and _DECIMAL.fullmatch(word):
            return round(float(word.replace(",", ".")) * scale), at + 2
        if not _WHOLE.fullmatch(word):
            return None, at + 1
        value = int(re.sub(r"\D", "", word))
        return _with_hundreds(words, at + 2, value * scale) if scale else (value, at + 1)

    def _letters(self, words: Sequence[str], at: int) -> tuple[int | None, int]:
        if words[at] in self._grammar.article and _word(words, at + 1) in self._scales:
            return self._spelled(words, at + 1, 1)
        value, end = self._value(words, at)
        if value:
            return _with_hundreds(words, *reversed(self._spelled(words, end, value)))
        # As in zweihundertdreißig.
        parts = self._part.findall(words[at])
        if len(parts) > 1 and "".join(parts) == words[at] and self._scales.keys() & parts:
            value, end = self._letters(parts, 0)
            return value if end == len(parts) else None, at + 1
        return None, at + 1

    def _value(self, words: Sequence[str], at: int) -> tuple[int | None, int]:
        """Of the longest listed word or phrase that starts here, with or without hyphens."""
        phrase, end = _word(words, at), at + 1
        found = self._values.get(phrase), end
        while phrase in self._phrases and end < len(words):
            end += 1 + (words[end] == "-")
            phrase += f" {_word(words, end - 1)}"
            found = (self._values[phrase], end) if phrase in self._values else found
        return found

    def _spelled(self, words: Sequence[str], at: int, value: int) -> tuple[int, int]:
        """Goes on from a first word for as long as each next one fits into the number so far."""
        done, value, largest = (value, 0, value) if value >= 1000 else (0, value, 10**12)
        while True:
            joint = self._grammar.after_tens if value % 100 else self._grammar.after_hundreds
            start = at + (_word(words, at) == "-" or _word(words, at) in joint)
            (more, end), scale = self._value(words, start), self._scales.get(_word(words, start), 0)
            if more and more < _room(value):
                value, at = value + more, end
            elif 0 < value < 100 and 0 < scale < 1000:
                value, at = value * scale, start + 1
            elif value and 1000 <= scale < largest:
                done, value, largest, at = done + value * scale, 0, scale, start + 1
            else:
                return done + value, at


_numerals = cache(_Numerals)


def _room(value: int) -> int:
    """What is added to a number must be less than this: after twenty, less than ten."""
    return 1000 if not value else 100 if value % 100 == 0 else 10 * (value % 10 == 0 and value % 100 > 10)


def _with_hundreds(words: Sequence[str], at: int, value: int) -> tuple[int, int]:
    """Mexican papers write 2,500 as "2 mil 500"."""
    goes_on = value % 1000 == 0 and _HUNDREDS.fullmatch(_word(words, at))
    return (value + int(words[at]), at + 1) if goes_on else (value, at)


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if 0 <= at < len(words) else ""
