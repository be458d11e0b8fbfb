"""What a report covers: one day in a time zone, and perhaps only some task, term or place."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any, Self

from monitor.delivery.events import overlap
from monitor.detection.synonyms import Synonyms
from monitor.detection.task import Task
from monitor.detection.titles import task_meant, title_of
from monitor.errors import UserError
from monitor.facts.places import find_area
from monitor.posts.dates import BadDate, parse_date
from monitor.settings.report import Rule
from monitor.signals.history import DAY
from monitor.signals.wording import place_name
from monitor.store.filters import Filter

_DAYS_AGO = {"today": 0, "yesterday": 1}


@dataclass(frozen=True)
class Day:
    """From midnight to midnight, which is 23 or 25 hours when the clocks change. Times are Unix seconds."""

    date: date
    zone: tzinfo

    @classmethod
    def at(cls, moment: float, zone: tzinfo) -> Self:
        return cls(datetime.fromtimestamp(moment, zone).date(), zone)

    @classmethod
    def typed(cls, given: str, zone: tzinfo) -> Self:
        """A date in any clear spelling, "today" or "yesterday". Raises UserError."""
        if (ago := _DAYS_AGO.get(given.strip().lower())) is not None:
            return cls(datetime.now(zone).date() - timedelta(ago), zone)
        try:
            if not 1971 <= (moment := parse_date(given, zone=zone)).year < 2200:
                raise BadDate("is too far from today")
        except BadDate as error:
            raise UserError(f"--day {given} {error}. Write it as 2026-01-31, or yesterday.") from None
        return cls.at(moment.timestamp(), zone)

    @property
    def start(self) -> float:
        return datetime.combine(self.date, time(), self.zone).timestamp()

    @property
    def end(self) -> float:
        return Day(self.date + timedelta(1), self.zone).start

    @property
    def before(self) -> "Day":
        return Day(self.date - timedelta(1), self.zone)

    @property
    def utc_end(self) -> float:
        """The end of the UTC day that it overlaps most. Daily counts are kept by those."""
        return ((self.start + self.end) / 2 // DAY + 1) * DAY


@dataclass(frozen=True)
class Scope:
    """`tasks` supply synonyms. `term` is canonical, and `place` an ISO code or ""."""

    title: str
    tasks: Sequence[Task]
    task: str | None
    term: str | None
    place: str
    serious: bool
    quotes: bool

    @classmethod
    def of(cls, rule: Rule, tasks: Sequence[Task], others: Iterable[str] = ()) -> Self:
        """The rule may also name one of the `others`. Raises UserError for an unknown task or place."""
        task = rule.task and task_meant(rule.task, [*others, *(each.name for each in tasks)])
        term = rule.term and _canonical(rule.term, tasks)
        place = find_area(rule.place) if rule.place else ""
        return cls(rule.name, tasks, task, term, place, rule.serious, rule.quotes)

    @property
    def filter(self) -> Filter:
        return Filter(self.task, self.term, place=self.place or None, serious=self.serious)

    @property
    def limits(self) -> list[str]:
        """What it is narrowed to, in words."""
        named = (self.task and title_of(self.task), self.term, self.place and place_name(self.place))
        return [*filter(None, named), *["serious reports"] * self.serious]

    def touches(self, found: Mapping[str, Any]) -> bool:
        """Whether a signal or a disaster lies in the place, or in the country around it."""
        return not self.place or overlap(self.place, found.get("place", ""))


def _canonical(typed: str, tasks: Sequence[Task]) -> str:
    """A brand or a synonym gives the term under which it is counted."""
    typed = typed.strip()
    return next(iter(Synonyms(tasks).terms(typed)), typed.lower())
