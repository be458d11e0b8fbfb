"""What the page shows of the counts: trends and signals. All of it blocks."""

from typing import Any, Literal

from monitor.settings.signals import SignalSettings
from monitor.signals.history import MINUTES
from monitor.signals.trends import Trends
from monitor.store.state import State
from monitor.web.asks import AnyTask, UnixTime, Words

Json = dict[str, Any]

TERM_DAYS = 21


class TrendAsk(AnyTask):
    """`task` narrows the list of terms; `term`, of the task `of`, is the one to draw."""

    of: Words | None = None
    term: Words | None = None
    span: Literal["weeks", "days", "hours", "minutes"] = "days"
    end: UnixTime | None = None


class Charts:
    def __init__(self, state: State, settings: SignalSettings) -> None:
        self._trends = Trends(state, settings)
        burst = max(bin for bin in range(1, settings.burst_minutes + 1) if MINUTES % bin == 0)
        # Each span's days, and the minutes of its bins.
        self._spans: dict[str, tuple[float, int]] = {
            "weeks": (56, MINUTES),
            "days": (TERM_DAYS, MINUTES),
            "hours": (2, 60),
            "minutes": (60 * burst / MINUTES, burst),
        }

    def signals(self, ask: AnyTask) -> list[Json]:
        return _without_examples(self._trends.signals(ask.task, limit=20))

    def trends(self, ask: TrendAsk) -> Json:
        """The terms, and the trend of the one asked for, or else of the first."""
        terms = self._trends.terms(ask.task, TERM_DAYS)
        task, term = ask.of or ask.task, ask.term
        if not (task and term):
            if not terms:
                return {"terms": [], "trend": None}
            task, term = terms[0]["task"], terms[0]["term"]
        trend = self._trends.trend(task, term, *self._spans[ask.span], ask.end)
        return {"terms": terms, "trend": trend | {"signals": _without_examples(trend["signals"])}}


def _without_examples(signals: list[Json]) -> list[Json]:
    return [{key: value for key, value in signal.items() if key != "examples"} for signal in signals]
