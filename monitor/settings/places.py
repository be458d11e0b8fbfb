"""Settings of the area that the user watches."""

from typing import Literal, Self

from pydantic import model_validator

from monitor.settings.section import CommaList, Section


class PlaceSettings(Section):
    """The part of the world that you watch."""

    watch: CommaList = ()
    """The countries and regions that you watch, by name or ISO code, as in
    `MONITOR_PLACES__WATCH=Ontario,US-MI`. A name that several places share, such as Cambridge, is then taken
    for the one there.
    """
    keep: Literal["all", "inside_or_unknown", "inside"] = "all"
    """Which alerts are raised. `all` raises them wherever they are. `inside_or_unknown` drops those that are
    placed outside the watched area. `inside` also drops those that have no place, and those are most.
    """

    @model_validator(mode="after")
    def _has_an_area(self) -> Self:
        if self.keep != "all" and not self.watch:
            raise ValueError(f"keep is {self.keep}, so watch must name a country or region")
        return self
