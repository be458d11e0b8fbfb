"""The place in a profile or a geotag. People joke in profiles, so there a village needs its address."""

import re

from monitor.concepts.folding import unaccented
from monitor.facts.grammar import Grammar, grammar_of
from monitor.facts.places.areas import area
from monitor.facts.places.gazetteer import gazetteer
from monitor.facts.places.meanings import Candidates, exactly, padded, words_of
from monitor.facts.places.place import Place
from monitor.facts.places.spelling import key
from monitor.facts.places.weighing import Hints, weigh

_LONGEST = 150
_UNKNOWN = 4.2
_COORDINATES = re.compile(r"(-?\d{1,2}\.\d{2,}), ?(-?\d{1,3}\.\d{2,})")


def place_in_profile(location: str, hints: Hints) -> Place | None:
    """Where a profile says that its owner is now. Of several places, it gives the area that holds all."""
    location = location[:_LONGEST]
    if numbers := _COORDINATES.search(location):
        return gazetteer().town_at(float(numbers[1]), float(numbers[2]))
    grammar = grammar_of(hints.language)
    location = _present(location, grammar)
    between = rf"[/|;·•+&\n]| {grammar.conjunction.pattern} "
    parts = [location] if exactly(location, grammar) else re.split(between, location)
    places = {place for place in weigh([_read(part, grammar) for part in parts], hints, _UNKNOWN) if place}
    places = {place for place in places if not any(place.holds(other) for other in places)}
    if len(places) == 1:
        return places.pop()
    for codes in ({place.region for place in places}, {place.country for place in places}):
        if len(codes) == 1 and (code := codes.pop()):
            return area(code)
    return None


def place_in_tag(tag: str, within: str, grammar: Grammar) -> Place | None:
    """The place that a post is tagged with, in the area with the code `within` if that is given."""
    found = tuple(
        each
        for each in _read(tag[:_LONGEST], grammar)
        if each.place and each.place.within(within or each.place.country)
    )
    return weigh([found], Hints())[0]


def _present(location: str, grammar: Grammar) -> str:
    """Without the places that its owner has left."""
    flags, letters = re.IGNORECASE | re.DOTALL, unaccented(location)
    moved = re.match(rf".*(?:->|→|➡|✈|\b{grammar.moved.pattern} )", letters, flags)
    start = moved.end() if moved else 0
    via = re.compile(rf"\b{grammar.came_via.pattern}\b", flags).search(letters, start)
    return location[start : via.start() if via else None]


def _read(part: str, grammar: Grammar) -> Candidates:
    """An address in either order, or else as much of its end or its start as is known."""
    pieces = [piece for piece in part.split(",") if key(piece)][:4]
    ends = [pieces[at:] for at in range(1, len(pieces))]
    for attempt in (pieces, pieces[::-1], pieces[:1] + pieces[1:][-1:], pieces[:2], *ends, pieces[:1]):
        name = " ".join(attempt)
        if key(name) not in grammar.nowhere and (found := padded(words_of(name), grammar)) and found[0].place:
            return found
    return ()
