"""A post's words, which are what the tagger tags."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from monitor.concepts.folding import unaccented
from monitor.concepts.lettering import find_in_plain_letters
from monitor.concepts.markup import ENTITY, HANDLE, HASHTAG, LINK, is_hump
from monitor.concepts.mention import Mention
from monitor.facts.grammar import Grammar

WORD, IN_HASHTAG, MARKUP = "word", "word of a hashtag", "link or handle"

# The rest of a word tells nothing more, and words are cached.
_LONGEST = 64

_LETTERS = r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*+"
_NARROW_SPACE = "[\xa0\u2009\u202f]"
_HASHTAG_PART = re.compile(r"\d+|[^\W\d_]+")


def find_words(text: str, keywords: Sequence[Mention], grammar: Grammar) -> list[Mention]:
    """Each word, number and sign in order, with its plain letters as its `term`.

    A hashtag falls into its words, by their capitals or by a keyword in it.

    >>> from monitor.facts.grammar import grammar_of
    >>> [word.term for word in find_words("1,200 hurt in Lima's #PeruQuake", [], grammar_of("en"))]
    ['1,200', 'hurt', 'in', 'Lima', "'s", 'Peru', 'Quake']
    """
    words = find_in_plain_letters(text, partial(_words, grammar))
    if "#" not in text and "＃" not in text:
        return words
    return list(_cut_at({edge for each in keywords for edge in (each.start, each.end)}, words))


@cache
def _patterns(grammar: Grammar) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """Of a word, of an appeal and of a motto."""
    gap = f"(?:{_NARROW_SPACE}|{grammar.digit_gap.pattern})"
    word = (
        rf"(?P<markup>{LINK}|{HANDLE})|{ENTITY}|(?P<hashtag>{HASHTAG})|(?:[A-Za-z]\.){{2,}}+"
        rf"|(?<![\w-])[1-9]\d{{0,2}}(?:{gap}\d{{3}}(?!\d)){{1,2}}|\d++(?:[,.:]\d++)*+"
        rf"|(?i:{grammar.elided.pattern})['’](?=\w)|['’][sS]\b|{_LETTERS}(?:['’](?![sS]\b){_LETTERS})*+"
        r"|(?P<sign>\S)(?P=sign)*+"
    )
    appeal, motto = grammar.appeal.pattern, f"(?<=..){grammar.motto.pattern}$"
    return re.compile(rf"(?=\S)(?:{word})"), re.compile(appeal, re.I), re.compile(motto, re.I)


def _words(grammar: Grammar, text: str) -> list[Mention]:
    word, appeal, motto = _patterns(grammar)
    words = []
    for found in word.finditer(text):
        if not found["hashtag"]:
            words.append(Mention(MARKUP if found["markup"] else WORD, *found.span(), found[0][:_LONGEST]))
            continue
        for part in _HASHTAG_PART.finditer(text, *found.span()):
            (start, end), letters = part.span(), unaccented(part[0])
            cuts = {start, end, *(at for at in range(start, end) if is_hump(text, at))}
            cuts.update(start + each.end() for each in appeal.finditer(letters))
            cuts.update(start + each.start() for each in motto.finditer(letters))
            words += [Mention(IN_HASHTAG, a, b, text[a:b][:_LONGEST]) for a, b in pairwise(sorted(cuts))]
    return words


def _cut_at(edges: set[int], words: Sequence[Mention]) -> Iterator[Mention]:
    for word in words:
        start, end, term = word.start, word.end, word.term or ""
        if word.concept != IN_HASHTAG or len(term) != end - start:
            yield word
            continue
        for a, b in pairwise([start, *(at for at in range(start + 1, end) if at in edges), end]):
            yield replace(word, start=a, end=b, term=term[a - start : b - start])
