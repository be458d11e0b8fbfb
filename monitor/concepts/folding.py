"""Making a post comparable with a keyword, while keeping every offset."""

import re
import unicodedata
from functools import cache

_GAPS = "\t\n\v\f\r-_\x85\xa0\u2028\u2029\u202f\u205f\u2212\u3000" + "".join(map(chr, range(0x2000, 0x200C)))
_FOLDS = (
    {sign: unicodedata.normalize("NFKC", sign).lower() for sign in map(chr, range(0xFF01, 0xFF5F))}
    | dict.fromkeys(_GAPS + "‐‑‒–－＿", " ")
    | dict.fromkeys("‘’ʼ´`′", "'")
    | {"ς": "σ"}
)
_FOLDED = re.compile(f"[{re.escape(''.join(_FOLDS))}]")

# What writers leave out at will: accents typed apart, Hebrew and Arabic vowel points, the Arabic stretch.
# Not the vowel signs of Indian scripts and Thai, nor the voicing marks of kana, which spell other words.
MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670"
_MARK = re.compile(f"[{MARKS}]")
# Letters that Unicode does not take apart, and those that Arabic and Persian keyboards swap.
_STAND_INS = dict(zip("ıłøđةىیک", "ilodهييك", strict=True))


def fold(text: str) -> str:
    """Lower the case, straighten apostrophes and turn hyphens into spaces, keeping every offset."""
    # İ is the one letter whose lower case is longer than itself.
    return _FOLDED.sub(lambda sign: _FOLDS[sign[0]], text.replace("İ", "i").lower())


def unaccented(folded: str) -> str:
    """Each accented letter as its bare one, keeping every offset. MARKS that stand apart are left."""
    return folded if folded.isascii() else folded.translate(_bare_letters())


def bare(folded: str) -> str:
    """With no accent, whether it is part of a letter or stands apart.

    >>> bare("fièvre, ёж")
    'fievre, еж'
    """
    return folded if folded.isascii() else _MARK.sub("", unaccented(folded))


@cache
def _bare_letters() -> dict[int, str]:
    letters = map(chr, (*range(0xC0, 0x700), *range(0x1E00, 0x2000)))
    parts = {letter: unicodedata.normalize("NFD", letter) for letter in letters if letter.isalpha()}
    return str.maketrans(
        {letter: own[0] for letter, own in parts.items() if _MARK.match(own, 1)} | _STAND_INS
    )
