"""Texts and character spans to token ids and token ranges, and those to batches."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

Span = tuple[int, int]
# In a smaller batch, fetching the weights takes longer than using them.
LEAST_TOKENS = 64


class Spanned(Protocol):
    """A text with the character spans whose vectors are wanted."""

    @property
    def text(self) -> str: ...
    @property
    def spans(self) -> Sequence[Span]: ...


class Tokens(NamedTuple):
    """Ids, and the token ranges to average: first the whole text, then each span. None is empty."""

    ids: list[int]
    ranges: list[Span]


Pieces = tuple[list[int], list[Span]]


@dataclass(frozen=True)
class Tokenizer:
    """`split` gives each text's token ids and their character spans, without the first and last marks."""

    split: Callable[[list[str]], list[Pieces]]
    first: int
    last: int
    unknown: int
    limit: int

    def __call__(self, texts: Sequence[Spanned]) -> list[Tokens]:
        """At most `limit` tokens a text. A span that is cut off or has no token takes the nearest one."""
        tokens = []
        for text, (ids, offsets) in zip(texts, self.split([text.text for text in texts]), strict=True):
            ids = [self.first, *ids[: self.limit - 2], self.last]
            ranges = [(0, len(ids))]
            # The first mark is a token too, and the searches end before the last.
            starts, ends = [-1, *(start for start, _ in offsets)], [-1, *(end for _, end in offsets)]
            for start, end in text.spans:
                low = bisect_right(ends, start, 0, len(ids) - 2)
                high = bisect_left(starts, end, 0, len(ids) - 1)
                ranges.append((low, high if high > low else low + 1))
            tokens.append(Tokens(ids, ranges))
        return tokens


def with_offsets(backend: Any) -> Callable[[list[str]], list[Pieces]]:
    """Splitting by a tokenizer of the `tokenizers` library."""
    backend.no_padding()
    backend.no_truncation()
    return lambda texts: [
        (pieces.ids, pieces.offsets) for pieces in backend.encode_batch(texts, add_special_tokens=False)
    ]


def word_by_word(tokenizer: Any) -> Callable[[list[str]], list[Pieces]]:
    """Splitting by a tokenizer that gives no offsets, such as BERTweet's: each piece gets its word's."""

    def split(text: str) -> Pieces:
        pieces = [
            (piece, word.span())
            for word in re.finditer(r"[@']?\w+|\S", text)
            for piece in tokenizer.encode(word[0], add_special_tokens=False)
        ]
        return [piece for piece, _ in pieces], [span for _, span in pieces]

    return lambda texts: list(map(split, texts))


def batches(tokens: Sequence[Tokens], budget: int) -> Iterator[list[int]]:
    """Indices in order of length, cut so that no batch would pass `budget` tokens even if padded."""
    batch: list[int] = []
    for index in sorted(range(len(tokens)), key=lambda index: len(tokens[index].ids)):
        if batch and (len(batch) + 1) * len(tokens[index].ids) > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def even_batches(tokens: Sequence[Tokens], budget: int, workers: int) -> list[list[int]]:
    """Indices in order of length, in batches of equal size, about `budget` at most, that share out evenly."""
    lengths = np.array([len(text.ids) for text in tokens])
    order, total = np.argsort(lengths, kind="stable"), int(lengths.sum())
    count = min(math.ceil(total / (budget * workers)) * workers, math.ceil(total / LEAST_TOKENS))
    places = (np.cumsum(lengths[order]) - lengths[order] / 2) * count // total
    return [batch.tolist() for batch in np.split(order, np.flatnonzero(np.diff(places)) + 1)]
