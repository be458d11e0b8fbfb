"""Writes the files that `gazetteer` and `areas` read."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from monitor.facts.places.areas import Area
from monitor.facts.places.gazetteer import FORMAT
from monitor.facts.places.place import LEVELS
from monitor.facts.places.recipe.world import Entry, World


def write_gazetteer(entries: list[Entry], path: Path) -> None:
    places = sorted((entry for entry in entries if not entry.part_of), key=lambda entry: entry.lat)
    rows = {entry: row for row, entry in enumerate(places)}
    bearers: dict[str, dict[int, int]] = defaultdict(dict)
    for entry in entries:
        row = rows[entry.part_of or entry]
        for spelling, weight in entry.keys.items():
            bearers[spelling][row] = max(round(weight * 10), bearers[spelling].get(row, 1))
    keys = sorted(bearers)
    pairs = np.array([pair for k in keys for pair in sorted(bearers[k].items(), key=lambda pair: -pair[1])])
    codes = {code: at for at, code in enumerate(sorted({entry.code for entry in places}))}
    np.savez_compressed(
        path,
        format=FORMAT,
        keys=_text(keys),
        bearer_counts=np.array([len(bearers[spelling]) for spelling in keys], np.uint16),
        bearers=pairs[:, 0].astype(np.uint32),
        weights=pairs[:, 1].astype(np.uint8),
        names=_text(entry.name for entry in places),
        codes=_text(codes),
        area=np.array([codes[entry.code] for entry in places], np.uint16),
        level=np.array([LEVELS.index(entry.level) for entry in places], np.uint8),
        fame=np.array([round(10 * max(entry.keys.values(), default=0)) for entry in places], np.uint8),
        lat=np.array([round(entry.lat * 100) for entry in places], np.int16),
        lon=np.array([round(entry.lon * 100) for entry in places], np.int16),
        population=np.array([entry.population * (entry.level == "town") for entry in places], np.uint32),
    )


def write_areas(world: World, path: Path) -> None:
    lines = []
    for code, entry in sorted(world.areas.items()):
        keys = {spelling.lower() for spelling, weight in entry.keys.items() if weight > 1 or len(code) == 2}
        row = Area(
            entry.name, round(entry.lat, 2), round(entry.lon, 2), world.languages[code[:2]], sorted(keys)
        )
        lines.append(f'"{code}":{msgspec.json.encode(row).decode()}')
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _text(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)
