"""Finding the keywords of many concept sets in one pass over a post."""

import re
from collections.abc import Iterator, Mapping, Sequence

import ahocorasick

from monitor.concepts.boundaries import Boundaries, joins
from monitor.concepts.folders import BASE_LANGUAGE
from monitor.concepts.folding import MARKS, fold, unaccented
from monitor.concepts.lettering import find_in_plain_letters
from monitor.concepts.mention import Mention
from monitor.concepts.patterns import Keyword, Pattern, patterns
from monitor.concepts.spelling import rules_of

__all__ = ["Keyword", "KeywordFinder"]

_EXTRA_SPACE = re.compile(r"(?<= ) ")
_EXTRA_SPACE_OR_MARK = re.compile(rf"(?<= ) |[{MARKS}]")
_LONGEST_NUMBER = 12
_NUMBER_BEFORE = re.compile(r"\d[\d,.]*$")
_NUMBER_AFTER = re.compile(r"(?:[,.]?\d)*")


class KeywordFinder:
    """Finds keywords whatever their case, lettering, apostrophes, hyphens or plural, and inside hashtags.

    The language's folder says how its words are spelled and inflected.

    >>> finder = KeywordFinder({"hazard": [Keyword("earthquake", ("quake",))]})
    >>> finder.find("Safe after the #NepalQuake")
    [Mention(concept='hazard', start=21, end=26, term='earthquake', implied='')]
    """

    def __init__(self, sets: Mapping[str, Sequence[Keyword]], language: str = BASE_LANGUAGE) -> None:
        self._keeps_accents = rules_of(language).keeps_accents
        self._skipped = _EXTRA_SPACE if self._keeps_accents else _EXTRA_SPACE_OR_MARK
        self._automaton = ahocorasick.Automaton()
        for concept, keywords in sets.items():
            for spelling, pattern in patterns(concept, keywords, language):
                _, others = self._automaton.get(spelling, (0, ()))
                if pattern not in others:
                    self._automaton.add_word(spelling, (len(spelling), (*others, pattern)))
        self._automaton.make_automaton()

    def find(self, text: str) -> list[Mention]:
        """The mentions in text order. Of those that overlap within one set, the longest is kept."""
        return find_in_plain_letters(text, self._find) if len(self._automaton) else []

    def _find(self, text: str) -> list[Mention]:
        folded = fold(text)
        boundaries = None
        found = []
        for start, end, pattern in self._occurrences(folded):
            if pattern.accented and not pattern.allows_accents(folded[start:end]):
                continue
            boundaries = boundaries or Boundaries(text, folded)
            if pattern.counted:
                start, end = _with_number(folded, start, end)
            start, end = boundaries.widen(start, end, pattern.before, pattern.after)
            if boundaries.hold_word(start, end):
                found.append(Mention(pattern.concept, start, end, pattern.term))
        return _longest(found, len(text)) if len(found) > 1 else found

    def _occurrences(self, folded: str) -> Iterator[tuple[int, int, Pattern]]:
        """Where spellings occur, a run of spaces counting as one. Skips early what cannot be a word."""
        letters = self._skipped.sub("", folded if self._keeps_accents else unaccented(folded))
        origins: Sequence[int] = range(len(folded) + 1) if len(letters) == len(folded) else ()
        in_words = "#" in folded
        for last, (length, found) in self._automaton.iter(letters):
            first = last + 1 - length
            led = not in_words and joins(letters, first) and not letters[first].isdigit()
            followed = not in_words and joins(letters, last + 1) and not letters[last].isdigit()
            for pattern in found:
                if (pattern.before or not led) and (pattern.after or not followed):
                    origins = origins or self._origins(folded)
                    yield origins[first], origins[last + 1], pattern

    def _origins(self, folded: str) -> list[int]:
        skipped = {found.start() for found in self._skipped.finditer(folded)}
        return [at for at in range(len(folded) + 1) if at not in skipped]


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
