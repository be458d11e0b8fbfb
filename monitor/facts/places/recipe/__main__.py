"""python -m monitor.facts.places.recipe NATURAL_EARTH CITIES500"""

from pathlib import Path
from typing import Annotated

import typer

from monitor.facts.places.recipe.land import Land
from monitor.facts.places.recipe.maps import write_maps
from monitor.facts.places.recipe.names import name_entries
from monitor.facts.places.recipe.tables import write_areas, write_gazetteer
from monitor.facts.places.recipe.world import World
from monitor.facts.places.spelling import DATA


def build(
    natural_earth: Annotated[Path, typer.Argument(help="A folder that holds its 1:10m shapefiles.")],
    cities500: Annotated[Path, typer.Argument(help="GeoNames' cities500.txt, for the kinds of places.")],
) -> None:
    """Rebuilds the gazetteer, the table of areas and the map's outlines."""
    folder = Path(str(DATA))
    world = World(cities500)
    land = Land(natural_earth, world)
    entries = name_entries(world, land)
    write_gazetteer(entries, folder / "gazetteer.npz")
    write_areas(world, folder / "areas.json")
    write_maps(world, land, folder / "outlines.zip")


if __name__ == "__main__":
    typer.run(build)
