"""The small words that facts are read by, from each language's grammar.txt."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache

from monitor.concepts.folding import bare
from monitor.concepts.spelling import rules_of
from monitor.language_folders import BASE_LANGUAGE, read_entries, shipped_languages

# Stands for every language that has no folder.
UNLISTED = "und"

# Hashtags, profiles and the names of foreign places are often in the base language, whatever the post is in.
_BORROWED = (
    *("appeal", "motto", "tag_start", "tag_end", "name_opener", "padding", "namesake"),
    *("moved", "came_via", "nowhere", "conjunction", "no_abbreviation"),
)


def plain(text: str) -> str:
    """As the words of a grammar are compared.

    >>> plain("L'Été, Straße")
    "l'ete, strasse"
    """
    return text.lower() if text.isascii() else bare(text.casefold()).replace("’", "'")


class Words:
    """A class of words, listed as regular expressions. It holds a word's `plain` spelling."""

    def __init__(self, listed: Iterable[str], language: str) -> None:
        self.listed = tuple(dict.fromkeys(listed))
        pattern = "|".join(self.listed) if self.listed else "(?!)"
        for letter, typed in rules_of(language).typed:
            pattern = pattern.replace(letter, f"(?:{plain(letter)}|{typed})")
        self.pattern = f"(?:{bare(pattern)})"
        self._fullmatch = re.compile(self.pattern).fullmatch

    def __contains__(self, word: str) -> bool:
        return self._fullmatch(word) is not None


@dataclass(frozen=True, eq=False)
class Grammar:
    """A class that the file leaves out has no words."""

    language: str

    # Words
    elided: Words  # The l of l'Italie.
    digit_gap: Words  # What may part the thousands, beside a point, a comma and a narrow space.
    appeal: Words  # In a hashtag, a word ends after this,
    motto: Words  # and one starts before this.

    # Counts
    article: Words  # It is 1 only before "hundred" and its like, or before a victim.
    victim: Words
    thousands: Words  # After digits: 10k.
    after_tens: Words  # What joins the parts of a number.
    after_hundreds: Words
    before_no_count: Words
    after_no_count: Words  # One word, or two.
    before_a_year: Words
    dead: Words
    injured: Words
    missing: Words

    # Complaints
    loose_end: Words  # No fact starts or ends with it, unless it has a capital.
    joint: Words  # It parts the items of a list.
    clause_break: Words
    cause: Words  # It leads from a reaction to the medicine after it.
    small_word: Words  # A wording matches without it.
    denial: Words
    irregular: Words  # `word > stem`, in place of the rules.
    stemming: Words  # `pattern > replacement`, each in turn.

    # Names of places
    spoken_in: Words  # The countries that a post is likelier to name for being in this language.
    ordinary: Words  # A word that is also the name of a place.
    no_abbreviation: Words  # It abbreviates a place only in capitals.
    name_opener: Words  # The San of San Luis.
    possessive: Words  # The ending of Kenya's.
    padding: Words  # Around a name, it leaves the place about the same.
    namesake: Words  # A street or a building is often named after a place that it is not in.
    part_before: Words  # Beside a name, it may belong to it: upstate New York,
    part_after: Words  # and Washington state.
    tag_start: Words  # Beside `appeal` and `motto`, what stands around a name in a hashtag.
    tag_end: Words
    conjunction: Words

    # What the words before a name say of it, as `places.roles` tells
    at: Words
    there: Words
    named: Words
    someone_there: Words
    visited: Words
    source: Words
    filler: Words  # It may stand between those words and the name.

    # Profiles
    moved: Words  # The place is after this,
    came_via: Words  # or before this.
    nowhere: Words  # Towns bear these names, but a profile that gives one alone is not there.


def grammar_of(language: str = BASE_LANGUAGE) -> Grammar:
    """All languages that have no folder share one, with next to no words."""
    return _grammar(language if language in shipped_languages() else UNLISTED)


@cache
def _grammar(language: str) -> Grammar:
    own, base = (read_classes("grammar", each) for each in (language, BASE_LANGUAGE))
    borrowed = {name: Words((*own[name].listed, *base[name].listed), language) for name in _BORROWED}
    return Grammar(
        language, **{field.name: own[field.name] for field in fields(Grammar)[1:]} | own | borrowed
    )


def read_classes(name: str, language: str) -> dict[str, Words]:
    """A file's classes, by their names with underscores for spaces. One that it lacks has no words."""
    listed = read_entries(name, language).items()
    classes = {head.replace(" ", "_"): Words(words, language) for head, words in listed}
    return defaultdict(lambda: Words((), language), classes)
