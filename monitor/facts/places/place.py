"""A resolved place."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

Level = Literal["country", "region", "district", "town"]
Origin = Literal["post", "text", "profile"]
LEVELS: tuple[Level, ...] = ("country", "region", "district", "town")
KM_PER_DEGREE = 111.2


@dataclass(frozen=True, slots=True)
class Place:
    """A country, a first-level region, a district or a town, with its centre. Nothing finer exists.

    `country` is a code of ISO 3166-1 and `region` one of ISO 3166-2. A district is anything else that holds
    several towns, such as a county or an island. Only an alert's place has an `origin`.
    """

    name: str
    country: str
    region: str | None
    lat: float
    lon: float
    level: Level = "town"
    origin: Origin | None = None

    def within(self, code: str) -> bool:
        """Whether it is, or lies in, the country or region with this code."""
        return code in (self.country, self.region)

    def holds(self, other: "Place") -> bool:
        """Whether the other lies in this larger place. Districts have no borders here, so nearness counts."""
        if LEVELS.index(self.level) >= LEVELS.index(other.level) or not other.within(
            self.region or self.country
        ):
            return False
        return self.level != "district" or self.km_to(other) < 80

    def km_to(self, other: "Place") -> float:
        return km_between(self.lat, self.lon, other.lat, other.lon)

    def to_json(self) -> dict[str, object]:
        fields = {
            "name": self.name,
            "country": self.country,
            "region": self.region,
            "lat": self.lat,
            "lon": self.lon,
            "level": self.level,
            "from": self.origin,
        }
        return {name: value for name, value in fields.items() if value is not None}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        name, country, lat, lon, level = (fields[key] for key in ("name", "country", "lat", "lon", "level"))
        return cls(name, country, fields.get("region"), lat, lon, level, fields.get("from"))


def km_between(lat: float, lon: float, other_lat: float, other_lon: float) -> float:
    """The distance along a great circle."""
    north, east = math.radians(other_lat - lat), math.radians(other_lon - lon)
    narrowing = math.cos(math.radians(lat)) * math.cos(math.radians(other_lat))
    half_chord = math.sqrt(math.sin(north / 2) ** 2 + narrowing * math.sin(east / 2) ** 2)
    return 2 * math.degrees(math.asin(min(half_chord, 1))) * KM_PER_DEGREE
