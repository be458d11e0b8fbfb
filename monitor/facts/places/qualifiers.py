"""Reads "Paris, TX" as one address, and "Florida, Cuba and Haiti" as a list."""

import re
from functools import cache
from typing import NamedTuple

from monitor.facts.grammar import Grammar
from monitor.facts.places.meanings import Candidates, exactly, held_by, meanings
from monitor.facts.places.spelling import key

_NEXT_WORDS = re.compile(
    r" ?([,(])? ?#?(?<![^\W\d])([^\W\d][\w.’'-]*)( [^\W\d][\w.’'-]*)?( [^\W\d][\w.’'-]*)?"
)
_ENDS = re.compile(r"\s*(?:$|[.,!?)])")


class _Around(NamedTuple):
    """What may stand around a name."""

    part_before: re.Pattern[str]
    part_after: re.Pattern[str]
    rest_of_a_list: re.Pattern[str]
    link: re.Pattern[str]


@cache
def _around(grammar: Grammar) -> _Around:
    conjunction = f"(?:{grammar.conjunction.pattern}|&)"
    return _Around(
        re.compile(rf"(?:#|\b{grammar.part_before.pattern} )$", re.IGNORECASE),
        re.compile(rf" {grammar.part_after.pattern}\b", re.IGNORECASE),
        re.compile(rf"\.?,? {conjunction} #?[A-Z]|, #?[A-Z][\w. ]{{1,25}},? {conjunction} "),
        re.compile(rf",? ?#?|,? {conjunction} #?"),
    )


def are_linked(text: str, end: int, start: int, grammar: Grammar) -> bool:
    """Whether the name that stops at `end` and the one at `start` are of one address or list."""
    return bool(_around(grammar).link.fullmatch(text, end, start))


def meanings_at(text: str, start: int, end: int, grammar: Grammar) -> Candidates:
    """What a span may mean. A word beside it can be a part of the name, as in "Washington state"."""
    before = _around(grammar).part_before.search(text, max(0, start - 10), start)
    after = _around(grammar).part_after.match(text, end)
    name = text[before.start() if before else start : end]
    return (after and exactly(text[start : after.end()], grammar)) or meanings(name, grammar)


def qualify(
    text: str, end: int, candidates: Candidates, grammar: Grammar
) -> tuple[Candidates, dict[int, Candidates]]:
    """Narrows the meanings of the name that stops at `end` by the area that follows it, if one does.

    Also returns what that area's name then means, by the offset at which it starts.
    """
    if not candidates or not (match := _NEXT_WORDS.match(text, end)):
        return candidates, {}
    comma, start = bool(match[1]), match.start(2)
    for stop in (match.end(4), match.end(3), match.end(2)):
        name = text[start:stop].rstrip(".") if stop > 0 else ""
        # "Portland, or" is Oregon only if the sentence stops there.
        closed = comma and (name.istitle() or _ENDS.match(text, start + len(name)))
        if not name or not (holders := exactly(name.upper() if closed else name, grammar)):
            continue
        listed = bool(_around(grammar).rest_of_a_list.match(text, stop))
        inner, outer = held_by(candidates, holders)
        if inner and _is_address(candidates, inner, outer, name, listed):
            return inner, {start: outer}
        plain_address = (
            match[1] == ","
            and not listed
            and key(name) not in grammar.no_abbreviation
            and (len(name) == 2 or _ENDS.match(text, stop))
        )
        if plain_address and not inner and _is_elsewhere(candidates, holders, name):
            return (), {}
    return candidates, {}


def _is_address(
    candidates: Candidates, inner: Candidates, outer: Candidates, name: str, listed: bool
) -> bool:
    usual, holder = candidates[0].place, outer[0].place
    if not usual or not holder or holder.holds(usual) or (len(name) == 2 and name.isupper()):
        return True
    if usual.level in ("country", "region"):
        return holder.level == "region" and usual.level == "country" and not listed
    obscurity = candidates[0].weight - next(
        each.weight for each in candidates if each.place == inner[0].place
    )
    return obscurity < (2 if listed else 3.5 if holder.level == "country" else 5)


def _is_elsewhere(candidates: Candidates, holders: Candidates, name: str) -> bool:
    """Whether this is a village that the gazetteer lacks, such as "London, TX"."""
    usual, (holder, weight) = candidates[0].place, holders[0]
    if not usual or not holder or usual.level != "town" or holder.level != "region" or weight < 5:
        return False
    namesakes = any(
        each.place and each.place.level == "town" and each.weight > weight - 1 for each in holders
    )
    return not namesakes and (len(name) == 2 or holder.country != usual.country)
