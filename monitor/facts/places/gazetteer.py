"""The table of all names and places, which `recipe` builds from GeoNames."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from monitor.facts.places.place import KM_PER_DEGREE, LEVELS, Place
from monitor.facts.places.spelling import DATA

FORMAT = 1
"""The table of the world's places, which comes with the package."""
# Coordinates farther than this from any town are at sea or in the wilds.
_REACH_KM = 200
_SMALLEST_TOWN = 1000


class Candidate(NamedTuple):
    """What a name may mean. `place` is None for a continent or a sea, which lies in no one country.

    `weight` is about the logarithm of the population, raised by fame and lowered for a second name.
    """

    place: Place | None
    weight: float


class Gazetteer:
    """Keys are sorted. The rows of `bearers` from `starts[i]` to `starts[i + 1]` bear key i, heaviest first.

    Abbreviations have keys in capitals. Places are sorted by latitude, in hundredths of a degree, and only
    towns have a population.
    """

    def __init__(self) -> None:
        with (DATA / "gazetteer.npz").open("rb") as file:
            table = dict(np.load(file))
        assert table["format"] == FORMAT, "The gazetteer is of another version. Rebuild it."
        self._keys: list[bytes] = table["keys"].tobytes().split(b"\n")
        self._starts = np.insert(table["bearer_counts"], 0, 0).cumsum(dtype=np.uint32).data
        self._bearers, self._weights = table["bearers"].data, table["weights"].data
        self._codes: list[str] = table["codes"].tobytes().decode().split("\n")
        # Few names are ever needed, so they stay in one piece.
        self._names = b"\n%b\n" % table["names"].tobytes()
        self._breaks = np.flatnonzero(np.frombuffer(self._names, np.uint8) == ord("\n"))
        self._area, self._level, self._fame = table["area"], table["level"], table["fame"]
        self._lat, self._lon, self._population = table["lat"] / 100, table["lon"] / 100, table["population"]

    def candidates(self, spelling: str) -> list[Candidate]:
        return [Candidate(self._place(self._bearers[i]), self._weights[i] / 10) for i in self._rows(spelling)]

    def weight(self, spelling: str) -> float:
        rows = self._rows(spelling)
        return self._weights[rows[0]] / 10 if rows else 0

    def begins_a_key(self, spelling: str) -> bool:
        at = bisect_left(self._keys, wanted := spelling.encode())
        return at < len(self._keys) and self._keys[at].startswith(wanted)

    def places(self, least: float) -> Iterator[tuple[Place, float]]:
        for row in np.flatnonzero(self._fame >= least * 10).tolist():
            if place := self._place(row):
                yield place, self._fame[row] / 10

    def town_at(self, lat: float, lon: float) -> Place | None:
        """The town that a point lies in or nearest to. A city reaches farther than a village does."""
        rows, km = self._near(lat, lon, 25)
        if not (self._population[rows] >= _SMALLEST_TOWN).any():
            rows, km = self._near(lat, lon, _REACH_KM)
        if not len(rows):
            return None
        # The nearest settlement tells the region, so that no city reaches across a border.
        alike = self._area[rows] == self._area[rows[km.argmin()]]
        towns = alike & (self._population[rows] >= _SMALLEST_TOWN)
        rows, km = (each[towns if towns.any() else alike] for each in (rows, km))
        radius = town_radius(self._population[rows])
        return self._place(rows[(km / radius if (km < radius).any() else km - radius).argmin()])

    def _near(self, lat: float, lon: float, reach: float) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        first, last = self._lat.searchsorted((lat - reach / KM_PER_DEGREE, lat + reach / KM_PER_DEGREE))
        east = np.abs(self._lon[first:last] - lon)
        east = np.minimum(east, 360 - east) * math.cos(math.radians(lat))
        km = np.sqrt(east**2 + (self._lat[first:last] - lat) ** 2) * KM_PER_DEGREE
        near = np.flatnonzero((km < reach) & (self._population[first:last] > 0))
        return near + first, km[near]

    def _rows(self, spelling: str) -> range:
        at = bisect_left(self._keys, wanted := spelling.encode())
        found = at < len(self._keys) and self._keys[at] == wanted
        return range(self._starts[at], self._starts[at + 1]) if found else range(0)

    def _place(self, row: int) -> Place | None:
        if not (code := self._codes[self._area[row]]):
            return None
        region, level = code if "-" in code else None, LEVELS[self._level[row]]
        name = self._names[self._breaks[row] + 1 : self._breaks[row + 1]].decode()
        return Place(name, code[:2], region, float(self._lat[row]), float(self._lon[row]), level)


def town_radius(population: NDArray[np.integer]) -> NDArray[np.float64]:
    """How far towns reach from their centres in kilometres, at 3,000 people to the square kilometre."""
    return np.sqrt(population / (3000 * math.pi))


gazetteer = cache(Gazetteer)


def well_known(least: float) -> Iterator[tuple[Place, float]]:
    """Every place of at least this prominence, with its prominence."""
    return gazetteer().places(least)
