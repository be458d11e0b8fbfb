"""A post as the encoder reads it: cleaned, cut to length, with each mention's place kept."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from monitor.concepts.cleaning import clean
from monitor.concepts.mention import Mention

MAX_LENGTH = 400
_OVERLAP = 100
_SLACK = 80  # How far a cut may move to fall between sentences or words.
_SENTENCE_GAP = re.compile(
    r"(?<=[.!?…\u061f\u06d4\u0964]) |(?<=[。！？])"
)  # Also Arabic, Urdu, Hindi, Japanese.


@dataclass(frozen=True, slots=True)
class Passage:
    """Cleaned text, the mentions that lie in it, and the span of each in that text, never empty."""

    text: str
    mentions: tuple[Mention, ...]
    spans: tuple[tuple[int, int], ...]


def passages(
    text: str, mentions: Sequence[Mention], masks: Mapping[str, str] = MappingProxyType({})
) -> list[Passage]:
    """Clean a post and cut it into overlapping passages of at most MAX_LENGTH characters; one or more.

    A mention whose concept is in `masks` is replaced by that string. Apart from masks and implied subjects,
    the mentions change no passage's text. Each lies whole in at least one passage, and they keep the order
    given. One too long for the overlap gets a further passage of its own, cut short only past MAX_LENGTH.
    """
    cleaned, spans = clean(text, mentions, masks)
    if not cleaned:
        return [Passage("", (), ())]
    if len(cleaned) <= MAX_LENGTH:
        return [Passage(cleaned, tuple(mentions), tuple(spans))]

    spans = [(start, min(end, start + MAX_LENGTH)) for start, end in spans]
    order = sorted(range(len(spans)), key=spans.__getitem__)
    starts = [spans[index][0] for index in order]
    unplaced = set(order)

    def passage(start: int, end: int) -> Passage:
        near = order[bisect_left(starts, start) : bisect_left(starts, end)]
        inside = sorted(index for index in near if spans[index][1] <= end)
        unplaced.difference_update(inside)
        return Passage(
            cleaned[start:end],
            tuple(mentions[index] for index in inside),
            tuple((spans[index][0] - start, spans[index][1] - start) for index in inside),
        )

    found = [passage(start, end) for start, end in _windows(cleaned)]
    for index in order:
        if index in unplaced:
            start, end = spans[index]
            start = max(start - (MAX_LENGTH - (end - start)) // 2, 0)
            found.append(passage(start, start + MAX_LENGTH))
    return found


def _windows(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while len(text) - start > MAX_LENGTH:
        end = _cut(text, start + MAX_LENGTH)
        yield start, end
        start = _cut(text, end - _OVERLAP - 1)
        start += text[start] == " "
    yield start, len(text)


def _cut(text: str, latest: int) -> int:
    """The last gap between sentences shortly before this offset, else between words, else the offset."""
    gaps = [gap.start() for gap in _SENTENCE_GAP.finditer(text, latest - _SLACK, latest + 1)]
    cut = gaps[-1] if gaps else text.rfind(" ", latest - _SLACK, latest + 1)
    return cut if cut >= 0 else latest
