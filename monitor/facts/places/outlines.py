"""The outlines of the world's countries and of each country's regions, ready to be drawn as SVG."""

import math
import zipfile
from functools import lru_cache

import msgspec

from monitor.facts.places.spelling import DATA


class Panel(msgspec.Struct, frozen=True):
    """One part of a map, in Winkel's first projection around `lon` with the standard parallel `lat`.

    `box` is its left, top, right and bottom on the map. static/map.js projects points in the same way.
    """

    lat: float
    lon: float
    scale: float
    x: float
    y: float
    box: tuple[float, float, float, float]

    def project(self, lat: float, lon: float) -> tuple[float, float]:
        east = math.remainder(lon - self.lon, 360)
        narrowing = (math.cos(math.radians(self.lat)) + math.cos(math.radians(lat))) / 2
        return self.x + self.scale * east * narrowing, self.y - self.scale * lat


class Outlines(msgspec.Struct, frozen=True):
    """A map of `width` by `height` units. The panels after the first are insets, such as Alaska.

    `shapes` and `names` are by ISO code. `land` lies under the shapes, since some land has no code. `dots`
    marks the areas that have no shape, or one too small to see.
    """

    width: int
    height: int
    panels: list[Panel]
    land: str
    shapes: dict[str, str]
    dots: dict[str, tuple[int, int]]
    names: dict[str, str]

    def point(self, lat: float, lon: float) -> tuple[float, float] | None:
        """Where coordinates fall, or None if that is off the map."""
        for panel in self.panels:
            (x, y), (left, top, right, bottom) = panel.project(lat, lon), panel.box
            if left <= x <= right and top <= y <= bottom:
                return x, y
        return None


@lru_cache(maxsize=16)
def outlines(country: str | None = None) -> Outlines:
    """The world's countries, or one country's regions. Raises KeyError for an unknown country."""
    with (DATA / "outlines.zip").open("rb") as file, zipfile.ZipFile(file) as maps:
        return msgspec.json.decode(maps.read(f"{country or 'world'}.json"), type=Outlines)
