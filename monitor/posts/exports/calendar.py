"""A file's dates, which may be spread over columns, and which all have the day in the same place."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta, tzinfo

import structlog

from monitor.errors import UserError
from monitor.posts.dates import (
    SPREADSHEET_EPOCH,
    AmbiguousDate,
    BadDate,
    parse_date,
    warn_undated,
    zone_named,
)
from monitor.posts.fields import warn

_DAY_AND_MONTH = re.compile(r"\D*(\d\d?)[/.-] ?(\d\d?)[/.-] ?\d\d")
_TIME = re.compile(r"\d\d?(?::\d\d| ?[AP]\.?M)", re.IGNORECASE)
_PART_OF_DAY = re.compile(r"0[.,]\d+")
# A workbook gives a day as its midnight. Unix time and a day number with a fraction have their time.
_DAY_ALONE = re.compile(r"(?!\d{9}|\d{5}[.,])([^:]*?)(?:[ T]00:00(?::00)?)?")


class Calendar:
    """`all_dates` reads the file's dates again. It is called once, and only if one of them is ambiguous."""

    def __init__(
        self, order: str | None, zone: str | None, all_dates: Callable[[], Iterable[object]]
    ) -> None:
        self._order = order
        self._proven: set[str] = set()
        self._all_dates: Callable[[], Iterable[object]] | None = all_dates
        if not (known := zone_named(zone) if zone else UTC):
            raise UserError(f"--date-zone {zone} is unknown. Try a name such as Europe/Paris, or +05:30.")
        self._zone: tzinfo = known

    def read(self, dates: Sequence[object], time: object, zone: object, position: str) -> datetime | None:
        """The first of a row's `dates` that is clear. If none is, a warning names the cause."""
        problem = None
        for date in dates:
            if time and time != date and (day := _DAY_ALONE.fullmatch(str(date)[:99])):
                date = _joined(day[1], str(time)[:99], position)
            try:
                return self._parse(date, self._zone if zone is None else self._zone_in(zone, position))
            except BadDate as error:
                problem = problem or error
        if problem:
            warn_undated(problem, position)
        return None

    def _parse(self, date: object, zone: tzinfo) -> datetime:
        self._note(date)
        try:
            return parse_date(date, self._order, zone)
        except AmbiguousDate:
            if self._all_dates:
                for other in self._all_dates():
                    self._note(other)
                self._all_dates = None
            if len(self._proven) != 1:
                raise
        [self._order] = self._proven
        structlog.get_logger().info("other rows show the order of day and month", order=self._order)
        return parse_date(date, self._order, zone)

    def _note(self, date: object) -> None:
        if isinstance(date, str) and (found := _DAY_AND_MONTH.match(date)):
            first, second = int(found[1]) > 12, int(found[2]) > 12
            if first != second:
                self._proven.add("dmy" if first else "mdy")

    def _zone_in(self, cell: object, position: str) -> tzinfo:
        if not (zone := zone_named(str(cell)[:99])):
            warn("A row's time zone is unknown, so UTC is taken. Name another with --date-zone.", position)
        return zone or self._zone


def _joined(day: str, time: str, position: str) -> str:
    """Either may be a spreadsheet's number: 46027 for a day, and 0.5 for noon."""
    if len(day) == 5 and day.isdecimal():
        day = f"{SPREADSHEET_EPOCH + timedelta(days=int(day)):%Y-%m-%d}"
    if _PART_OF_DAY.fullmatch(time):
        time = str(timedelta(seconds=min(round(float(time.replace(",", ".")) * 86_400), 86_399)))
    if _TIME.match(time):
        return f"{day} {time}"
    warn("A row's time is not one such as 21:05 or 9 PM, so its post is dated at midnight.", position)
    return day
