"""Settings of the outbreak signals."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator
from pydantic_settings import NoDecode

from monitor.settings.section import Section


def split_products(names: str | Sequence[str]) -> Sequence[str]:
    """At commas alone, as a product's name may hold a space."""
    return [name.strip() for name in names.split(",") if name.strip()] if isinstance(names, str) else names


class SignalSettings(Section):
    """docs/signals.md says how each is used."""

    min_count: PositiveInt = 5
    deviations: Annotated[float, Field(gt=0, le=100)] = 3.09
    false_signals_a_week: Annotated[float, Field(gt=0, le=1e6)] = 1
    baseline_days: Annotated[int, Field(ge=2, le=28)] = 28
    min_days: Annotated[int, Field(ge=2)] = 5
    burst_ratio: Annotated[float, Field(ge=1, le=1000)] = 4
    burst_minutes: PositiveInt = 2
    burst_baseline_minutes: Annotated[int, Field(ge=3, le=720)] = 30
    stream: Literal["auto", "live", "replay"] = "auto"
    late_minutes: PositiveInt = 60
    retention_days: Annotated[int, Field(ge=31, le=3660)] = 60
    watchlist: Annotated[tuple[str, ...], NoDecode, BeforeValidator(split_products)] = ()

    @model_validator(mode="after")
    def _nested(self) -> Self:
        if self.min_days > self.baseline_days:
            raise ValueError("min_days cannot exceed baseline_days")
        if self.burst_minutes >= self.burst_baseline_minutes:
            raise ValueError("burst_minutes must be less than burst_baseline_minutes")
        return self
