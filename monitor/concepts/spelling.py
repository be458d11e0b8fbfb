"""The ways one keyword gets typed, and the folding that makes a post comparable with them."""

import re
import unicodedata

from monitor.concepts.lettering import plain_letters

NUMBER = "<number>"

_NUMBERS = (
    *"0123456789",
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("twenty", "dozen", "dozens", "scores", "hundred", "hundreds", "thousand", "thousands"),
    *("several", "many"),
)
_GAPS = "\t\n\v\f\r-_\x85\xa0\u2028\u2029\u202f\u205f\u2212\u3000" + "".join(map(chr, range(0x2000, 0x200C)))
_FULL_WIDTH = map(chr, range(0xFF01, 0xFF5F))
_FOLDS = str.maketrans(
    {sign: unicodedata.normalize("NFKC", sign) for sign in _FULL_WIDTH}
    | dict.fromkeys(_GAPS + "‐‑‒–－＿", " ")
    | dict.fromkeys("‘’ʼ´`′", "'")
    | {"İ": "i"}  # The one letter whose lower case is longer than itself.
)
_SHORT_TAIL = re.compile(r" [a-z]{1,2}$")
_SIBILANT = re.compile(r"(?:[sxz]|[cs]h)$")


def fold(text: str) -> str:
    """Lower the case, straighten apostrophes and turn hyphens into spaces, keeping every offset."""
    return text.translate(_FOLDS).lower().replace("ς", "σ")


def spellings(form: str) -> list[str]:
    """A keyword's folded spellings, the one given first; none for a blank keyword."""
    given = " ".join(fold(plain_letters(form)).split())
    if not given:
        return []
    found = [given]
    if NUMBER in given:
        return [given.replace(NUMBER, number) for number in _NUMBERS]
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
    if len(given) > 2 and "a" <= given[-1] <= "z" and not given.endswith("'s"):
        found += _plurals(given)
    # Run together, a short last word makes other words: "retin a", "hurt in".
    if " " in given and not _SHORT_TAIL.search(given):
        found += [spelling.replace(" ", "") for spelling in found]
    return found


def _plurals(word: str) -> list[str]:
    if _SIBILANT.search(word):
        # "aids" and "sars" must not reach "aidses"; "virus" and "rash" need their plural.
        return [word + "es"] if len(word) > 3 or word[-1] != "s" else []
    if word[-1] == "y" and word[-2] not in "aeiou":
        return [word[:-1] + "ies", word + "s"]
    return [word + "s", word + "es"] if word[-1] == "o" and len(word) > 5 else [word + "s"]
