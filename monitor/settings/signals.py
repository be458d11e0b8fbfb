"""Settings of the outbreak signals."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from monitor.settings.section import CommaList, Section


class SignalSettings(Section):
    """Signals say that reports of something stand out: a rise over days, or a burst within minutes.

    Give all workers the same values. docs/explanation/signals.md describes the methods.
    """

    min_count: PositiveInt = 5
    """The fewest reports that can make a signal."""
    deviations: Annotated[float, Field(gt=0, le=100)] = 3.09
    """How far above the usual a day's count must be at least, in standard deviations of a normal
    distribution. The default is a chance of one in a thousand, and a country or region gets a quarter of that
    chance. With many series, `false_signals_a_week` makes the test stricter.
    """
    false_signals_a_week: Annotated[float, Field(gt=0, le=1e6)] = 1
    """How many false signals of a rise you accept in a week, over all terms and places together. More finds
    rises sooner.
    """
    baseline_days: Annotated[int, Field(ge=2, le=28)] = 28
    """The most days of history that a day's count is compared with."""
    min_days: Annotated[int, Field(ge=2)] = 5
    """The fewest days of history that a rise needs. It cannot exceed `baseline_days`."""
    burst_ratio: Annotated[float, Field(ge=1, le=1000)] = 4
    """How many times the expected count a burst needs."""
    burst_minutes: PositiveInt = 2
    """The length of the window in which a burst's reports are counted."""
    burst_baseline_minutes: Annotated[int, Field(ge=3, le=720)] = 30
    """The length of the time before that window, which gives the expected count. It must be longer than
    `burst_minutes`.
    """
    stream: Literal["auto", "live", "replay"] = "auto"
    """Which posts count, given that each counts at its own time.

    - `replay` is for history. It counts late posts, and leaves out those with no time.
    - `live` leaves out late posts, and counts those with no time as of now.
    - `auto` is `replay` for a file with no broker, and `live` for a live source. On a pipe or Kafka it counts
      posts with no time as of now, and leaves out late ones while the stream keeps pace with the clock.

    Posts dated over two minutes in the future, before 1990, or months away from all others never count. To
    load history through Kafka, send it before the live source starts, or set `replay` meanwhile.
    """
    late_minutes: PositiveInt = 60
    """How far behind the rest of the stream a post must be to be late."""
    retention_days: Annotated[int, Field(ge=31, le=3660)] = 60
    """How long a day's counts and signals are kept after they were last written. They hold no text."""
    watchlist: CommaList = ()
    """The products whose reactions the page and the report show, by any of their names, as in `[Advil,
    sertraline]`. Combinations that hold them are shown too. The figures still compare with all drugs, and
    signals are raised for all.
    """

    @model_validator(mode="after")
    def _nested(self) -> Self:
        if self.min_days > self.baseline_days:
            raise ValueError("min_days cannot exceed baseline_days")
        if self.burst_minutes >= self.burst_baseline_minutes:
            raise ValueError("burst_minutes must be less than burst_baseline_minutes")
        return self
