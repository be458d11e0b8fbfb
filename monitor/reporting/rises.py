"""What rose on a day: its signals, and earlier rises that are still above their limit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import dropwhile
from typing import Literal

from monitor.concepts.lexicon import syndromes_of
from monitor.reporting.scope import Day, Scope
from monitor.signals.history import DAY, MINUTES
from monitor.signals.kinds import BURST, RISE
from monitor.signals.trends import Trends
from monitor.signals.view import Json

CHART_DAYS = 21
_FOLLOWED_DAYS = 14
_MOST_SIGNALS = 200


@dataclass(frozen=True)
class Rise:
    """`reports` came in `minutes`, and is None if too small to show. `points` are its trend's.

    A burst's `total` also has the reports that followed, for up to a day. A syndrome's `symptoms` rose with
    it. One that is `lasting` was raised on an earlier day, `at` that time, and its figures are this day's.
    """

    kind: Literal["burst", "rise", "lasting"]
    task: str
    term: str
    place_name: str
    at: float
    minutes: int
    reports: int | None
    expected: float
    points: list[Json]
    total: int | None = None
    symptoms: tuple[str, ...] = ()

    @property
    def ratio(self) -> float | None:
        """None if so few were expected that it would mean nothing."""
        return self.reports / self.expected if self.reports and self.expected >= 1 else None


def rises_of(trends: Trends, day: Day, scope: Scope) -> list[Rise]:
    """One for each task, term and place, with the largest excess first and the lasting ones last."""
    found: dict[tuple[str, str, str], Rise] = {}
    periods = (day.start, day.end), (day.start - _FOLLOWED_DAYS * DAY, day.start)
    for is_new, (start, end) in zip((True, False), periods, strict=True):
        for signal in trends.signals(scope.task, scope.term, _MOST_SIGNALS, start=start, end=end):
            series = signal["task"], signal["term"], signal.get("place", "")
            wanted = signal["kind"] in (RISE, BURST) and scope.touches(signal) and series not in found
            if wanted and (rise := (_new if is_new else _lasting)(trends, signal, day)):
                found[series] = rise
    return sorted(_folded(found.values()), key=_rank)


def _rank(rise: Rise) -> tuple[bool, float]:
    return rise.kind == "lasting", rise.expected - (rise.total or rise.reports or 0)


def _folded(rises: Iterable[Rise]) -> list[Rise]:
    """A symptom is told under its syndrome, if that rose in the same place."""
    kept = {(rise.task, rise.term, rise.place_name): rise for rise in rises}
    for task, term, place in list(kept):
        for whole in ((task, syndrome, place) for syndrome in syndromes_of(term)):
            if whole in kept:
                kept[whole] = replace(kept[whole], symptoms=(*kept[whole].symptoms, term))
                kept.pop((task, term, place), None)
    return list(kept.values())


def _new(trends: Trends, signal: Json, day: Day) -> Rise:
    about, minutes = _about(signal), signal["window_minutes"]
    if signal["kind"] == BURST:
        hours = _points(trends, signal, 1, 60, day.end)
        return Rise(
            "burst", *about, minutes, signal["observed"], signal["expected"], hours, signal["now"]["reports"]
        )
    days = _points(trends, signal, CHART_DAYS, MINUTES, (about[-1] // DAY + 1) * DAY)
    return Rise("rise", *about, minutes, signal["now"]["reports"], signal["expected"], days)


def _lasting(trends: Trends, signal: Json, day: Day) -> Rise | None:
    days = _points(trends, signal, CHART_DAYS, MINUTES, day.utc_end)
    last = days[-1] if days else {}
    if not (last.get("count") and last["limit"] is not None and last["count"] > last["limit"]):
        return None
    return Rise("lasting", *_about(signal), MINUTES, last["count"], last["expected"], days)


def _about(signal: Json) -> tuple[str, str, str, float]:
    at = datetime.fromisoformat(signal["at"]).timestamp()
    return signal["task"], signal["term"], signal.get("place_name", ""), at


def _points(trends: Trends, signal: Json, days: int, minutes: int, end: float) -> list[Json]:
    """A chart of days starts with the first that has data."""
    points = trends.trend(signal["task"], signal["term"], days, minutes, end, signal.get("place", ""))[
        "points"
    ]
    return list(dropwhile(lambda point: minutes == MINUTES and point["missing"] == 1, points)) or points
