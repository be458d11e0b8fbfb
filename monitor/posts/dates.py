"""Dates as networks, programs and spreadsheets spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache, partial
from zoneinfo import ZoneInfo

from dateutil import parser

from monitor.posts.fields import warn
from monitor.posts.local_words import IN_DATES

UNKNOWN = "is not in a known spelling"
MAX_DATE_LENGTH = 80
TWITTER = "%a %b %d %H:%M:%S %z %Y"
SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
# Only abbreviations with one meaning in common use: CST, IST and BST each have several.
ZONE_HOURS = {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
# These differ in every part of the date, so a part that the text leaves out shows as a disagreement.
_DEFAULTS = datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03")
_NUMBER = re.compile(r"\d+(\.\d+)?|\d{5},\d+")
_PHRASES = (rf"{re.escape(words)}\b" for words in IN_DATES if not words.isalpha())
_WORD = re.compile("|".join([*_PHRASES, r"[^\W\d_]+"]), re.IGNORECASE)
_OFFSET = re.compile(
    r"(?i:UTC|GMT|Z)? ?(?:(?P<sign>[+-]?)(?P<hours>0?\d|1[0-4])(?::?(?P<minutes>00|30|45))?)?"
)


class BadDate(Exception):
    """The message completes the sentence "A date …"."""


class AmbiguousDate(BadDate):
    """It could be day first or month first."""


def read_date(value: object, position: str = "") -> datetime | None:
    """The moment in UTC. None if there is none, or, with a warning that names the cause, if it is unclear."""
    if value is None or value == "":
        return None
    try:
        return parse_date(value)
    except BadDate as error:
        warn_undated(error, position)
        return None


def warn_undated(error: BadDate, position: str) -> None:
    option = " or, for a file, give --date-order dmy or mdy" if isinstance(error, AmbiguousDate) else ""
    remedy = f"Write dates as 2026-01-31T10:00:00Z{option}."
    warn(f"A date {error}, so its post is read without one. {remedy}", position)


def parse_date(value: object, order: str | None = None, zone: tzinfo = UTC) -> datetime:
    """The moment in UTC. Raises BadDate rather than guess.

    `order` is dmy, mdy or ymd, for a date such as 01/02/03. `zone` is that of a date which names none.
    """
    if not isinstance(value, (str, int, float)) or len(text := str(value).strip()) > MAX_DATE_LENGTH:
        raise BadDate(UNKNOWN)
    try:
        # Eight digits are 20260131; fromisoformat would also misread longer numbers that way.
        counted = len(text) != 8 and _NUMBER.fullmatch(text)
        moment = _from_number(text) if counted else _from_text(text, order)
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    except (ValueError, ArithmeticError):
        raise BadDate(UNKNOWN) from None


def _from_number(text: str) -> datetime:
    """Days as spreadsheets count them, or Unix time in any usual unit: the ranges for 1990-2100 are apart."""
    number = float(text.replace(",", "."))
    if 32_874 <= number < 73_051:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for unit in (1, 1e3, 1e6, 1e9):
        if 631_152_000 <= number / unit < 4_102_444_800:
            return datetime.fromtimestamp(number / unit, UTC)
    raise BadDate(UNKNOWN)


def _from_text(text: str, order: str | None) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        if _NUMBER.fullmatch(text):
            return _from_number(text)
    with suppress(ValueError):
        return datetime.strptime(text, TWITTER)  # noqa: DTZ007 (the format has a zone)
    # dateutil reads GMT+2 the POSIX way, as two hours behind.
    text = re.sub(r"(GMT|UTC)(?=[+-])", "", _WORD.sub(_in_english, text))
    year_first = text[:4].isdigit()
    parse = partial(parser.parse, text, tzinfos=_zone, yearfirst=order == "ymd")
    first, second = (parse(default=day, dayfirst=order == "dmy" and not year_first) for day in _DEFAULTS)
    if first != second:
        raise BadDate("lacks its day, month or year")
    if not (order or year_first) and first != parse(default=_DEFAULTS[0], dayfirst=True):
        raise AmbiguousDate("is ambiguous: it could be day first or month first")
    return first


def _in_english(found: re.Match[str]) -> str:
    return IN_DATES.get(found[0].lower(), found[0])


def _zone(name: str | None, offset: int | None) -> int | None:
    if offset is not None or name is None:
        return offset
    if name not in ZONE_HOURS:
        raise BadDate("has a time zone abbreviation that is unknown or has several meanings")
    return ZONE_HOURS[name] * 3600


@lru_cache(maxsize=64)
def zone_named(name: str) -> tzinfo | None:
    """The zone for Europe/Paris, UTC, EST, GMT+2 or +0530, also once a spreadsheet has made that 530."""
    if name.upper() in ZONE_HOURS:
        return timezone(timedelta(hours=ZONE_HOURS[name.upper()]))
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset["hours"] or 0), minutes=int(offset["minutes"] or 0))
        return timezone(-ahead if offset["sign"] == "-" else ahead)
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        return None
