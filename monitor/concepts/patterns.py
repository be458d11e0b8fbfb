"""What the finder looks for: each spelling of a keyword, with what must hold where it occurs."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from monitor.concepts.folding import bare
from monitor.concepts.notation import NUMBER, Form, expand, parse, plain_forms
from monitor.concepts.spelling import rules_of, spellings
from monitor.concepts.stems import following, stems

_LONGEST_WORD = 40
# Up to this length, a word with another accent is another word: "côte" and "coté", "ho" and "họ".
_SHORT = 4
_SPACES = re.compile(r"  +")


@dataclass(frozen=True, slots=True)
class Keyword:
    """A canonical term and its other forms, which may use the signs of `notation`.

    The term itself matches, and so do inflections, unless `complete` says that the forms are all there are.
    """

    term: str
    forms: tuple[str, ...] = ()
    complete: bool = False

    def plain_words(self, language: str) -> Iterator[str]:
        """Its forms for a search that knows no notation, such as a network's; also without their accents."""
        for form in _forms(self):
            if NUMBER not in form.words:
                yield form.words
                if (
                    not (form.exact or rules_of(language).keeps_accents)
                    and bare(form.words.lower()).isascii()
                ):
                    yield bare(form.words.lower())


def own_keyword(term: str, forms: Sequence[str] = ()) -> Keyword:
    """A user's keyword, named by its first plain form. Raises ValueError if brackets stand for too many.

    >>> own_keyword("grippe(|n)", ["*grippe"])
    Keyword(term='grippe', forms=('grippe', 'grippen', '*grippe'), complete=False)
    """
    expanded = tuple(form for written in (term, *forms) for form in expand(written))
    return Keyword(next(iter(plain_forms(term)), term), expanded)


class Pattern(NamedTuple):
    """What some unaccented letters mean in one language's set, and what else must hold of them."""

    language: str
    concept: str
    term: str
    counted: bool = False  # A digit at the edge stands for any number.
    before: int = 0  # How many more letters the word may have on each side.
    after: int = 0
    rest: re.Pattern[str] | None = None  # The further words of a phrase that is inflected throughout.
    accented: str = ""  # The letters with their accents, where those matter.
    exact: bool = False  # No accent may be missing or added.

    def allows_accents(self, typed: str) -> bool:
        """Whether the folded text that matched is this word, and not one with other accents."""
        if not self.accented:
            return not self.exact or typed.isascii()
        typed = _SPACES.sub(" ", unicodedata.normalize("NFC", typed))
        if self.exact:
            return typed == self.accented
        return all(letter in self.accented or bare(letter) in (letter, "") for letter in typed)


def patterns(language: str, concept: str, keywords: Sequence[Keyword]) -> Iterator[tuple[str, Pattern]]:
    """One set's letters, best first: a listed form outranks a derived one, then the earlier wins."""
    rules = rules_of(language)
    derived = []
    for keyword in keywords:
        usual = Pattern(language, concept, keyword.term, exact=rules.keeps_accents)
        for form in _forms(keyword):
            pattern = _signed(usual, form)
            inflected = not (keyword.complete or form.exact)
            found = [_unaccented(each, pattern) for each in spellings(form.words, language, inflected)]
            if found and inflected and pattern is usual and not rules.plurals:
                found += _stemmed(*found[0])
            yield from found[:1]
            derived += found[1:]
    yield from derived


def _forms(keyword: Keyword) -> list[Form]:
    """The term is left out if it only names a form that has signs."""
    forms = [parse(form) for written in keyword.forms for form in expand(written)]
    if keyword.complete or (forms and forms[0].words == keyword.term):
        return forms
    return [*map(parse, expand(keyword.term)), *forms]


def _signed(pattern: Pattern, form: Form) -> Pattern:
    if not (form.exact or form.open_start or form.open_end or NUMBER in form.words):
        return pattern
    return pattern._replace(
        counted=NUMBER in form.words,
        before=_LONGEST_WORD * form.open_start,
        after=_LONGEST_WORD * form.open_end,
        exact=pattern.exact or form.exact,
    )


def _unaccented(spelling: str, pattern: Pattern) -> tuple[str, Pattern]:
    letters = bare(spelling)
    if (not spelling.isascii()) if pattern.exact else len(letters) <= _SHORT:
        pattern = pattern._replace(accented=unicodedata.normalize("NFC", spelling))
    return letters, pattern


def _stemmed(letters: str, pattern: Pattern) -> Iterator[tuple[str, Pattern]]:
    """A phrase is found by its first word."""
    first, *others = letters.split(" ")
    for stem in stems(first):
        if not others:
            yield stem.letters, pattern._replace(before=stem.before, after=stem.after)
        elif stem.letters:
            for rest, after in following(stem, others):
                yield stem.letters, pattern._replace(before=stem.before, after=after, rest=rest, accented="")
