"""Near-copies: posts that share most of their words, whatever their handles, links and numbers."""

import hashlib
import re

import numpy as np

SIZE = 64
# Two fingerprints agree in about the share of places that their texts' words do (MinHash).
_AGREEING = 42
# Many people write "I have the flu" by themselves. A short text with a link is rather a headline.
_MIN_WORDS, _MIN_WORDS_WITH_LINK = 8, 5

_LINK = re.compile(r"https?://\S+|www\.\S+")
_HANDLE = re.compile(r"(?:\brt:? )?@[\w.@-]+")
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")


def fingerprint(text: str, key: bytes = b"") -> bytes | None:
    """`SIZE` bytes, the same in every process, or None for a text too short to be told from a coincidence.

    Fingerprints compare only under one `key`. A secret one keeps them from being matched to guesses.
    """
    plain, links = _LINK.subn(" ", text.casefold().replace("’", "'"))
    words = set(_WORD.findall(_HANDLE.sub(" ", plain)))
    if len(words) < (_MIN_WORDS_WITH_LINK if links else _MIN_WORDS):
        return None
    hashes = b"".join(hashlib.shake_128(key + word.encode()).digest(4 * SIZE) for word in words)
    return bytes(np.frombuffer(hashes, "<u4").reshape(-1, SIZE).min(axis=0).astype(np.uint8))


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

    def __contains__(self, mark: bytes | None) -> bool:
        """Whether it is a near-copy of one of them. None never is."""
        if not mark or not self._added:
            return False
        agreeing = (self._kept[: self._added] == np.frombuffer(mark, np.uint8)).sum(axis=1, dtype=np.uint8)
        return bool(agreeing.max() >= _AGREEING)
