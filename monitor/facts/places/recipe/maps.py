"""Writes the maps that `outlines` reads: projected, simplified, and as SVG paths."""

import zipfile
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import shapely

from monitor.facts.places.outlines import Outlines, Panel
from monitor.facts.places.recipe.land import Land, heartland
from monitor.facts.places.recipe.world import Entry, World

Box = tuple[float, float, float, float]
_WORLD = (4000, 1800)
_COUNTRY = (1600, 1000)
_INSET = (280, 190)
_MARGIN = 20


def write_maps(world: World, land: Land, path: Path) -> None:
    maps = {"world": _world_map(world, land)}
    for code, country in world.countries.items():
        regions = {each: entry for each, entry in world.regions.items() if each[:2] == code}
        maps[code] = _country_map(country, regions, land)
    with zipfile.ZipFile(path, "w") as archive:
        for name, drawn in sorted(maps.items()):
            member = zipfile.ZipInfo(f"{name}.json")
            archive.writestr(member, msgspec.json.encode(drawn), zipfile.ZIP_DEFLATED)


def _world_map(world: World, land: Land) -> Outlines:
    shapes = {code: land.shapes[code] for code in world.countries if code in land.shapes and code != "AQ"}
    panel = _fit(shapely.GeometryCollection(list(shapes.values())), (0, 0, *_WORLD), centre=(45, 0))
    return _draw(_WORLD, [(panel, land.shapes[""], shapes)], world.countries)


def _country_map(country: Entry, regions: dict[str, Entry], land: Land) -> Outlines:
    whole = land.shapes.get(country.code) or shapely.Point(country.lon, country.lat).buffer(0.05)
    # Moved so that no country is cut at the date line.
    whole = _around(whole, country.lon)
    shapes = {code: _around(land.shapes[code], country.lon) for code in regions if code in land.shapes}
    home = heartland(whole)
    away = [code for code, shape in shapes.items() if not shape.intersects(home.envelope)]
    away = sorted(away, key=lambda code: -regions[code].population)[: _COUNTRY[0] // _INSET[0]]
    near = {code: shape for code, shape in shapes.items() if code not in away}
    views = [(_fit(home, (0, 0, *_COUNTRY)), whole, near or ({} if regions else {country.code: whole}))]
    for at, code in enumerate(away):
        box = (at * _INSET[0], _COUNTRY[1], (at + 1) * _INSET[0], _COUNTRY[1] + _INSET[1])
        views.append((_fit(heartland(shapes[code], 1.5), box), shapely.Polygon(), {code: shapes[code]}))
    size = (_COUNTRY[0], _COUNTRY[1] + (_INSET[1] if away else 0))
    return _draw(size, views, regions or {country.code: country})


def _draw(
    size: tuple[int, int], views: list[tuple[Panel, Any, dict[str, Any]]], areas: dict[str, Entry]
) -> Outlines:
    panel, land, _ = views[0]
    panels, names = [view[0] for view in views], {code: entry.name for code, entry in areas.items()}
    drawn = Outlines(*size, panels, _path(_on_map(land, panel)), {}, {}, names)
    visible = set()
    for panel, _, shapes in views:
        for code, shape in shapes.items():
            flat = _on_map(shape, panel)
            if path := _path(flat):
                drawn.shapes[code] = path
            if flat.area > (size[0] / 150) ** 2:
                visible.add(code)
    for code, entry in areas.items():
        if code not in visible and (point := drawn.point(entry.lat, entry.lon)):
            drawn.dots[code] = (round(point[0]), round(point[1]))
    return drawn


def _around(shape: Any, lon: float) -> Any:
    parts = shapely.get_parts(shape)
    turns = np.round((lon - shapely.bounds(parts)[:, 0]) / 360)
    if not turns.any():
        return shape
    moved = [shapely.affinity.translate(part, 360 * turn) for part, turn in zip(parts, turns, strict=True)]
    return shapely.union_all(shapely.make_valid(moved))


def _fit(shape: Any, box: Box, centre: tuple[float, float] | None = None) -> Panel:
    west, south, east, north = shape.bounds
    lat, lon = centre or (round((south + north) / 2, 2), round((west + east) / 2, 2))
    left, top, right, bottom = _project(shape, Panel(lat, lon, 1, 0, 0, box)).bounds
    scale = min(
        (box[2] - box[0] - 2 * _MARGIN) / (right - left), (box[3] - box[1] - 2 * _MARGIN) / (bottom - top)
    )
    x, y = (box[0] + box[2] - scale * (left + right)) / 2, (box[1] + box[3] - scale * (top + bottom)) / 2
    return Panel(lat, lon, scale, x, y, box)


def _project(shape: Any, panel: Panel) -> Any:
    def project(points: Any) -> Any:
        # Rounding leaves some points a hair beyond the date line, which would send them across the map.
        east = np.clip(points[:, 0] - panel.lon, -180, 180)
        return np.array([panel.project(*point) for point in zip(points[:, 1], east + panel.lon, strict=True)])

    return shape if shape.is_empty else shapely.transform(shape, project)


def _on_map(shape: Any, panel: Panel) -> Any:
    simple = shapely.simplify(shape, 1.2 / panel.scale)
    # A long border on a meridian has to bend with it.
    return shapely.clip_by_rect(_project(shapely.segmentize(simple, 2), panel), *panel.box)


def _path(shape: Any) -> str:
    rings = []
    for ring in shapely.get_rings(shapely.get_parts(shape)):
        if shapely.Polygon(ring).area >= 6:
            points = np.round(shapely.get_coordinates(ring)[:-1]).astype(int)
            steps = " ".join(f"{x} {y}" for x, y in np.diff(points, axis=0) if x or y)
            rings.append(f"M{points[0, 0]} {points[0, 1]}l{steps}z".replace(" -", "-"))
    return "".join(rings)
