"""Finding the keywords of many concept sets in one pass over a post."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import ahocorasick

from monitor.concepts.boundaries import Boundaries, joins
from monitor.concepts.lettering import find_in_plain_letters
from monitor.concepts.mention import Mention
from monitor.concepts.spelling import NUMBER, fold, spellings

_KEPT = re.compile(r"[^ ]|(?<! ) ")
_SPACES = re.compile(r"  +")
_LONGEST_NUMBER = 12
_NUMBER_BEFORE = re.compile(r"\d[\d,.]*$")
_NUMBER_AFTER = re.compile(r"(?:[,.]?\d)*")

# A concept, a canonical term, and whether a digit at the spelling's edge stands for any number.
_Meaning = tuple[str, str, bool]


@dataclass(frozen=True, slots=True)
class Keyword:
    """A canonical term and its other forms. The term itself always matches.

    A form may begin or end with `<number>`, which stands for any count: "<number> dead".
    """

    term: str
    forms: tuple[str, ...] = ()


class KeywordFinder:
    """Finds keywords whatever their case, lettering, apostrophes, hyphens or plural, and inside hashtags.

    >>> finder = KeywordFinder({"hazard": [Keyword("earthquake", ("quake",))]})
    >>> finder.find("Safe after the #NepalQuake")
    [Mention(concept='hazard', start=21, end=26, term='earthquake', implied='')]
    """

    def __init__(self, sets: Mapping[str, Sequence[Keyword]]) -> None:
        self._automaton = ahocorasick.Automaton()
        for concept, keywords in sets.items():
            for spelling, meaning in _meanings(concept, keywords).items():
                _, others = self._automaton.get(spelling, (0, ()))
                self._automaton.add_word(spelling, (len(spelling), (*others, meaning)))
        self._automaton.make_automaton()

    def find(self, text: str) -> list[Mention]:
        """The mentions in text order. Of those that overlap within one set, the longest is kept."""
        return find_in_plain_letters(text, self._find) if len(self._automaton) else []

    def _find(self, text: str) -> list[Mention]:
        folded = fold(text)
        boundaries = None
        found = []
        for start, end, meanings in self._occurrences(folded, in_words="#" in folded):
            boundaries = boundaries or Boundaries(text, folded)
            for concept, term, counted in meanings:
                span = _with_number(folded, start, end) if counted else (start, end)
                if boundaries.hold_word(*span):
                    found.append(Mention(concept, *span, term))
        return _longest(found, len(text)) if len(found) > 1 else found

    def _occurrences(self, folded: str, in_words: bool) -> Iterator[tuple[int, int, tuple[_Meaning, ...]]]:
        """Where spellings occur, a run of spaces counting as one. Skips early what cannot be a word."""
        squeezed = _SPACES.sub(" ", folded) if "  " in folded else folded
        origins: Sequence[int] = range(len(folded)) if len(squeezed) == len(folded) else ()
        for last, (length, meanings) in self._automaton.iter(squeezed):
            first = last + 1 - length
            if not in_words and (
                (joins(squeezed, first) and not squeezed[first].isdigit())
                or (joins(squeezed, last + 1) and not squeezed[last].isdigit())
            ):
                continue
            origins = origins or [kept.start() for kept in _KEPT.finditer(folded)]
            yield origins[first], origins[last] + 1, meanings


def _meanings(concept: str, keywords: Sequence[Keyword]) -> dict[str, _Meaning]:
    """Each spelling's meaning in one set. A listed form outranks a derived one, then the earlier wins."""
    listed: dict[str, _Meaning] = {}
    derived: dict[str, _Meaning] = {}
    for keyword in keywords:
        for form in (keyword.term, *keyword.forms):
            meaning = (concept, keyword.term, NUMBER in form)
            for rank, spelling in enumerate(spellings(form)):
                (derived if rank else listed).setdefault(spelling, meaning)
    return derived | listed


def _with_number(folded: str, start: int, end: int) -> tuple[int, int]:
    """Widen a span over the rest of a number at its edge."""
    if folded[start].isdigit() and (
        before := _NUMBER_BEFORE.search(folded, max(start - _LONGEST_NUMBER, 0), start + 1)
    ):
        start = before.start()
    if folded[end - 1].isdigit() and (after := _NUMBER_AFTER.match(folded, end, end + _LONGEST_NUMBER)):
        end = after.end()
    return start, end


def _longest(mentions: list[Mention], length: int) -> list[Mention]:
    taken = {concept: bytearray(length) for concept in {mention.concept for mention in mentions}}
    kept = []
    for mention in sorted(mentions, key=lambda mention: (mention.start - mention.end, mention.start)):
        marks = taken[mention.concept]
        if marks.find(1, mention.start, mention.end) < 0:
            marks[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            kept.append(mention)
    return sorted(kept, key=lambda mention: (mention.start, mention.end, mention.concept))
