"""Natural Earth's shapes, matched to today's ISO codes by the towns that lie in them."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import shapefile
import shapely
from shapely.geometry import shape

from monitor.facts.places.recipe.world import LANGUAGES, Entry, World

# Natural Earth has France's departments where ISO has its regions, and some provinces that have since been
# split. A shape belongs to the code that this share of its towns has.
_MAJORITY = 0.7


class Land:
    """Gives the world's areas their centres and further names.

    `shapes` has each country and region, and under "" the land of no country. `features` are the islands,
    ranges, seas and continents.
    """

    def __init__(self, folder: Path, world: World) -> None:
        self._folder, self._world = folder, world
        self._towns = shapely.STRtree(shapely.points([(town.lon, town.lat) for town in world.towns]))
        self._lacking = {town.code for town in world.towns if "-" not in town.code}
        pieces, rows = defaultdict(list), defaultdict(list)
        provinces = self._read("admin_1_states_provinces_lakes")
        for row, piece in provinces:
            self._adopt_towns(piece, row["iso_3166_2"])
        world.drop_empty_regions()
        for row, piece in provinces:
            country, region = self._codes(piece, row)
            for code in {country, region or country}:
                pieces[code].append(piece)
            rows[region].append(row)
        self.shapes = {code: shapely.union_all(parts) for code, parts in pieces.items()}
        self._name_regions({code: found[0] for code, found in rows.items() if code and len(found) == 1})
        for row, _ in self._read("admin_0_countries_lakes"):
            if row["iso_a2"] == row["iso_a2_eh"] in world.countries:
                world.countries[row["iso_a2"]].other_names += _translations(row, every=True)
        self._set_centres()
        nature = [*self._read("geography_regions_polys"), *self._read("geography_marine_polys")]
        self.features = [self._feature(row, piece) for row, piece in nature if row["name"]]

    def _read(self, layer: str) -> list[tuple[dict[str, Any], Any]]:
        with shapefile.Reader(next(self._folder.rglob(f"ne_10m_{layer}.shp"))) as reader:
            return [
                ({k.lower(): v for k, v in one.record.as_dict().items()}, shape(one.shape).buffer(0))
                for one in reader.iterShapeRecords()
                if one.shape.points
            ]

    def _towns_in(self, piece: Any) -> list[Entry]:
        return [self._world.towns[row] for row in self._towns.query(piece, "contains")]

    def _adopt_towns(self, piece: Any, code: str) -> None:
        """GeoNames and ISO divide some countries differently, which leaves Dublin, for one, in no region."""
        if (region := self._world.regions.get(code)) and code[:2] in self._lacking:
            for town in self._towns_in(piece.buffer(0.03)):
                if town.code == code[:2]:
                    town.code, region.population = code, region.population + town.population

    def _codes(self, piece: Any, row: dict[str, Any]) -> tuple[str, str]:
        codes = [town.code for town in self._towns_in(piece)]
        own_country = row["iso_a2"] if row["iso_a2"] in self._world.countries else ""
        own_region = row["iso_3166_2"] if row["iso_3166_2"] in self._world.regions else ""
        # A few towns can fall on the wrong side of a coarse border.
        trusted = len(codes) >= 4
        countries = _majority([code[:2] for code in codes])
        country = (countries or own_country) if trusted else (own_country or countries)
        region = (_majority(codes) or own_region) if trusted else (own_region or _majority(codes))
        return country, region if region.startswith(f"{country}-") else ""

    def _name_regions(self, rows: dict[str, dict[str, Any]]) -> None:
        english = Counter((code[:2], row["name_en"]) for code, row in rows.items())
        for code, row in rows.items():
            region = self._world.regions[code]
            known = {region.name, *region.other_names}
            # Otherwise the shape is that of an older region, with another name.
            if row["iso_3166_2"] == code or {row["name"], row["name_en"]} & known:
                region.other_names += [region.name, row["name"], *_translations(row)]
                vouched = row["name_en"] in (row["name"], *known) or region.name.startswith(row["name_en"])
                if row["name_en"] and vouched and english[code[:2], row["name_en"]] == 1:
                    region.name = row["name_en"]

    def _set_centres(self) -> None:
        largest_towns = {
            town.code[:2]: town for town in sorted(self._world.towns, key=lambda t: t.population)
        }
        for code, entry in self._world.areas.items():
            if code in self.shapes:
                centre = heartland(self.shapes[code]).centroid
                entry.lat, entry.lon = centre.y, centre.x
            elif code in largest_towns:
                entry.lat, entry.lon = largest_towns[code].lat, largest_towns[code].lon
            elif code in self._world.countries:
                del self._world.countries[code]

    def _feature(self, row: dict[str, Any], piece: Any) -> Entry:
        # A sea's shape overlaps the coast here and there.
        towns = self._towns_in(piece) if "region" in row else []
        codes = [town.code for town in towns]
        code = _majority(codes, 0.9) or _majority([code[:2] for code in codes])
        centre, name = heartland(piece).centroid, row["name_en"] or row["name"].title()
        people = sum(town.population for town in towns)
        return Entry(
            name, code, "district", [row["name"].title(), *_translations(row)], people, centre.y, centre.x
        )


def heartland(land: Any, hop: float = 4) -> Any:
    """The largest part, and all that hops of so many degrees reach from it: no Alaska, no Azores."""
    parts = shapely.get_parts(land)
    hulls = shapely.convex_hull(parts)
    tree, reached = shapely.STRtree(hulls), {int(np.argmax(shapely.area(parts)))}
    newest = set(reached)
    while newest:
        newest = set(tree.query(hulls[list(newest)], "dwithin", hop)[1].tolist()) - reached
        reached |= newest
    return shapely.multipolygons(parts[sorted(reached)])


def _majority(codes: list[str], share: float = _MAJORITY) -> str:
    return next((code for code, n in Counter(codes).most_common(1) if n >= share * len(codes)), "")


def _translations(row: dict[str, Any], every: bool = False) -> list[str]:
    columns = [name for name in row if name.startswith("name_") and len(name) == len("name_en")]
    return [row[name] for name in columns if row[name] and (every or name[-2:] in LANGUAGES)]
