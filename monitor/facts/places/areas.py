"""Countries and first-level regions by ISO code. The table is small, and loads apart from the gazetteer."""

from collections import defaultdict
from functools import cache

import msgspec

from monitor.errors import UserError
from monitor.facts.places.place import Place
from monitor.facts.places.spelling import DATA, key


class Area(msgspec.Struct, array_like=True, frozen=True):
    """A row of areas.json. `language` is the country's main one, and `keys` spell its names."""

    name: str
    lat: float
    lon: float
    language: str
    keys: list[str]


@cache
def areas() -> dict[str, Area]:
    return msgspec.json.decode((DATA / "areas.json").read_bytes(), type=dict[str, Area])


def area(code: str) -> Place | None:
    """The name and centre of a country ("US") or region ("US-CO"). None if there is no such code."""
    if not (row := areas().get(code)):
        return None
    if "-" in code:
        return Place(row.name, code[:2], code, row.lat, row.lon, "region")
    return Place(row.name, code, None, row.lat, row.lon, "country")


def full_name(place: Place) -> str:
    """Such as "Paris, Texas, United States"."""
    above = [areas()[code].name for code in (place.region, place.country) if code in areas()]
    return ", ".join(dict.fromkeys([place.name, *above]))


def areas_named(name: str) -> list[str]:
    """The codes that a typed code or name can mean, countries first."""
    code = name.strip().upper()
    return [code] if code in areas() else _by_key().get(key(name), [])


def find_area(name: str) -> str:
    """The code for "us-co", "Colorado", "Deutschland" or "Punjab, India". A country outranks a region.

    Raises UserError if no area has that name, or several regions do.
    """
    codes = areas_named(name)
    if not codes and "," in name:
        region, country = name.rsplit(",", 1)
        codes = [code for code in areas_named(region) if code[:2] in areas_named(country)]
    codes = [code for code in codes if "-" not in code] or codes
    if len(codes) > 1:
        options = " or ".join(f"{code} ({areas()[code[:2]].name})" for code in codes)
        raise UserError(f"Several areas are called {name!r}. Give the code: {options}.")
    if not codes:
        raise UserError(f"No country or region is called {name!r}. Give a name, or a code such as US-CO.")
    return codes[0]


@cache
def _by_key() -> dict[str, list[str]]:
    codes = defaultdict(list)
    for code in sorted(areas(), key=len):
        for spelling in areas()[code].keys:
            codes[spelling].append(code)
    return dict(codes)
