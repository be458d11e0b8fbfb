"""The canonical term of a complaint, however it is worded."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from monitor.concepts.keywords import Keyword
from monitor.concepts.lexicon import load_lexicon, word_classes

_SMALL_WORDS = frozenset(
    re.findall(r"\w+", "a all an the my his her me i im is are am was feel so very to of in on at and")
)
_DENIALS = re.compile(
    r"no|not|never|zero|barely|hardly|unable|cannot|(?:ca|could|do|does|did|wo|would|ha[sv]e?)nt"
)
_Y = re.compile(r"(?<=..)i(?:ness|e[ds])$")
_ENDING = re.compile(r"(?<=...)(?:ness|ing|in|ed|es|(?<!s)s|e)$")
_IRREGULAR = {
    "lost": "los",
    "threw": "throw",
    "thrown": "throw",
    "pounds": "lbs",
    "lb": "lbs",
    "felt": "feel",
}
_IRREGULAR |= {"slept": "sleep", "fell": "fal", "ate": "eat"}
# Without their endings these would mean something else.
_IRREGULAR |= {word: word for word in ("drugged", "sores", "stooling", "tears", "aids", "stoned", "spotting")}
# These stand in many wordings, and give way to any other that is as long.
_VAGUE = ("pain", "feeling ill", "itching")
_SHORTEST_MISSPELLED = 6


class _Form(NamedTuple):
    stems: frozenset[str]
    size: int
    term: str


@cache
def reaction_keywords() -> tuple[Keyword, ...]:
    """Reactions that the list of symptoms lacks, and more wordings of those that it has."""
    return tuple(Keyword(term, tuple(sorted(forms))) for term, forms in word_classes("reactions").items())


def all_terms() -> list[str]:
    return sorted({keyword.term for keyword in _keywords()})


@cache
def is_symptom(term: str) -> bool:
    """The list's keyword "symptoms" names none."""
    return term != "symptoms" and any(keyword.term == term for keyword in load_lexicon("symptoms"))


def term_of(words: Sequence[str], *, respell: bool = True) -> str | None:
    """The term with the longest wording that these words hold, in any order and inflection.

    Failing that it may `respell` them, at the risk of reading "thirty" as "thirsty".

    >>> term_of(["couldn't", "sleep", "a", "wink"]), term_of(["hair", "started", "falling", "out"])
    ('insomnia', 'hair loss')
    """
    plain = _words(words)
    phrases = (" ".join(plain[at : at + size]) for size in (2, 3, 4) for at in range(len(plain) - size + 1))
    stems = [*_stems(words), *phrases]
    return _best(stems) or (_best(list(map(_respelled, stems))) if respell else None)


def _best(stems: Sequence[str]) -> str | None:
    held = (form for stem in stems for form in _forms().get(stem, ()) if form.stems.issubset(stems))
    best = max(held, key=lambda form: (form.size, form.term not in _VAGUE), default=None)
    return best and best.term


def _keywords() -> tuple[Keyword, ...]:
    """Of two with one wording, the earlier counts."""
    return (*reaction_keywords(), *load_lexicon("symptoms"), *load_lexicon("diseases"))


@cache
def _forms() -> dict[str, list[_Form]]:
    """Every wording, under each of its stems. Its small words may be absent."""
    forms: dict[str, list[_Form]] = {}
    for keyword in _keywords():
        for wording in (keyword.term, *keyword.forms):
            stems = frozenset(_stems([wording]))
            main = stems - _SMALL_WORDS
            if len(main) == 1 < len(stems):  # An idiom: "the runs" is not "the third night running".
                main = frozenset([" ".join(_words([wording]))])
            for stem in main:
                forms.setdefault(stem, []).append(_Form(main, len(main), keyword.term))
    return forms


def _words(words: Iterable[str]) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]s\\b|['’]", "", " ".join(words)))


def _stems(words: Iterable[str]) -> Iterator[str]:
    for word in _words(words):
        stem = _IRREGULAR.get(word) or re.sub(r"([^eo])\1+", r"\1", _ENDING.sub("", _Y.sub("y", word)))
        yield "not" if _DENIALS.fullmatch(word) else stem


@lru_cache(10_000)
def _respelled(stem: str) -> str:
    if stem in _forms() or " " in stem or len(stem) < _SHORTEST_MISSPELLED:
        return stem
    alike = [known for known in _forms() if known[0] == stem[0] and " " not in known]
    return next(iter(get_close_matches(stem, alike, 1, 0.84)), stem)
