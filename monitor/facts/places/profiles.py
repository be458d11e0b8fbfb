"""The place in a profile or a geotag. People joke in profiles, so there a village needs its address."""

import re

from monitor.facts.places.areas import area
from monitor.facts.places.gazetteer import gazetteer
from monitor.facts.places.meanings import Candidates, exactly, padded, words_of
from monitor.facts.places.place import Place
from monitor.facts.places.spelling import key
from monitor.facts.places.weighing import Hints, weigh

_LONGEST = 150
_UNKNOWN = 4.2
_COORDINATES = re.compile(r"(-?\d{1,2}\.\d{2,}), ?(-?\d{1,3}\.\d{2,})")
_MOVED = re.compile(r".*(?:->|→|➡|✈|\bnow (?:in )?|\b(?:living|based|live) in )", re.IGNORECASE | re.DOTALL)
_CAME_FROM = re.compile(r"\b(?:via|by way of)\b.*", re.IGNORECASE | re.DOTALL)
_BETWEEN = re.compile(r"[/|;·•+&\n]| and ")
# Towns bear these names, but a profile that gives one alone is not there.
_NOWHERE = re.compile(
    "paradise|heaven|eden|hell|home|here|there|mars|moon|venus|jupiter|saturn|neptune|mercury|space|universe"
    "|global|gotham(city)?|metropolis|wonderland|neverland|atlantis|utopia|babylon|zion|asgard|narnia"
    "|she|her|him|they|them|elle|ela|ele|ella|sie|male|man"
    "|love|hope|union|independence|liberty|surprise|normal|college|university|mobile"
)


def place_in_profile(location: str, hints: Hints) -> Place | None:
    """Where a profile says that its owner is now. Of several places, it gives the area that holds all."""
    location = location[:_LONGEST]
    if numbers := _COORDINATES.search(location):
        return gazetteer().town_at(float(numbers[1]), float(numbers[2]))
    location = _CAME_FROM.sub("", _MOVED.sub("", location))
    parts = [location] if exactly(location) else _BETWEEN.split(location)
    places = {place for place in weigh([_read(part) for part in parts], hints, _UNKNOWN) if place}
    places = {place for place in places if not any(place.holds(other) for other in places)}
    if len(places) == 1:
        return places.pop()
    for codes in ({place.region for place in places}, {place.country for place in places}):
        if len(codes) == 1 and (code := codes.pop()):
            return area(code)
    return None


def place_in_tag(tag: str, within: str) -> Place | None:
    """The place that a post is tagged with, in the area with the code `within` if that is given."""
    found = tuple(
        each
        for each in _read(tag[:_LONGEST])
        if each.place and each.place.within(within or each.place.country)
    )
    return weigh([found], Hints())[0]


def _read(part: str) -> Candidates:
    """An address in either order, or else as much of its end or its start as is known."""
    pieces = [piece for piece in part.split(",") if key(piece)][:4]
    ends = [pieces[at:] for at in range(1, len(pieces))]
    for attempt in (pieces, pieces[::-1], pieces[:1] + pieces[1:][-1:], pieces[:2], *ends, pieces[:1]):
        name = " ".join(attempt)
        if not _NOWHERE.fullmatch(key(name)) and (found := padded(words_of(name))) and found[0].place:
            return found
    return ()
