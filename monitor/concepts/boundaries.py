"""Whether a keyword's letters, found in a post, stand there as a word."""

import re
import unicodedata

from monitor.concepts.markup import find_markup, is_hump

# Thai to Myanmar, Khmer, Chinese, Japanese and Korean: words, or their particles, are not set apart.
UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]")

# A short keyword hides in many words (#influencer). In a run of letters it needs one of these beside it.
_SHORT = 4
_BEFORE = ("the", "stupid", "damn", "fuck", "fucking", "hate", "have", "got", "with", "fight", "beat", "stop")
_AFTER = ("suck", "season", "shot", "life", "problem", "aware", "warrior", "survivor", "outbreak", "relief")

_PROSE, _HASHTAG, _CLOSED = range(3)


def _is_letter(character: str) -> bool:
    if character < "\x80":
        return character.isalpha()
    is_mark = unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    return (character.isalpha() or is_mark) and not UNSPACED.match(character)


class Boundaries:
    """The word boundaries of one post, given as received and folded."""

    def __init__(self, text: str, folded: str) -> None:
        self._text = text
        self._folded = folded
        # What each gap between two characters lies inside.
        self._inside = bytearray(len(text) + 1)
        for found in find_markup(text):
            start, end = found.span()
            kind = _HASHTAG if found.lastgroup == "hashtag" else _CLOSED
            self._inside[start + 1 : end] = bytes([kind]) * (end - start - 1)

    def hold_word(self, start: int, end: int) -> bool:
        """Whether this stretch is a word or phrase of the prose or of a hashtag."""
        if _CLOSED in (self._inside[start], self._inside[end]):
            return False
        if self._folded.startswith("n't", end - 1):
            return False  # don|'t
        short = end - start <= _SHORT
        beside_digit = any(self._folded[at : at + 1].isdigit() for at in (start - 1, end))
        if end - start <= 2 and beside_digit and not UNSPACED.match(self._folded, start):
            return False  # 1TB, MS13
        if not self._breaks(start):
            # Two letters may be a place (#coflood); one is the start of another word.
            fits = self._folded.endswith(_BEFORE, 0, start) if short else not self._breaks(start - 1)
            if self._inside[start] != _HASHTAG or not fits or self._folded[start].isdigit():
                return False
        if not self._breaks(end):
            # One or two letters are an ending (#quakers, #ambient); more may be a word.
            ending = self._breaks(end + 1) or self._breaks(end + 2)
            fits = self._folded.startswith(_AFTER, end) if short else not ending
            if self._inside[end] != _HASHTAG or not fits or self._folded[end].isdigit():
                return False
        return True

    def widen(self, start: int, end: int, before: int, after: int) -> tuple[int, int]:
        """Take in the rest of the word on each side where it has no more than so many letters."""
        first = next((at for at in range(start, start - before - 1, -1) if self._breaks(at)), start)
        return first, next((at for at in range(end, end + after + 1) if self._breaks(at)), end)

    def _breaks(self, at: int) -> bool:
        if not 0 < at < len(self._text):
            return True
        return not joins(self._folded, at) or (self._inside[at] == _HASHTAG and is_hump(self._text, at))


def joins(folded: str, at: int) -> bool:
    """Whether the characters on both sides of an offset are letters of one word or digits of one number."""
    if not 0 < at < len(folded):
        return False
    left, right = folded[at - 1], folded[at]
    return (_is_letter(left) and _is_letter(right)) or (left.isdigit() and right.isdigit())
