"""Settings of the daemon's batches and deadlines, and of its log."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from monitor.settings.section import Section

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
AnyCase = BeforeValidator(lambda word: str(word).lower())


class DaemonSettings(Section):
    """A batch is judged once it holds `batch_size` messages, or after `batch_seconds`."""

    batch_size: Annotated[int, Field(ge=1, le=100_000)] = 512
    batch_seconds: Seconds = 0.05
    stall_seconds: Annotated[Seconds, Field(ge=2)] = 120
    shutdown_seconds: Seconds = 20


class LogSettings(Section):
    """`auto` is readable text on a terminal, and JSON Lines elsewhere."""

    level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"
    format: Annotated[Literal["auto", "text", "json"], AnyCase] = "auto"
