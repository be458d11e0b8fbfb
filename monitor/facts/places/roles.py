"""What the words before a name say about it: that something is there, or that someone has left it."""

import re
from enum import Enum, auto
from functools import cache

from monitor.facts.grammar import Grammar, plain

_WINDOW = 70
_GAP = "(?: |(?<='))"


class Role(Enum):
    NAMED = auto()  # "Denver flu season"
    THERE = auto()  # "in Denver"
    SOMEONE_THERE = auto()  # "my mum in Denver"
    VISITED = auto()  # "caught it in Denver", "my trip to Denver"
    SOURCE = auto()  # "back from Denver", "aid from Denver"


def role_of(text: str, start: int, grammar: Grammar) -> Role:
    before = plain(text[max(0, start - _WINDOW) : start])
    return next((role for role, pattern in _cues(grammar) if pattern.search(before)), Role.NAMED)


@cache
def _cues(grammar: Grammar) -> list[tuple[Role, re.Pattern[str]]]:
    """The first that fits decides."""
    cues = (
        (Role.THERE, grammar.there),
        (Role.NAMED, grammar.named),
        (Role.SOMEONE_THERE, grammar.someone_there),
        (Role.VISITED, grammar.visited),
        (Role.SOURCE, grammar.source),
        (Role.THERE, grammar.at),
    )
    rest = f"{_GAP}(?:{grammar.filler.pattern}{_GAP})*#?$"
    return [(role, re.compile(rf"\b{words.pattern}{rest}")) for role, words in cues]
