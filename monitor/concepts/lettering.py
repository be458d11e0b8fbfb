"""Styled letters and invisible characters, read as the plain letters that a person sees.

Not NFKC, which misses small capitals and also rewrites ordinary posts: ™, ½, …, Chinese punctuation.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from string import ascii_uppercase

from monitor.concepts.mention import Mention

# The first and last code point of each stretch in which Unicode gives the plain form.
_DECOMPOSED = (
    *((0x1D400, 0x1D7FF), (0x2102, 0x2102), (0x210A, 0x2112), (0x2115, 0x2115)),  # bold, italic, script
    *((0x2119, 0x211D), (0x2124, 0x2124), (0x2128, 0x2128), (0x212C, 0x2134)),  # the gaps in those alphabets
    *((0x249C, 0x24E9), (0x1F110, 0x1F129), (0x1F130, 0x1F149)),  # in brackets, circles and squares
    *((0x02B0, 0x02B8), (0x02E1, 0x02E3), (0x1D2C, 0x1DBB), (0x2071, 0x2071), (0x207F, 0x207F)),  # raised
    *((0xFF10, 0xFF5A), (0xFB00, 0xFB06)),  # full-width; ligatures
)


def _styled_letters() -> Iterator[tuple[str, str]]:
    for first, last in _DECOMPOSED:
        for styled in map(chr, range(first, last + 1)):
            plain = unicodedata.normalize("NFKC", styled).strip("()")
            if plain.isascii() and plain.isalnum():
                yield styled, plain
    for letter in ascii_uppercase:
        yield unicodedata.lookup(f"NEGATIVE CIRCLED LATIN CAPITAL LETTER {letter}"), letter
        yield unicodedata.lookup(f"NEGATIVE SQUARED LATIN CAPITAL LETTER {letter}"), letter
        if letter != "X":  # Unicode has none.
            yield unicodedata.lookup(f"LATIN LETTER SMALL CAPITAL {letter}"), letter.lower()


_STYLED = dict(_styled_letters())
# These have ordinary uses, so they are styled only beside a styled letter: full-width punctuation, the mark
# that makes a squared letter an emoji, and the usual stand-ins for a small capital F and Q.
_BESIDE = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_BESIDE |= {"\u3000": " ", "\ufe0f": "", "ғ": "f", "ǫ": "q"}
_PLAIN = _BESIDE | _STYLED
# The soft hyphen, characters of no width, and the lines under or through a letter.
_INVISIBLE = frozenset("\xad\u034f\u180e\u200b\u200c\u200d\u2060\u2063\ufeff\u0332\u0333\u0335\u0336")
# After Latin, Greek, Cyrillic and punctuation they mean nothing. Persian, Thai and emoji spell with them.
_NEEDS_NO_JOINERS = re.compile(r"[\x00-\u058f\u2010-\u2027]")
_NOT_PLAIN = frozenset(_STYLED) | _INVISIBLE
_RUN = re.compile(r"[^\x00-\x7f]+")


def plain_letters(text: str) -> str:
    """The text as a person reads it.

    >>> plain_letters("ⓑⓐⓓ ꜰʟᴜ")
    'bad flu'
    """
    return text if _is_plain(text) else _rewrite(text)[0]


def find_in_plain_letters(text: str, find: Callable[[str], list[Mention]]) -> list[Mention]:
    """What `find` finds in the text's plain letters, with offsets into the text as given."""
    plain, origins = read_plainly(text)
    return as_received(find(plain), origins)


def read_plainly(text: str) -> tuple[str, list[int] | None]:
    """The text in plain letters, and what `as_received` needs to undo that."""
    return (text, None) if _is_plain(text) else _rewrite(text)


def as_received(mentions: list[Mention], origins: list[int] | None) -> list[Mention]:
    """Mentions in the plain letters, with offsets into the text as it was received."""
    if origins is None:
        return mentions
    return [
        replace(one, start=origins[one.start], end=origins[one.end - 1] + 1)
        if one.start < one.end
        else replace(one, start=origins[one.start], end=origins[one.start])
        for one in mentions
    ]


def to_plain_letters(text: str, mentions: Sequence[Mention]) -> tuple[str, Sequence[Mention]]:
    """The text in plain letters, and the mentions with offsets into that."""
    if _is_plain(text):
        return text, mentions
    plain, origins = _rewrite(text)
    return plain, [
        replace(one, start=bisect_left(origins, one.start), end=bisect_left(origins, one.end))
        for one in mentions
    ]


def _is_plain(text: str) -> bool:
    return text.isascii() or _NOT_PLAIN.isdisjoint(text)


def _rewrite(text: str) -> tuple[str, list[int]]:
    """The plain text, and for each of its characters the offset that it came from."""
    cells = list(text)
    for run in _RUN.finditer(text):
        if not _STYLED.keys().isdisjoint(run[0]):
            cells[run.start() : run.end()] = [_PLAIN.get(character, character) for character in run[0]]
    last = " "
    for at, cell in enumerate(cells):
        if cell in _INVISIBLE and _NEEDS_NO_JOINERS.match(last):
            cells[at] = ""
        elif cell:
            last = cell
    return "".join(cells), [at for at, cell in enumerate(cells) for _ in cell]
