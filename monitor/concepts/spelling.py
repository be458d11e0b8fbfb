"""The ways one keyword gets typed, by the rules in its language's spelling.txt and plurals.txt."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from monitor.concepts.folding import fold
from monitor.concepts.lettering import plain_letters
from monitor.concepts.notation import NUMBER, plain_forms
from monitor.language_folders import BASE_LANGUAGE, read_entries

_SHORT_TAIL = re.compile(r" [a-z]{1,2}$")


@dataclass(frozen=True)
class Rules:
    """`counts` fill in `<number>`. `typed` has what else is typed for a letter, as "ae" for "ä".

    `plurals` pairs a word's ending with those of its plurals; the first that fits is used.
    """

    counts: tuple[str, ...]
    typed: tuple[tuple[str, str], ...]
    plurals: tuple[tuple[re.Pattern[str], tuple[str, ...]], ...]
    keeps_accents: bool


@cache
def rules_of(language: str) -> Rules:
    """A language with no folder has only digits for counts, and no other rule."""
    spelling = read_entries("spelling", language)
    counts = spelling.get("count") or [
        form
        for words in read_entries("numbers", language).values()
        for word in words
        for form in plain_forms(word)
    ]
    return Rules(
        (*"0123456789", *map(fold, counts)),
        tuple(
            (pair.partition("=")[0], pair.partition("=")[2].strip('"')) for pair in spelling.get("typed", ())
        ),
        tuple((re.compile(ending), own) for ending, own in read_entries("plurals", language).items()),
        "kept" in spelling.get("accents", ()),
    )


def spellings(form: str, language: str = BASE_LANGUAGE, inflected: bool = True) -> list[str]:
    """A keyword's folded spellings, the one given first; none for a blank keyword."""
    rules = rules_of(language)
    given = " ".join(fold(plain_letters(form)).split())
    if not given:
        return []
    found = [given]
    if NUMBER in given:
        return _as_typed([given.replace(NUMBER, count) for count in rules.counts], rules)
    if not given.isascii():
        found += [
            unicodedata.normalize("NFC", given),
            unicodedata.normalize("NFD", given),
            fold(given.upper()),
        ]
    if "'" in given:
        found += [given.replace("'", mark) for mark in ("", "&#39;", "&#x27;", "&apos;")]
    if "&" in given:
        found.append(given.replace("&", "&amp;"))
    if inflected and len(given) > 2:
        found += _plurals(given, rules)
    found = _as_typed(found, rules)
    # Run together, a short last word makes other words: "retin a", "hurt in".
    if " " in given and not _SHORT_TAIL.search(given):
        found += [spelling.replace(" ", "") for spelling in found]
    return found


def _plurals(word: str, rules: Rules) -> list[str]:
    for ending, plurals in rules.plurals:
        if found := ending.search(word):
            return [word[: found.start()] + plural for plural in plurals]
    return []


def _as_typed(found: list[str], rules: Rules) -> list[str]:
    for letter, typed in rules.typed:
        found = found + [spelling.replace(letter, typed) for spelling in found if letter in spelling]
    return found
