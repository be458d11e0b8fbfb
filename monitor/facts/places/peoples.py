"""Words such as "Peruvian", which name no place but point to one."""

import re
from functools import cache

from monitor.facts.places.spelling import key, read_list

_CAPITALISED = re.compile(r"\b(?=([A-Z]\w{3,})( [A-Z]\w{3,})?)(?:\w+)")


@cache
def _codes() -> dict[str, str]:
    singular = {key(word): code for code, words in read_list("demonyms.txt") for word in words}
    return singular | {f"{word}s": code for word, code in singular.items()}


def is_demonym(word: str) -> bool:
    return key(word) in _codes()


def areas_of_peoples(text: str) -> set[str]:
    """The codes of the countries and regions whose people the text names."""
    codes, found, skip = _codes(), set(), False
    for first, second in _CAPITALISED.findall(text):
        pair = codes.get(key(first + second)) if second else None
        if not skip and (code := pair or codes.get(key(first))):
            found.add(code)
        skip = pair is not None
    return found
