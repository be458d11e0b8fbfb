"""Settings of the daemon's batches and deadlines, and of its log."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from monitor.settings.section import Section

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
AnyCase = BeforeValidator(lambda word: str(word).lower())


class DaemonSettings(Section):
    """How `monitor run` gathers posts into batches, and how long it waits."""

    batch_size: Annotated[int, Field(ge=1, le=100_000)] = 4096
    """The most messages that are judged together. A batch grows past 512 only while it takes less than half a
    second. A worker holds at most three batches at a time.
    """
    batch_seconds: Seconds = 0.05
    """The longest wait for a batch to fill before it is judged as it is."""
    stall_seconds: Annotated[float, Field(ge=2, allow_inf_nan=False)] = 120
    """If work makes no progress for this long, `/healthz` fails, and within 10 more seconds the process exits
    with status 1. Having no posts to read does not count as a stall.
    """
    shutdown_seconds: Seconds = 20
    """The time allowed for finishing the batch in hand after SIGTERM or Ctrl-C. If it runs out, the process
    exits with status 1, and the unfinished posts are read again at the next start.
    """


class LogSettings(Section):
    """The log, which goes to standard error.

    It never holds a post's text, its author or a secret. For that reason an unexpected error is logged by its
    type and its place in the code, without its message.
    """

    level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"
    """The least serious kind of event that is logged."""
    format: Annotated[Literal["auto", "text", "json"], AnyCase] = "auto"
    """How events are written. `auto` is readable text on a terminal, and a line of JSON for each elsewhere.
    """
