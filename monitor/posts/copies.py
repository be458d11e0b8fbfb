"""Near-copies: posts that share most of their words, whatever their handles, links, numbers and hashtags."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

SIZE = 64
# Two fingerprints agree in about the share of places that their texts' words do (MinHash).
_AGREEING = 42
# Many people write "I have the flu" by themselves. A short text with a link is rather a headline.
MIN_WORDS, _MIN_WORDS_WITH_LINK = 8, 5

_LINK = re.compile(r"https?://\S+|www\.\S+")
_HANDLE = re.compile(r"(?:\brt:? )?@[\w.@-]+")
# In a script without spaces, two characters count as a word. Indian scripts spell with marks too.
_UNSPACED = "\u0e00-\u0eff\u3041-\u9fff"
_WORD = re.compile(
    rf"[{_UNSPACED}]{{1,2}}|(?:[^\W\d_{_UNSPACED}]+|[\u0900-\u0963\u0980-\u0dff])++(?:'[a-z]+)?"
)
_HASHTAGS = re.compile(
    r"(?P<joined>\b(?:in|of|at|near|from|with|the|an?|has|have|had|got) )?"
    r"(?P<first>#\w+)(?P<more>(?:[^\w#]{0,3}#\w+)*)(?P<followed>(?=[^\w#]{1,3}\w))?"
)


def words_of(text: str) -> list[str]:
    """The words that a copy keeps. A hashtag is one only where it is part of the sentence.

    >>> words_of("RT @ann: #Quake kills 14 in #Nepal #news #pray https://example.org")
    ['quake', 'kills', 'in', 'nepal']
    """
    plain = _HANDLE.sub(" ", _LINK.sub(" ", text.casefold().replace("’", "'")))
    return _WORD.findall(_HASHTAGS.sub(_in_the_sentence, plain) if "#" in plain else plain)


def fewest_words(text: str) -> int:
    """How many different words it takes to tell a copy of this text from a coincidence."""
    return _MIN_WORDS_WITH_LINK if _LINK.search(text.casefold()) else MIN_WORDS


def _in_the_sentence(tags: re.Match[str]) -> str:
    kept = tags["joined"] or (tags["followed"] is not None and not tags["more"])
    return f"{tags['joined'] or ''}{tags['first']} " if kept else " "


def fingerprint(text: str, key: bytes = b"") -> bytes | None:
    """`SIZE` bytes, the same in every process, or None for a text too short to be told from a coincidence.

    Fingerprints compare only under one `key`. A secret one keeps them from being matched to guesses.
    """
    words = set(words_of(text))
    if len(words) < fewest_words(text):
        return None
    hashes = b"".join([_hashes(word, key) for word in words])
    return bytes(np.frombuffer(hashes, "<u4").reshape(-1, SIZE).min(axis=0).astype(np.uint8))


@lru_cache(maxsize=8192)
def _hashes(word: str, key: bytes) -> bytes:
    return hashlib.shake_128(key + word.encode()).digest(4 * SIZE)


class Originals:
    """The last `capacity` fingerprints added. A look-up compares with them all.

    >>> seen = Originals()
    >>> seen.add(fingerprint("Half of my office is out with the flu this week"))
    >>> fingerprint("RT @ann: half of my office is out with the flu this week, wow") in seen
    True
    """

    def __init__(self, capacity: int = 2000) -> None:
        self._kept = np.empty((capacity, SIZE), np.uint8)
        self._added = 0

    def add(self, mark: bytes | None) -> None:
        if mark:
            self._kept[self._added % len(self._kept)] = np.frombuffer(mark, np.uint8)
            self._added += 1

    @classmethod
    def of(cls, marks: Iterable[bytes | None], room: int) -> "Originals":
        """These, at one stroke, with `room` for more."""
        known = np.frombuffer(b"".join(filter(None, marks)), np.uint8).reshape(-1, SIZE)
        originals = cls(len(known) + room)
        originals._kept[: len(known)], originals._added = known, len(known)
        return originals

    def __contains__(self, mark: bytes | None) -> bool:
        """Whether it is a near-copy of one of them. None never is."""
        if not mark or not self._added:
            return False
        agreeing = (self._kept[: self._added] == np.frombuffer(mark, np.uint8)).sum(axis=1, dtype=np.uint8)
        return bool(agreeing.max() >= _AGREEING)
