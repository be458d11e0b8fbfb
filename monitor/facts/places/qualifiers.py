"""Reads "Paris, TX" as one address, and "Florida, Cuba and Haiti" as a list."""

import re

from monitor.facts.places.meanings import Candidates, exactly, held_by, is_word, meanings

_NEXT_WORDS = re.compile(
    r" ?([,(])? ?#?(?<![^\W\d])([^\W\d][\w.’'-]*)( [^\W\d][\w.’'-]*)?( [^\W\d][\w.’'-]*)?"
)
_LIST_GOES_ON = re.compile(r"\.?,? (?:and|or|&) #?[A-Z]|, #?[A-Z][\w. ]{1,25},? (?:and|or|&) ")
_BEFORE = re.compile(r"(?:#|\bupstate )$", re.IGNORECASE)
_AFTER = re.compile(r" (?:state|county|city|province)\b", re.IGNORECASE)
_ENDS = re.compile(r"\s*(?:$|[.,!?)])")


def meanings_at(text: str, start: int, end: int) -> Candidates:
    """What a span may mean. A word beside it can be a part of the name, as in "Washington state"."""
    before = _BEFORE.search(text, max(0, start - 10), start)
    after = _AFTER.match(text, end)
    name = text[before.start() if before else start : end]
    return (after and exactly(text[start : after.end()])) or meanings(name)


def qualify(text: str, end: int, candidates: Candidates) -> tuple[Candidates, dict[int, Candidates]]:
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
        if not name or not (holders := exactly(name.upper() if closed else name)):
            continue
        listed = bool(_LIST_GOES_ON.match(text, stop))
        inner, outer = held_by(candidates, holders)
        if inner and _is_address(candidates, inner, outer, name, listed):
            return inner, {start: outer}
        plain_address = (
            match[1] == ","
            and not listed
            and not is_word(name)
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
