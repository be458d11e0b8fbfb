"""The word lists that ship in monitor/data/lexicons."""

from functools import cache
from importlib.resources import files

from monitor.concepts.keywords import Keyword
from monitor.errors import UserError

BUILT_IN = ("diseases", "hazards", "drugs")


@cache
def load_lexicon(name: str) -> tuple[Keyword, ...]:
    """A built-in keyword list. Raises UserError for a name that is not in BUILT_IN."""
    if name not in BUILT_IN:
        raise UserError(f"There is no built-in keyword list {name!r}. Choose one of: {', '.join(BUILT_IN)}.")
    return tuple(Keyword(term, forms) for term, forms in read_entries(name))


def read_entries(name: str) -> list[tuple[str, tuple[str, ...]]]:
    """The lines of a list, each `head` or `head: word, word`. Blank lines and # comments are skipped."""
    text = (files("monitor") / "data" / "lexicons" / f"{name}.txt").read_text(encoding="utf-8")
    lines = (line.partition(": ") for line in text.splitlines() if line and not line.startswith("#"))
    return [(head, tuple(rest.split(", ")) if rest else ()) for head, _, rest in lines]


@cache
def word_classes(name: str) -> dict[str, frozenset[str]]:
    """A list whose lines are `class: word, word`, by class. A class may take many lines."""
    classes: dict[str, frozenset[str]] = {}
    for head, words in read_entries(name):
        classes[head] = classes.get(head, frozenset()).union(words)
    return classes
