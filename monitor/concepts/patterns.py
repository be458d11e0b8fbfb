"""What the finder looks for: each spelling of a keyword, with what must hold where it occurs."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from monitor.concepts.folding import bare
from monitor.concepts.notation import NUMBER, Form, expand, parse
from monitor.concepts.spelling import rules_of, spellings

_LONGEST_WORD = 40
# Up to this length, a word with another accent is another word: "côte" and "coté", "ho" and "họ".
_SHORT = 4
_SPACES = re.compile(r"  +")


@dataclass(frozen=True, slots=True)
class Keyword:
    """A canonical term and its other forms, which may use the signs of `notation`.

    The term itself matches, and so do plurals, unless `complete` says that the forms are all there are.
    """

    term: str
    forms: tuple[str, ...] = ()
    complete: bool = False


class Pattern(NamedTuple):
    """What a spelling means in one set.

    `counted`: a digit at its edge stands for any number. `before` and `after`: how many more letters its
    word may have. `accented`: the spelling, where its accents matter; `exact`: none may be missing.
    """

    concept: str
    term: str
    counted: bool = False
    before: int = 0
    after: int = 0
    accented: str = ""
    exact: bool = False

    def allows_accents(self, typed: str) -> bool:
        """Whether the folded text that matched has no accent that would make it another word."""
        typed = _SPACES.sub(" ", unicodedata.normalize("NFC", typed))
        if self.exact:
            return typed == self.accented
        return all(letter in self.accented or bare(letter) in (letter, "") for letter in typed)


def patterns(concept: str, keywords: Sequence[Keyword], language: str) -> Iterator[tuple[str, Pattern]]:
    """One set's spellings, best first: a listed form outranks a derived one, then the earlier wins."""
    keeps_accents = rules_of(language).keeps_accents
    derived = []
    for keyword in keywords:
        usual = Pattern(concept, keyword.term)
        for form in _forms(keyword):
            pattern = usual if form == (form.words, False, False, False) else _signed(usual, form)
            pattern = pattern._replace(counted=True) if NUMBER in form.words else pattern
            inflected = not (keyword.complete or form.exact)
            found = [
                (spelling, pattern) if keeps_accents else _without_accents(spelling, pattern, form)
                for spelling in spellings(form.words, language, inflected)
            ]
            yield from found[:1]
            derived += found[1:]
    yield from derived


def _forms(keyword: Keyword) -> Iterator[Form]:
    written = keyword.forms if keyword.complete else (keyword.term, *keyword.forms)
    return (parse(form) for each in written for form in expand(each))


def _signed(pattern: Pattern, form: Form) -> Pattern:
    return pattern._replace(before=_LONGEST_WORD * form.open_start, after=_LONGEST_WORD * form.open_end)


def _without_accents(spelling: str, pattern: Pattern, form: Form) -> tuple[str, Pattern]:
    letters = bare(spelling)
    if form.exact or len(letters) <= _SHORT:
        pattern = pattern._replace(accented=unicodedata.normalize("NFC", spelling), exact=form.exact)
    return letters, pattern
