"""One rough rule of inflection, for a language that has no rules of its own here.

A word may grow by a short ending, in place of its last vowels or after them: the longer the word, the longer
the ending. It lets in some words that are merely alike, which the model then has to tell apart.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_SHORTEST = 3
_LONGEST_ENDING = 5
# Latin, Greek and Cyrillic vowels without their accents, the soft sign, and Devanagari's vowel signs.
_LAST_VOWELS = re.compile(rf"(?<=.{{{_SHORTEST}}})[aeiouyαεηιουωаеиіоуыэюяь\u093e-\u094c]{{1,2}}$")
# Hebrew and Arabic letters: these scripts join articles and prepositions to the front of a word.
_PREFIXED = re.compile(r"[\u05d0-\u06ff]")
_LONGEST_PREFIX = 3


class Stem(NamedTuple):
    """Letters that stay, and how many more there may be before and after them."""

    letters: str
    before: int
    after: int


def stems(word: str) -> Iterator[Stem]:
    """The whole of an unaccented word, and then, if it ends in vowels, the part before them.

    >>> [(stem.letters, stem.after) for stem in stems("demam")], [stem.letters for stem in stems("luka")]
    ([('demam', 4)], ['luka', 'luk'])
    """
    if len(word) < _SHORTEST:
        yield Stem(word, 0, 0)
        return
    before = _LONGEST_PREFIX if _PREFIXED.match(word) else 0
    yield Stem(word, before, min(len(word) - 1, _LONGEST_ENDING))
    if vowels := _LAST_VOWELS.search(word):
        yield Stem(word[: vowels.start()], before, min(vowels.start() - 2, _LONGEST_ENDING))


def following(first: Stem, words: Sequence[str]) -> Iterator[tuple[re.Pattern[str], int]]:
    """What follows a phrase's first stem, up to each stem of its last word, and that one's longest ending."""
    between = "".join(
        f"(?>(?:{'|'.join(_start(stem) + _letters(stem.after) for stem in stems(word))}) )"
        for word in words[:-1]
    )
    for last in stems(words[-1]):
        yield re.compile(f"{_letters(first.after)} {between}{_start(last)}"), last.after


def _start(stem: Stem) -> str:
    return _letters(stem.before) + re.escape(stem.letters)


def _letters(most: int) -> str:
    return f"[^ .,;:!?]{{0,{most}}}"
