"""The bearers of a name: those of the gazetteer, and those that a language's places.txt adds."""

from functools import cache

from monitor.concepts.notation import plain_forms
from monitor.facts.grammar import Grammar
from monitor.facts.places.areas import area
from monitor.facts.places.gazetteer import Candidate, gazetteer
from monitor.facts.places.place import Place
from monitor.facts.places.spelling import key
from monitor.language_folders import read_entries

# A listed name is five times as likely to mean its place as any other, and is no lighter than a large city's.
_LEAD, _LEAST = 0.7, 6.5
_WIDE = "wide"


def bearers(spelling: str, grammar: Grammar) -> list[Candidate]:
    """Of a key, heaviest first."""
    found = gazetteer().candidates(spelling)
    if not (head := _local_names(grammar).get(spelling)):
        return found
    meant = Candidate(place_of(head), _weight(spelling, grammar))
    return [meant, *(each for each in found if each.place != meant.place)]


def prominence(name: str, grammar: Grammar) -> float:
    """0 if no place has this name, about 3 for a village, 6 for a large city, and 7 to 10 for a country."""
    spelling = key(name)
    weight = _weight(spelling, grammar)
    return max(weight, _weight(spelling.upper(), grammar)) if name.isupper() else weight


def begins_a_name(name: str, grammar: Grammar) -> bool:
    """False only if no name of a place is or starts with this."""
    spellings = (key(name), key(name).upper()) if name.isupper() else (key(name),)
    return any(each in _beginnings(grammar) or gazetteer().begins_a_key(each) for each in spellings)


def place_of(head: str) -> Place | None:
    """Of an ISO code, or of a code and the name of a place there. Raises LookupError if there is none."""
    if head == _WIDE:
        return None
    code, _, name = head.partition(" ")
    places = [each.place for each in gazetteer().candidates(key(name))] if name else [area(code)]
    inside = [each for each in places if each and each.within(code) and (not name or each.level != "region")]
    if not inside:
        raise LookupError(f"places.txt names {head!r}, which the gazetteer lacks")
    return inside[0]


def _weight(spelling: str, grammar: Grammar) -> float:
    weight = gazetteer().weight(spelling)
    return max(weight + _LEAD, _LEAST) if spelling in _local_names(grammar) else weight


@cache
def _beginnings(grammar: Grammar) -> frozenset[str]:
    return frozenset(name[:end] for name in _local_names(grammar) for end in range(1, len(name) + 1))


@cache
def _local_names(grammar: Grammar) -> dict[str, str]:
    """As in the gazetteer, an abbreviation has its key in capitals."""
    return {
        key(name).upper() if name.isupper() and len(name) <= 4 else key(name): head
        for head, listed in read_entries("places", grammar.language).items()
        for written in listed
        for name in plain_forms(written)
    }
