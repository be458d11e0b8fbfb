"""Settings of the area that the user watches."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, model_validator
from pydantic_settings import NoDecode

from monitor.settings.section import Section


def _split(names: object) -> object:
    return [name for name in names.split(",") if name.strip()] if isinstance(names, str) else names


class PlaceSettings(Section):
    """`watch` has countries and regions, by name or ISO code. `keep` says which alerts are raised."""

    watch: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)] = ()
    keep: Literal["all", "inside_or_unknown", "inside"] = "all"

    @model_validator(mode="after")
    def _has_an_area(self) -> Self:
        if self.keep != "all" and not self.watch:
            raise ValueError(f"keep is {self.keep}, so watch must name a country or region")
        return self
