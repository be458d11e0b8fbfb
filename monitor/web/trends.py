"""What the page shows of the counts: trends, signals, the map and drugs' reactions. All of it blocks."""

from typing import Annotated, Literal

from pydantic import Field

from monitor.concepts.lexicon import word_classes
from monitor.facts.places import find_area
from monitor.settings.section import split_at_commas
from monitor.settings.signals import SignalSettings
from monitor.signals.atlas import Atlas
from monitor.signals.history import DAY, MINUTES
from monitor.signals.reactions import Reactions
from monitor.signals.trends import Trends
from monitor.signals.view import Json
from monitor.store.state import State
from monitor.web.asks import AnyTask, UnixTime, Words

TERM_DAYS = 21


class SignalsAsk(AnyTask):
    """`place` is the code or the name of a country or region."""

    place: Words | None = None

    def code(self) -> str:
        return find_area(self.place) if self.place else ""


class MapAsk(AnyTask):
    """Without `start`, the period is the `seconds` up to `end`, or else up to the newest post."""

    term: Words | None = None
    start: UnixTime | None = None
    seconds: UnixTime = 7 * DAY
    end: UnixTime | None = None


class ReactionsAsk(AnyTask):
    """`products` has commas between its names. Without it, the watchlist of the settings holds."""

    products: Annotated[str, Field(max_length=4000)] | None = None


class TrendAsk(SignalsAsk):
    """`task` narrows the list of terms; `term`, of the task `of`, is the one to draw."""

    of: Words | None = None
    term: Words | None = None
    span: Literal["weeks", "days", "hours", "minutes"] = "days"
    end: UnixTime | None = None


class Charts:
    def __init__(self, state: State, settings: SignalSettings) -> None:
        self._trends = Trends(state, settings)
        self._atlas = Atlas(state, settings)
        self._reactions = Reactions(state, settings)
        burst = max(bin for bin in range(1, settings.burst_minutes + 1) if MINUTES % bin == 0)
        # Each span's days, and the minutes of its bins.
        self._spans: dict[str, tuple[float, int]] = {
            "weeks": (56, MINUTES),
            "days": (TERM_DAYS, MINUTES),
            "hours": (2, 60),
            "minutes": (60 * burst / MINUTES, burst),
        }

    def signals(self, ask: SignalsAsk) -> list[Json]:
        return _without_examples(self._trends.signals(ask.task, limit=20, place=ask.code()))

    def trends(self, ask: TrendAsk) -> Json:
        """The terms, and the trend of the one asked for, or else of the first."""
        syndromes = word_classes("syndromes")
        terms: list[Json] = [
            row | {"syndrome": True} if row["term"] in syndromes else row
            for row in self._trends.terms(ask.task, TERM_DAYS)
        ]
        task, term = ask.of or ask.task, ask.term
        if not (task and term):
            if not terms:
                return {"terms": [], "trend": None}
            task, term = terms[0]["task"], terms[0]["term"]
        trend = self._trends.trend(task, term, *self._spans[ask.span], ask.end, ask.code())
        return {"terms": terms, "trend": trend | {"signals": _without_examples(trend["signals"])}}

    def map(self, ask: MapAsk) -> Json:
        asked = ask.task, ask.term, *self._atlas.period(ask.start, ask.end, ask.seconds)
        return self._atlas.areas(*asked) | {"disasters": self._atlas.disasters(*asked)}

    def reactions(self, ask: ReactionsAsk, limit: int = 200) -> Json:
        products = None if ask.products is None else split_at_commas(ask.products)
        return self._reactions.table(ask.task, products, limit)


def _without_examples(signals: list[Json]) -> list[Json]:
    return [{key: value for key, value in signal.items() if key != "examples"} for signal in signals]
