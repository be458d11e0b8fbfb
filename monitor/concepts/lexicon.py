"""The word lists that ship in monitor/data/languages."""

import re
from functools import cache
from importlib.resources import files
from itertools import permutations

from monitor.concepts.keywords import Keyword
from monitor.errors import UserError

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


@cache
def load_lexicon(name: str) -> tuple[Keyword, ...]:
    """A built-in keyword list. Raises UserError for a name that is not in BUILT_IN."""
    if name not in BUILT_IN:
        raise UserError(f"There is no built-in keyword list {name!r}. Choose one of: {', '.join(BUILT_IN)}.")
    entries = _read_entries(name)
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


def _read_entries(name: str) -> dict[str, tuple[str, ...]]:
    """A list's words by head. A line is `head`, `head: word, word` or a # comment; a head may recur."""
    text = (files("monitor") / "data" / "languages" / "en" / f"{name}.txt").read_text(encoding="utf-8")
    entries: dict[str, tuple[str, ...]] = {}
    for line in text.splitlines():
        if line and not line.startswith("#"):
            head, _, words = line.partition(": ")
            entries[head] = entries.get(head, ()) + (tuple(words.split(", ")) if words else ())
    return entries


@cache
def word_classes(name: str) -> dict[str, frozenset[str]]:
    """The words of a list whose heads are classes of word, such as "pronoun"."""
    return {head: frozenset(words) for head, words in _read_entries(name).items()}
