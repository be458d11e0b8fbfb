"""How a word list, or a task file, writes many forms of a keyword as one.

| `maread(o|a)(s|)` | every combination of the alternatives                 |
| `*grippe`         | more letters of the same word, at the start or the end |
| `=côte`           | only as written: with its accents, and not inflected   |
| `<number> dead`   | any count, at the start or the end                     |

Anywhere else these signs stand for themselves, as in "f*ck", "A*", "=)" and "covid (long)".
"""

import re
from typing import NamedTuple

NUMBER = "<number>"

_CHOICE = re.compile(r"\(([^()|]*+\|[^()]*+)\)")
_SIGNS = re.compile(r"(?P<exact>=(?=\*?\w))?(?P<before>\*(?=\w))?(?P<words>.*?)(?P<after>(?<=\S)\*)?", re.S)
_SHORTEST_STEM = 3
_MOST_FORMS = 10_000


class Form(NamedTuple):
    """A form without its signs, and what they said."""

    words: str
    exact: bool = False
    open_start: bool = False
    open_end: bool = False


def expand(written: str) -> list[str]:
    """The forms that brackets stand for. Raises ValueError if they are past counting.

    >>> expand("maread(o|a)(|s)")
    ['mareado', 'mareados', 'mareada', 'mareadas']
    """
    forms: dict[str, None] = {}
    waiting = [written]
    for _ in range(2 * _MOST_FORMS):
        if not waiting:
            return list(forms)
        form = waiting.pop()
        if choice := "|" in form and _CHOICE.search(form):
            before, after = form[: choice.start()], form[choice.end() :]
            waiting += [before + option + after for option in reversed(choice[1].split("|"))]
        elif form.strip():
            forms[form if form is written else " ".join(form.split())] = None
    raise ValueError(f"the brackets in {written!r} stand for too many forms; write it as several keywords")


def parse(form: str) -> Form:
    """Take the signs off a form whose brackets are expanded.

    >>> parse("erdbeben*")
    Form(words='erdbeben', exact=False, open_start=False, open_end=True)
    """
    signs = _SIGNS.fullmatch(form) if form.startswith(("=", "*")) or form.endswith("*") else None
    if not signs:
        return Form(form)
    if len(signs["words"]) < _SHORTEST_STEM:
        return Form(form.removeprefix(signs["exact"] or ""), bool(signs["exact"]))
    return Form(signs["words"], bool(signs["exact"]), bool(signs["before"]), bool(signs["after"]))


def plain_forms(written: str) -> list[str]:
    """The forms as ordinary words, with neither brackets nor `=` nor `*`."""
    return [parse(form).words for form in expand(written)]
