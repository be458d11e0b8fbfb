"""Chooses among the bearers of a name. Scores are logarithms, so 1 more means ten times as likely."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from monitor.facts.grammar import grammar_of
from monitor.facts.places.areas import areas
from monitor.facts.places.gazetteer import Candidate
from monitor.facts.places.meanings import Candidates
from monitor.facts.places.place import Place
from monitor.language_folders import BASE_LANGUAGE

# The score of a place that the gazetteer lacks.
_UNKNOWN = 2.6
_UNKNOWN_NEARBY = 1.5
# The probability that a meaning needs.
_SURE = 0.6
_MOST_CANDIDATES = 20
_NEIGHBOURS = 4


@dataclass(frozen=True, slots=True)
class Hints:
    """The language, where the author is, and the areas that are watched or whose people are named."""

    language: str = BASE_LANGUAGE
    author: Place | None = None
    favoured: frozenset[str] = frozenset()

    def bonus(self, place: Place) -> float:
        bonus = 0.5 * (areas()[place.country].language == self.language)
        bonus += 0.5 * (place.country in grammar_of(self.language).spoken_in.listed)
        bonus += 2 if place.region in self.favoured else 1.1 * (place.country in self.favoured)
        if (author := self.author) and author.country == place.country:
            bonus += 1 + 1.3 * (author.region is not None and author.region == place.region)
            bonus += 1.2 * (author.level == place.level == "town" and author.km_to(place) < 80)
        return bonus


def weigh(names: Sequence[Candidates], hints: Hints, unknown: float = _UNKNOWN) -> list[Place | None]:
    """The place that each name means, given the hints and the names around it. None if unsure."""
    scored = [_with_hints(candidates, hints) for candidates in names]
    likely = [
        [(place, p) for place, p in _probabilities(each, unknown)[:4] if place and p > 0.02]
        for each in scored
    ]
    chosen = []
    for at, candidates in enumerate(scored):
        near = range(max(0, at - _NEIGHBOURS), min(len(names), at + _NEIGHBOURS + 1))
        others = [likely[other] for other in near if names[other] != names[at]]
        supported = [Candidate(place, score + _support(place, others)) for place, score in candidates]
        # Beside known places, a name may well be that of a village near them which the gazetteer lacks.
        chosen.append(_choose(_probabilities(supported, unknown + _UNKNOWN_NEARBY * any(others))))
    return chosen


def _with_hints(candidates: Candidates, hints: Hints) -> list[Candidate]:
    scored = [Candidate(place, weight + (hints.bonus(place) if place else 1)) for place, weight in candidates]
    return sorted(scored, key=lambda each: -each.weight)[:_MOST_CANDIDATES]


def _probabilities(candidates: list[Candidate], unknown: float) -> list[tuple[Place | None, float]]:
    total = 10**unknown + sum(10**score for _, score in candidates)
    return sorted(((place, 10**score / total) for place, score in candidates), key=lambda each: -each[1])


def _support(place: Place | None, others: list[list[tuple[Place, float]]]) -> float:
    if not place or not others:
        return 0
    return math.log10(1 + max(sum(p * _affinity(place, other) for other, p in likely) for likely in others))


def _affinity(place: Place, other: Place) -> float:
    """How many times likelier a place is in a post that names the other."""
    if place.country != other.country:
        return 0
    if place == other:
        return 10_000
    if other.holds(place):
        return 60 if other.level == "country" else 400
    near = "country" not in (place.level, other.level) and place.km_to(other) < 150
    return 100 if near or place.holds(other) else 6


def _choose(ranked: list[tuple[Place | None, float]]) -> Place | None:
    if not ranked or not (best := ranked[0][0]):
        return None
    # A city, its county and its region often share a name, and are no rivals.
    alike = [(place, p) for place, p in ranked if place and _overlap(best, place)]
    if sum(p for _, p in alike) < _SURE:
        return None
    towns = [place for place, p in alike if place.level == "town" and p > ranked[0][1] / 10]
    return towns[0] if towns and best.level != "country" else best


def _overlap(one: Place, other: Place) -> bool:
    return one.country == other.country and (one.holds(other) or other.holds(one) or one.km_to(other) < 50)
