"""Finding the keywords of many concept sets, in many languages, in one pass over a post."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

import ahocorasick

from monitor.concepts.boundaries import Boundaries
from monitor.concepts.folding import MARKS, bare, fold
from monitor.concepts.lettering import as_received, read_plainly
from monitor.concepts.mention import Mention
from monitor.concepts.patterns import Keyword, Pattern, patterns
from monitor.language_folders import BASE_LANGUAGE

__all__ = ["Keyword", "KeywordFinder", "PolyglotFinder", "Sets"]

Sets = Mapping[str, Sequence[Keyword]]

_LATIN = frozenset(ascii_lowercase)
_SPACES = re.compile(r"  +")
_SKIPPED = re.compile(rf"(?<= )[ {MARKS}]++|[{MARKS}]++")
_LONGEST_NUMBER = 12
_NUMBER_BEFORE = re.compile(r"\d[\d,.]*$")
_NUMBER_AFTER = re.compile(r"(?:[,.]?\d)*")


class KeywordFinder:
    """Finds keywords whatever their case, lettering, apostrophes, hyphens or plural, and inside hashtags.

    The language's folder says how its words are spelled and inflected; without one, `stems` does.

    >>> finder = KeywordFinder({"hazard": [Keyword("earthquake", ("quake",))]})
    >>> finder.find("Safe after the #NepalQuake")
    [Mention(concept='hazard', start=21, end=26, term='earthquake', implied='')]
    """

    def __init__(self, sets: Sets, language: str = BASE_LANGUAGE) -> None:
        self._language = language
        self._finder = PolyglotFinder({language: sets})

    def find(self, text: str) -> list[Mention]:
        """The mentions in text order. Of those that overlap within one set, the longest is kept."""
        return self._finder.find(text).get(self._language, [])


class PolyglotFinder:
    """What a KeywordFinder for each language would find, at little more than the cost of one.

    >>> finder = PolyglotFinder({"en": {"ill": [Keyword("flu")]}, "fr": {"ill": [Keyword("fièvre")]}})
    >>> finder.find("de la fievre")
    {'fr': [Mention(concept='ill', start=6, end=12, term='fièvre', implied='')]}
    """

    def __init__(self, languages: Mapping[str, Sets]) -> None:
        self._languages = tuple(languages)
        meanings: dict[str, dict[Pattern, None]] = {}
        for language, sets in languages.items():
            for concept, keywords in sets.items():
                for letters, pattern in patterns(language, concept, keywords):
                    meanings.setdefault(letters, {})[pattern] = None
        self._automaton = ahocorasick.Automaton()
        for letters, found in meanings.items():
            # Whether a Latin letter on that side would show these letters to be only part of a word.
            starts = letters[:1] in _LATIN and not any(pattern.before for pattern in found)
            ends = letters[-1:] in _LATIN and not any(pattern.after or pattern.rest for pattern in found)
            self._automaton.add_word(letters, (len(letters), starts, ends, tuple(found)))
        self._automaton.make_automaton()

    def find(self, text: str) -> dict[str, list[Mention]]:
        """The mentions of each language that has any, with the languages in the order given."""
        plain, received = read_plainly(text)
        folded = fold(plain)
        letters = bare(folded)
        if "  " in letters:
            letters = _SPACES.sub(" ", letters)
        if not (occurrences := self._occurrences(letters)):
            return {}
        boundaries = Boundaries(plain, folded)
        origins = _origins(folded) if len(letters) < len(folded) else range(len(folded) + 1)
        found: dict[str, list[Mention]] = {}
        for first, last, meanings in occurrences:
            for pattern in meanings:
                rest = pattern.rest and pattern.rest.match(letters, last)
                if pattern.rest and not rest:
                    continue
                span = _span(
                    pattern, origins[first], origins[rest.end() if rest else last], folded, boundaries
                )
                if span:
                    found.setdefault(pattern.language, []).append(
                        Mention(pattern.concept, *span, pattern.term)
                    )
        return {
            language: as_received(_longest(found[language], len(plain)), received)
            for language in self._languages
            if language in found
        }

    def _occurrences(self, letters: str) -> list[tuple[int, int, tuple[Pattern, ...]]]:
        """Where keywords' letters occur, less what is plainly inside a word. Most posts end here."""
        found = []
        padded = f"{letters} "  # The space also stands before the first letter, at index -1.
        hashtag = letters.find("#")
        for last, (length, starts, ends, meanings) in (
            self._automaton.iter(letters) if self._automaton else ()
        ):
            inside = (starts and padded[last - length] in _LATIN) or (ends and padded[last + 1] in _LATIN)
            if not inside or 0 <= hashtag < last:
                found.append((last + 1 - length, last + 1, meanings))
        return found


def _origins(folded: str) -> list[int]:
    """The offsets of the characters that are left without marks and doubled spaces, and then the end."""
    skipped = {at for found in _SKIPPED.finditer(folded) for at in range(*found.span())}
    return [at for at in range(len(folded) + 1) if at not in skipped]


def _span(
    pattern: Pattern, start: int, end: int, folded: str, boundaries: Boundaries
) -> tuple[int, int] | None:
    """The whole of the mention whose letters lie here, if it is one."""
    if not pattern.allows_accents(folded[start:end]):
        return None
    if pattern.counted:
        start, end = _with_number(folded, start, end)
    if pattern.before or pattern.after:
        start, end = boundaries.widen(start, end, pattern.before, pattern.after)
    return (start, end) if boundaries.hold_word(start, end) else None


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
    if len(mentions) == 1:
        return mentions
    taken = {concept: bytearray(length) for concept in {mention.concept for mention in mentions}}
    kept = []
    for mention in sorted(mentions, key=lambda mention: (mention.start - mention.end, mention.start)):
        marks = taken[mention.concept]
        if marks.find(1, mention.start, mention.end) < 0:
            marks[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            kept.append(mention)
    return sorted(kept, key=lambda mention: (mention.start, mention.end, mention.concept))
