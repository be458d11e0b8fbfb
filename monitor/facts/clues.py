"""What the tagger knows of a word beside its vector.

The encoder sees no capitals, reads every medicine as one word, and has never met most towns.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from monitor.concepts.folding import bare
from monitor.concepts.mention import Mention
from monitor.facts.fact import HARMS
from monitor.facts.grammar import Grammar, plain
from monitor.facts.numbers import find_counts
from monitor.facts.places import begins_a_name, is_demonym, prominence
from monitor.facts.words import IN_HASHTAG, MARKUP

KEYWORD_SETS = ("drugs", "symptoms", "reactions", "diseases", "hazards")
LONGEST_NAME = 4

# A word has the first of these that it fits.
_SHAPES = {
    "year": r"(?:19|20)\d\d",
    "digits": r"\d+",
    "thousands": r"\d+(?:[,.\s']\d{3})+",
    "decimal or time": r"\d.*",
    "stop": r"[.!?…]+",
    "comma": r",+",
    "sign": r"\W.*|_+",
}
_SHAPE = re.compile("|".join(f"({pattern})" for pattern in _SHAPES.values()))
_CASE = ("lower", "capital", "upper", "two capitals", "post in lower case", "post in capitals")
_SIZES = (1, 4, 5, 6, 7)
_GAZETTEER = (*(f"place of size {size}" for size in _SIZES), "starts a name", "continues a name", "demonym")
CLUES = (*_SHAPES, *HARMS, *_CASE, *_GAZETTEER, *KEYWORD_SETS, "count", "opens", "glued", IN_HASHTAG, MARKUP)
_COLUMN = {name: column for column, name in enumerate(CLUES)}
GAZETTEER_COLUMNS = [_COLUMN[name] for name in _GAZETTEER[:-1]]
# The clues that a language with no folder lacks.
LIST_COLUMNS = [_COLUMN[name] for name in (*HARMS, "demonym", *KEYWORD_SETS[1:])]


def find_clues(words: Sequence[Mention], keywords: Sequence[Mention], grammar: Grammar) -> NDArray[np.bool_]:
    """A row for each word, and a column for each of CLUES."""
    spelled = [word.term or "" for word in words]
    rows = bytearray().join([_of_word(word, grammar) for word in spelled])
    for row, name in (*_of_position(words), *_of_names(spelled, grammar)):
        rows[row * len(CLUES) + _COLUMN[name]] = True
    small, capital, upper = (rows[_COLUMN[case] :: len(CLUES)].count(True) for case in _CASE[:3])
    clues = np.frombuffer(rows, bool).reshape(-1, len(CLUES))
    for keyword in keywords:
        clues[words_of(words, keyword.start, keyword.end), _COLUMN[keyword.concept]] = True
    for count in find_counts(list(map(plain, spelled)), grammar):
        clues[count.first : count.last, _COLUMN["count"]] = True
    clues[:, _COLUMN["post in lower case"]] = capital + upper <= 1
    clues[:, _COLUMN["post in capitals"]] = capital + upper > 2 * small
    return clues


def find_names(words: Sequence[str], grammar: Grammar) -> Iterator[tuple[slice, float]]:
    """The longest name of the gazetteer at each word that no earlier one covers, and its prominence."""
    first = 0
    while first < len(words):
        longest, size = first + 1, 0.0
        for last in range(first + 1, min(first + LONGEST_NAME, len(words)) + 1):
            word = words[last - 1]
            if word[0].isalpha():
                if (found := _as_a_name(" ".join(words[first:last]), grammar)) is None:
                    break
                if found:
                    longest, size = last, found
            elif last == first + 1 or word not in ("-", ".", "'s"):
                break
        if size and not (longest == first + 1 and bare(words[first]) in grammar.ordinary):
            yield slice(first, longest), size
        first = longest


def words_of(words: Sequence[Mention], start: int, end: int) -> slice:
    """The words that a stretch of the post touches."""
    first = bisect_right(words, start, key=lambda word: word.end)
    return slice(first, bisect_left(words, end, first, key=lambda word: word.start))


@lru_cache(50_000)
def _as_a_name(name: str, grammar: Grammar) -> float | None:
    """Its prominence, or None if no more words would make a name of it either."""
    return prominence(name, grammar) if begins_a_name(name, grammar) else None


@lru_cache(20_000)
def _of_word(word: str, grammar: Grammar) -> bytes:
    """Its row, as far as the word alone tells."""
    shape = _SHAPE.fullmatch(plain(word))
    columns = [shape.lastindex - 1] if shape and shape.lastindex else []
    if word[0].isalpha():
        columns += [_COLUMN[harm] for harm in HARMS if plain(word) in getattr(grammar, harm)]
        letters = len(word.replace(".", ""))
        upper = "two capitals" if letters == 2 else "upper" if letters > 2 else "capital"
        columns.append(_COLUMN[upper if word.isupper() else "lower" if word.islower() else "capital"])
        columns += [_COLUMN["demonym"]] * is_demonym(word, grammar)
    row = bytearray(len(CLUES))
    for column in columns:
        row[column] = True
    return bytes(row)


def _of_position(words: Sequence[Mention]) -> Iterator[tuple[int, str]]:
    for row, word in enumerate(words):
        if not row or (words[row - 1].term or "")[0] in ".!?:…" or words[row - 1].concept == MARKUP:
            yield row, "opens"
        if row and words[row - 1].end == word.start:
            yield row, "glued"
        if word.concept in (IN_HASHTAG, MARKUP):
            yield row, word.concept


def _of_names(words: Sequence[str], grammar: Grammar) -> Iterator[tuple[int, str]]:
    for span, size in find_names(words, grammar):
        for row in range(span.start, span.stop):
            yield from ((row, f"place of size {least}") for least in _SIZES if size >= least)
            if span.stop > span.start + 1:
                yield row, "continues a name" if row > span.start else "starts a name"
