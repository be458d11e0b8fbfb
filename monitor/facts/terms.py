"""The canonical term of a complaint, however it is worded."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from monitor.concepts.folding import bare
from monitor.concepts.keywords import Keyword
from monitor.concepts.lexicon import load_lexicon
from monitor.concepts.notation import plain_forms
from monitor.facts.grammar import Grammar, plain
from monitor.language_folders import BASE_LANGUAGE, read_entries

# These stand in many wordings, and give way to any other that is as long.
_VAGUE = ("pain", "feeling ill", "itching")
_SHORTEST_MISSPELLED = 6
# The one stem of all denials.
_DENIED = "¬"
_WORD = re.compile(r"[^\W_]+")


class _Form(NamedTuple):
    stems: frozenset[str]
    size: int
    term: str


@cache
def reaction_keywords(language: str = BASE_LANGUAGE) -> tuple[Keyword, ...]:
    """Reactions that the list of symptoms lacks, and more wordings of those that it has."""
    return tuple(
        Keyword(term, forms, complete=language != BASE_LANGUAGE)
        for term, forms in read_entries("reactions", language).items()
    )


def all_terms() -> list[str]:
    return sorted({keyword.term for keyword in _keywords(BASE_LANGUAGE)})


@cache
def is_symptom(term: str) -> bool:
    """The list's keyword "symptoms" names none."""
    return term != "symptoms" and any(keyword.term == term for keyword in load_lexicon("symptoms"))


def term_of(words: Sequence[str], grammar: Grammar, *, respell: bool = True) -> str | None:
    """The term with the longest wording that these words hold, in any order and inflection.

    Failing that it may `respell` them, at the risk of reading "thirty" as "thirsty".

    >>> from monitor.facts.grammar import grammar_of
    >>> term_of(["hair", "started", "falling", "out"], grammar_of("en"))
    'hair loss'
    """
    return _wordings(grammar).term_of(" ".join(words), respell)


def _keywords(language: str) -> tuple[Keyword, ...]:
    """Of two with one wording, the earlier counts."""
    lists = (load_lexicon(name, language) for name in ("symptoms", "diseases"))
    return sum(lists, reaction_keywords(language))


class _Wordings:
    """Every wording of a language, under each of its stems. Its small words may be absent."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._irregular = dict(map(_rule, grammar.irregular.listed))
        self._rules = [(re.compile(old), new) for old, new in map(_rule, grammar.stemming.listed)]
        self._apostrophe = re.compile(rf"\b(?P<elided>{grammar.elided.pattern})'|'s\b|'")
        self._stem = lru_cache(20_000)(self._stem_anew)
        self._respelled = lru_cache(10_000)(self._respell_anew)
        self._small = {self._stem(plain(word)) for word in grammar.small_word.listed}
        self._forms: dict[str, dict[_Form, None]] = {}
        for keyword in _keywords(grammar.language):
            for written in keyword.forms if keyword.complete else (keyword.term, *keyword.forms):
                for wording in plain_forms(written):
                    main = self._main_stems(self._words(wording))
                    for stem in main:
                        self._forms.setdefault(stem, {})[_Form(main, len(main), keyword.term)] = None

    def term_of(self, text: str, respell: bool) -> str | None:
        words = self._words(text)
        phrases = (words[at : at + size] for size in (2, 3, 4) for at in range(len(words) - size + 1))
        stems = [*map(self._stem, words), *map(" ".join, phrases)]
        return self._best(stems) or (self._best(list(map(self._respelled, stems))) if respell else None)

    def _best(self, stems: Sequence[str]) -> str | None:
        present = set(stems)
        held = (form for stem in stems for form in self._forms.get(stem, ()) if form.stems <= present)
        best = max(held, key=lambda form: (form.size, form.term not in _VAGUE), default=None)
        return best and best.term

    def _main_stems(self, words: Sequence[str]) -> frozenset[str]:
        stems = frozenset(map(self._stem, words))
        main = frozenset(stem for stem in stems if stem not in self._small)
        # An idiom is kept whole: "the runs" is not "the third night running".
        return frozenset([" ".join(words)]) if len(main) == 1 < len(stems) else main

    def _words(self, text: str) -> list[str]:
        parted = self._apostrophe.sub(
            lambda found: f"{found['elided']} " * bool(found["elided"]), plain(text)
        )
        return _WORD.findall(parted)

    def _stem_anew(self, word: str) -> str:
        if word in self._grammar.denial:
            return _DENIED
        if word in self._irregular:
            return self._irregular[word]
        for old, new in self._rules:
            word = old.sub(new, word)
        return word

    def _respell_anew(self, stem: str) -> str:
        if stem in self._forms or " " in stem or len(stem) < _SHORTEST_MISSPELLED:
            return stem
        alike = [known for known in self._forms if known[0] == stem[0] and " " not in known]
        return next(iter(get_close_matches(stem, alike, 1, 0.84)), stem)


_wordings = cache(_Wordings)


def _rule(written: str) -> tuple[str, str]:
    old, _, new = bare(written).rpartition(" >")
    return old, new.strip()
