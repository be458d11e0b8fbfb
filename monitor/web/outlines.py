"""The shapes that the page's map is drawn from."""

from pydantic import BaseModel

from monitor.facts.places import find_area
from monitor.facts.places.outlines import outlines
from monitor.web.asks import Words


class OutlinesAsk(BaseModel):
    """A country or one of its regions, or nothing for the world."""

    place: Words | None = None


def map_of(ask: OutlinesAsk) -> dict[str, object]:
    """The place's ISO code, and the name and outlines of the map that it lies on."""
    if not ask.place:
        return {"place": None, "name": "World", "map": outlines()}
    code = find_area(ask.place)
    return {"place": code, "name": outlines().names.get(code[:2]), "map": outlines(code[:2])}
