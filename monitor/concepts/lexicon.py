"""The word lists that ship in monitor/data/lexicons."""

import re
from functools import cache
from importlib.resources import files

from monitor.concepts.keywords import Keyword
from monitor.errors import UserError

BUILT_IN = ("diseases", "hazards", "drugs")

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
    if name == "drugs":
        return tuple(Keyword(term, forms + _misspellings(term, forms)) for term, forms in entries)
    return tuple(Keyword(term, forms) for term, forms in entries)


def _misspellings(term: str, forms: tuple[str, ...]) -> tuple[str, ...]:
    """Each long name with one common slip, for a drug well enough known to have a second name."""
    names = [name for name in (term, *forms) if len(name) >= _LONG_NAME and name.isalpha()] if forms else []
    slips = (slip.sub(typed, name, count=1) for name in names for slip, typed in _SLIPS)
    return tuple(slip for slip in dict.fromkeys(slips) if slip not in names)


def _read_entries(name: str) -> list[tuple[str, tuple[str, ...]]]:
    """The lines of a list, each `head` or `head: word, word`. Blank lines and # comments are skipped."""
    text = (files("monitor") / "data" / "lexicons" / f"{name}.txt").read_text(encoding="utf-8")
    lines = (line.partition(": ") for line in text.splitlines() if line and not line.startswith("#"))
    return [(head, tuple(rest.split(", ")) if rest else ()) for head, _, rest in lines]


@cache
def word_classes(name: str) -> dict[str, frozenset[str]]:
    """A list whose lines are `class: word, word`, by class. A class may take many lines."""
    classes: dict[str, frozenset[str]] = {}
    for head, words in _read_entries(name):
        classes[head] = classes.get(head, frozenset()).union(words)
    return classes
