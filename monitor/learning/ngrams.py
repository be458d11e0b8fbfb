"""Character n-grams: a view of a post that needs no encoder, and costs some microseconds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from monitor.learning.bags import Floats, Ints

SHORTEST, LONGEST = 3, 5
# A text with more n-grams than this counts for no more, so that length alone cannot decide.
FULL_WEIGHT = 900

# Stored weights depend on these three, so they may never change.
_NOT_WORDING = re.compile(r"(?:https?://\S+|@\w+|\s)+")
_ROLL, _MIX = np.uint64(1_000_003), np.uint64(0x9E3779B97F4A7C15)


def hashed(text: str, size: int) -> tuple[Ints, float]:
    """The bucket of each n-gram of the text, among `size`, and what each one counts for."""
    plain = _NOT_WORDING.sub(" ", f" {text.casefold()} ")
    letters = np.frombuffer(plain.encode("utf-32-le", "replace"), "<u4").astype(np.uint64)
    grams = [letters]
    for length in range(1, LONGEST):
        grams.append(grams[-1][:-1] * _ROLL + letters[length:])
    buckets = (np.concatenate(grams[SHORTEST - 1 :]) * _MIX >> np.uint64(32)) % np.uint64(size)
    return buckets.astype(np.intp), 1 / max(len(buckets) ** 0.5, len(buckets) / FULL_WEIGHT**0.5, 1)


@dataclass(frozen=True)
class Ngrams:
    """A logistic regression on hashed n-grams. Like `Linear`, it gives log-odds against the last class."""

    weights: Floats
    bias: Floats

    def __call__(self, texts: Sequence[str]) -> Floats:
        found = (hashed(text, len(self.weights)) for text in texts)
        sums = [share * self.weights[buckets].sum(axis=0, dtype=np.float32) for buckets, share in found]
        log_odds: Floats = np.reshape(sums, (len(texts), len(self.bias))) + self.bias
        return log_odds
