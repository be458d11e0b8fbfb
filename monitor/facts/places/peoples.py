"""Words such as "Peruvian", which name no place but point to one."""

import re
from functools import cache
from typing import NamedTuple

from monitor.concepts.notation import plain_forms
from monitor.facts.grammar import Grammar
from monitor.facts.places.spelling import key
from monitor.language_folders import read_entries


class _Demonyms(NamedTuple):
    """`pattern` finds each word that may be one, with the next word if that may be its second half."""

    codes: dict[str, str]
    pattern: re.Pattern[str]


@cache
def _demonyms(grammar: Grammar) -> _Demonyms:
    """A language that lists them all with a capital has none without."""
    listed = read_entries("demonyms", grammar.language)
    words = {word: code for code, own in listed.items() for written in own for word in plain_forms(written)}
    codes = {key(word) + ending: code for ending in ("", "s") for word, code in words.items()}
    word = r"[A-Z]\w{3,}" if all(word[0].isupper() for word in words) else r"\w{4,}"
    return _Demonyms(codes, re.compile(rf"\b(?=({word})( {word})?)(?:\w+)"))


def is_demonym(word: str, grammar: Grammar) -> bool:
    return key(word) in _demonyms(grammar).codes


def areas_of_peoples(text: str, grammar: Grammar) -> set[str]:
    """The codes of the countries and regions whose people the text names."""
    (codes, pattern), found, skip = _demonyms(grammar), set(), False
    for first, second in pattern.findall(text):
        pair = codes.get(key(first + second)) if second else None
        if not skip and (code := pair or codes.get(key(first))):
            found.add(code)
        skip = pair is not None
    return found
