"""Dates as networks, programs and spreadsheets spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from monitor.posts.fields import warn

UNKNOWN = "is not in a known spelling"
MAX_DATE_LENGTH = 80
TWITTER = "%a %b %d %H:%M:%S %z %Y"
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
# Only abbreviations with one meaning in common use: CST, IST and BST each have several.
ZONE_HOURS = {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
# These differ in every part of the date, so a part that the text leaves out shows as a disagreement.
_DEFAULTS = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC)
_NUMBER = re.compile(r"\d+(\.\d+)?")


class BadDate(Exception):
    """The message completes the sentence "A date …"."""


def read_date(value: object, position: str = "") -> datetime | None:
    """The moment in UTC. None if there is none, or, with a warning that names the cause, if it is unclear."""
    if value is None or value == "":
        return None
    try:
        return parse_date(value)
    except BadDate as error:
        warn(
            f"A date {error}, so its post is read without one. Write dates as 2026-01-31T10:00:00Z.", position
        )
        return None


def parse_date(value: object) -> datetime:
    """The moment in UTC, also the zone of a date that names none. Raises BadDate rather than guess."""
    if not isinstance(value, (str, int, float)) or len(text := str(value).strip()) > MAX_DATE_LENGTH:
        raise BadDate(UNKNOWN)
    try:
        # Eight digits are 20260131; fromisoformat would also misread longer numbers that way.
        moment = _from_number(text) if len(text) != 8 and _NUMBER.fullmatch(text) else _from_text(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        raise BadDate(UNKNOWN) from None


def _from_number(text: str) -> datetime:
    """Days as spreadsheets count them, or Unix time in any usual unit: the ranges for 1990-2100 are apart."""
    number = float(text)
    if 32_874 <= number < 73_051:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for unit in (1, 1e3, 1e6, 1e9):
        if 631_152_000 <= number / unit < 4_102_444_800:
            return datetime.fromtimestamp(number / unit, UTC)
    raise BadDate(UNKNOWN)


def _from_text(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        if _NUMBER.fullmatch(text):
            return _from_number(text)
    with suppress(ValueError):
        return datetime.strptime(text, TWITTER)  # noqa: DTZ007 (the format has a zone)
    # dateutil reads GMT+2 the POSIX way, as two hours behind.
    text = re.sub(r"(GMT|UTC)(?=[+-])", "", text)
    first, second = (parser.parse(text, default=default, tzinfos=_zone) for default in _DEFAULTS)
    if first != second:
        raise BadDate("lacks its day, month or year")
    year_first = text[:4].isdigit()
    if not year_first and first != parser.parse(text, default=_DEFAULTS[0], tzinfos=_zone, dayfirst=True):
        raise BadDate("is ambiguous: it could be day first or month first")
    return first


def _zone(name: str | None, offset: int | None) -> int:
    if offset is not None or name is None:
        return offset or 0
    if name not in ZONE_HOURS:
        raise BadDate("has a time zone abbreviation that is unknown or has several meanings")
    return ZONE_HOURS[name] * 3600
