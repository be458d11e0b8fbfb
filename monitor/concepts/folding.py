"""Making a post comparable with a keyword, while keeping every offset."""

import re
import unicodedata

_GAPS = "\t\n\v\f\r-_\x85\xa0\u2028\u2029\u202f\u205f\u2212\u3000" + "".join(map(chr, range(0x2000, 0x200C)))
_FOLDS = (
    {sign: unicodedata.normalize("NFKC", sign).lower() for sign in map(chr, range(0xFF01, 0xFF5F))}
    | dict.fromkeys(_GAPS + "‐‑‒–－＿", " ")
    | dict.fromkeys("‘’ʼ´`′", "'")
    | {"ς": "σ"}
)
_FOLDED = re.compile(f"[{re.escape(''.join(_FOLDS))}]")
_ASCII_FOLDS = "".join(_FOLDS.get(sign, sign.lower()) for sign in map(chr, range(256))).encode("latin-1")

# What writers leave out at will: accents typed apart, Hebrew and Arabic vowel points, the Arabic stretch and
# the Devanagari dot. Not the vowel signs of Indian scripts and Thai, nor kana's, which spell other words.
MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u093c"
MARK = re.compile(f"[{MARKS}]")
_BARE = {
    letter: parts[0]
    for letter in map(chr, (*range(0xC0, 0x700), *range(0x958, 0x960), *range(0x1E00, 0x2000)))
    if letter.isalpha() and MARK.match(parts := unicodedata.normalize("NFD", letter), 1)
}
# Letters that Unicode does not take apart, and those that keyboards and writers swap.
_BARE |= zip("ıłøđ\u0629\u0649\u06cc\u06a9\u0901", "ilod\u0647\u064a\u064a\u0643\u0902", strict=True)
_ACCENTED = re.compile(f"[{''.join(_BARE)}]")


def fold(text: str) -> str:
    """Lower the case, straighten apostrophes and turn hyphens into spaces, keeping every offset."""
    if text.isascii():
        return text.encode().translate(_ASCII_FOLDS).decode()
    return _FOLDED.sub(lambda sign: _FOLDS[sign[0]], lowered(text))


def lowered(text: str) -> str:
    """In lower case, keeping every offset. İ is the one letter whose lower case is longer than itself."""
    return text.replace("İ", "i").lower()


def unaccented(folded: str) -> str:
    """Each accented letter as its bare one, keeping every offset. MARKS that stand apart are left."""
    return folded if folded.isascii() else _ACCENTED.sub(lambda letter: _BARE[letter[0]], folded)


def bare(folded: str) -> str:
    """With no accent, whether it is part of a letter or stands apart.

    >>> bare("fièvre, ёж")
    'fievre, еж'
    """
    return folded if folded.isascii() else MARK.sub("", unaccented(folded))
