"""A post's words, which are what the tagger tags."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from monitor.concepts.lettering import find_in_plain_letters
from monitor.concepts.markup import ENTITY, HANDLE, HASHTAG, LINK, is_hump
from monitor.concepts.mention import Mention

WORD, IN_HASHTAG, MARKUP = "word", "word of a hashtag", "link or handle"

# The rest of a word tells nothing more, and words are cached.
_LONGEST = 64

_LETTERS = r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*+"
_WORD = re.compile(
    rf"(?P<markup>{LINK}|{HANDLE})|{ENTITY}|(?P<hashtag>{HASHTAG})"
    r"|(?:[A-Za-z]\.){2,}+|\d++(?:[,.:]\d++)*+"
    rf"|['’][sS]\b|{_LETTERS}(?:['’](?![sS]\b){_LETTERS})*+|(?P<sign>\S)(?P=sign)*+"
)
_HASHTAG_PART = re.compile(r"\d+|[^\W\d_]+")
_APPEAL = re.compile(r"pray(?:ers|ing)?for|standwith", re.IGNORECASE)
_MOTTO = re.compile(r"(?<=..)(?:strong|relief|floods?|fires?)$", re.IGNORECASE)


def find_words(text: str, keywords: Sequence[Mention]) -> list[Mention]:
    """Each word, number and sign in order, with its plain letters as its `term`.

    A hashtag falls into its words, by their capitals or by a keyword in it.

    >>> [word.term for word in find_words("1,200 hurt in Lima's #PeruQuake", [])]
    ['1,200', 'hurt', 'in', 'Lima', "'s", 'Peru', 'Quake']
    """
    edges = {edge for each in keywords for edge in (each.start, each.end)}
    return list(_cut_at(edges, find_in_plain_letters(text, _words)))


def _words(text: str) -> list[Mention]:
    words = []
    for found in _WORD.finditer(text):
        if not found["hashtag"]:
            words.append(Mention(MARKUP if found["markup"] else WORD, *found.span(), found[0][:_LONGEST]))
            continue
        for part in _HASHTAG_PART.finditer(text, *found.span()):
            start, end = part.span()
            cuts = {start, end, *(at for at in range(start, end) if is_hump(text, at))}
            cuts.update(each.end() for each in _APPEAL.finditer(text, start, end))
            cuts.update(start + each.start() for each in _MOTTO.finditer(part[0]))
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
