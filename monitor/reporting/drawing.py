"""Where the marks of a report's charts and map go. The templates turn them into SVG."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from monitor.facts.places.outlines import Outlines, outlines
from monitor.reporting.digest import Digest
from monitor.signals.view import SMALLEST_SHOWN, Json

WIDTH, HEIGHT = 300, 84
# The ratios to the expected count at which the map's next shade begins, as on the page.
SHADES_FROM = (0.7, 1.4, 2, 4)
# One country is drawn by its regions if it has this share of the reports that have a place.
_MOSTLY = 0.8
MOST_AREAS = 8


class Bar(NamedTuple):
    """`kind` is high, usual, hidden, or missing for a bin that had no data for much of its time."""

    x: float
    width: float
    height: float
    kind: str


class Chart(NamedTuple):
    """`top` is the count at its upper edge, and `expected` an SVG path."""

    top: int
    bars: list[Bar]
    expected: str


def chart(points: Sequence[Json]) -> Chart:
    """A bin is high above its limit, or, where bins have none, at several times its expected count."""
    heights = [SMALLEST_SHOWN - 1 if point.get("hidden") else point["count"] or 0 for point in points]
    top = _round_up(max([1, *heights, *(point["expected"] or 0 for point in points)]))
    step, bars, steps = WIDTH / len(points), [], []
    for at, (point, height) in enumerate(zip(points, heights, strict=True)):
        usual = point["expected"]
        limit = max(SMALLEST_SHOWN - 1, 4 * (usual or 0)) if point["limit"] is None else point["limit"]
        is_high = height > limit and (usual is not None or point["end"] - point["start"] < 86_400)
        if (point["missing"] or 0) > 0.25:
            bars.append(Bar(at * step, step, HEIGHT, "missing"))
        kind = "hidden" if point.get("hidden") else "high" if is_high else "usual"
        bars.append(Bar((at + 0.14) * step, 0.72 * step, HEIGHT * height / top, kind))
        if usual is not None:
            joined = at and points[at - 1]["expected"] is not None
            steps.append(
                f"{'L' if joined else 'M'}{at * step:.1f} {HEIGHT * (1 - usual / top):.1f}h{step:.1f}"
            )
    return Chart(top, [bar for bar in bars if bar.height], "".join(steps))


def _round_up(value: float) -> int:
    unit: int = 10 ** math.floor(math.log10(value))
    return math.ceil(next(each for each in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if each * unit >= value) * unit)


@dataclass(frozen=True)
class Map:
    """`shades` has the class of each area with reports, and `rows` the areas for the table beside it."""

    outlines: Outlines
    shades: dict[str, str]
    rows: list[Json]
    disasters: list[tuple[float, float]]


def map_of(digest: Digest) -> Map | None:
    """Of the world, or of the one country that the report is about. None if nothing has a place."""
    areas = [row for row in digest.areas["areas"] if digest.scope.touches(row)]
    spots = [each for each in digest.disasters if "lat" in each]
    if not (areas or spots):
        return None
    country = digest.scope.place[:2] or _main_country(areas, spots)
    drawn = outlines(country)
    regions = [row for row in areas if row["place"] != row["country"]]
    shown = regions if country else [row for row in areas if row["place"] == row["country"]]
    listed = [*shown, *(row for row in regions if row["signals"] and not country)] or areas
    return Map(
        drawn,
        {row["place"]: shade(row) for row in shown},
        sorted(listed, key=lambda row: (not row["signals"], -(row["reports"] or 0)))[:MOST_AREAS],
        [point for each in spots if (point := drawn.point(each["lat"], each["lon"]))],
    )


def shade(row: Json) -> str:
    return "unknown" if row["ratio"] is None else f"shade{bisect_right(SHADES_FROM, row['ratio'])}"


def _main_country(areas: Sequence[Json], spots: Sequence[Json]) -> str | None:
    """None unless it has most of the reports, some of them by region, and all of the news."""
    reports = Counter({row["place"]: row["reports"] or 1 for row in areas if row["place"] == row["country"]})
    news = {row["country"] for row in areas if row["signals"]} | {each["place"][:2] for each in spots}
    for country, count in reports.most_common(1):
        by_region = any(row["place"].startswith(f"{country}-") for row in areas)
        if count >= _MOSTLY * reports.total() and by_region and news <= {country}:
            return str(country)
    return None
