"""The word lists that ship in monitor/data/languages."""

import re
from functools import cache
from itertools import permutations

from monitor.concepts.folding import bare
from monitor.concepts.keywords import Keyword
from monitor.concepts.notation import expand, plain_forms
from monitor.errors import UserError
from monitor.language_folders import BASE_LANGUAGE, read_entries

BUILT_IN = ("diseases", "hazards", "drugs", "symptoms")

_LONG_NAME = 8
_SLIPS = (
    (re.compile(r"(.)\1"), r"\1"),
    (re.compile(r"(?<=.)y(?=.)"), "i"),
    (re.compile(r"ph"), "f"),
    (re.compile(r"(?<=in|on|ol|id)e$"), ""),
    (re.compile(r"(?<=in|ol|am)$"), "e"),
    (re.compile(r"(?<=[aeiou]l)$"), "l"),
    (re.compile(r"(?<=..[^aeiou])[io](?=[^aeiou][aeiou])"), "a"),
)


def load_lexicon(name: str, language: str = BASE_LANGUAGE) -> tuple[Keyword, ...]:
    """A built-in keyword list, with the same terms in every language. Raises UserError unless in BUILT_IN.

    The English names of drugs serve in every language. One with no list of its own has the English words,
    not inflected, since many are the same everywhere: covid, dengue, tsunami.
    """
    if name not in BUILT_IN:
        raise UserError(f"There is no built-in keyword list {name!r}. Choose one of: {', '.join(BUILT_IN)}.")
    return _lexicon(name, language)


@cache
def _lexicon(name: str, language: str) -> tuple[Keyword, ...]:
    entries = read_entries(name, language)
    if language != BASE_LANGUAGE:
        return _translated(entries, load_lexicon(name) if name == "drugs" or not entries else ())
    if name != "drugs":
        return tuple(Keyword(head, forms) for head, forms in entries.items())
    # Only a drug that is well enough known to have a second name, alone or in a combination, is misspelled.
    known = {part for head, forms in entries.items() if forms for part in head.split(" + ")}
    return tuple(
        _drug(head, forms + _misspellings(head, forms) if head in known or forms else ())
        for head, forms in entries.items()
    )


def syndromes_of(term: str) -> tuple[str, ...]:
    """The syndromes that a term of the `symptoms` list belongs to; none for any other word.

    >>> syndromes_of("cough")
    ('respiratory', 'flu-like')
    """
    return tuple(syndrome for syndrome, terms in word_classes("syndromes").items() if term in terms)


def _translated(entries: dict[str, tuple[str, ...]], shared: tuple[Keyword, ...]) -> tuple[Keyword, ...]:
    """A language's own forms, and then the shared names less those that it lists under `not`."""
    forms = {head: tuple(form for word in words for form in expand(word)) for head, words in entries.items()}
    ordinary = set(map(bare, forms.pop("not", ())))
    own = {keyword.term: keyword.forms for keyword in map(_drug, forms, forms.values())}
    taken = ordinary.union(*own.values())
    for keyword in shared:
        names = (name for name in (keyword.term, *keyword.forms) if name not in taken)
        own[keyword.term] = (*own.get(keyword.term, ()), *names)
    return tuple(Keyword(term, words, complete=True) for term, words in own.items() if words)


def _drug(head: str, forms: tuple[str, ...]) -> Keyword:
    """The head `a + b` is a combination. Its term is "a with b", and it is also typed b-a or a/b."""
    first, *others = parts = head.split(" + ")
    if not others:
        return Keyword(head, forms)
    joined = (sign.join(order) for order in permutations(parts) for sign in "-/")
    return Keyword(f"{first} with {' and '.join(others)}", (*forms, *joined))


def _misspellings(term: str, forms: tuple[str, ...]) -> tuple[str, ...]:
    """Each long name with one common slip."""
    names = [name for name in (term, *forms) if len(name) >= _LONG_NAME and name.isalpha()]
    slips = (slip.sub(typed, name, count=1) for name in names for slip, typed in _SLIPS)
    return tuple(slip for slip in dict.fromkeys(slips) if slip not in names)


@cache
def word_classes(name: str, language: str = BASE_LANGUAGE) -> dict[str, frozenset[str]]:
    """The words of a list whose heads are classes of word, such as "pronoun"; none if there is no list."""
    return {
        head: frozenset(form for word in words for form in plain_forms(word))
        for head, words in read_entries(name, language).items()
    }
