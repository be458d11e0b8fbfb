"""Names of places resolved offline, and the one place of an alert. See docs/explanation/facts.md."""

from monitor.facts.places.areas import area, find_area, full_name
from monitor.facts.places.gazetteer import well_known
from monitor.facts.places.locator import Locator
from monitor.facts.places.names import begins_a_name, prominence
from monitor.facts.places.peoples import is_demonym
from monitor.facts.places.place import Place

__all__ = [
    "Locator",
    "Place",
    "area",
    "begins_a_name",
    "find_area",
    "full_name",
    "is_demonym",
    "prominence",
    "well_known",
]
