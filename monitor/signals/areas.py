"""Countries and regions as numbers, so that arrays can hold them. They are stored, and may never change.

In their order the world comes first, and each country just before its regions.
"""

import string
from functools import cache
from typing import TypeVar

from monitor.signals.history import Ints

WORLD = 0
REGIONS = 0xFFFF
_DIGITS = " " + string.digits + string.ascii_uppercase

Area = TypeVar("Area", int, Ints)


@cache
def area_number(code: str) -> int:
    """Of an ISO 3166 code, or of "" for the world.

    >>> area_code(area_number("US-CO")), area_code(parent(area_number("US-CO")))
    ('US-CO', 'US')
    """
    country, _, region = code.partition("-")
    return _number(country) << 16 | _number(region)


@cache
def area_code(area: int) -> str:
    return "-".join(filter(None, (_letters(area >> 16), _letters(area & REGIONS))))


def parent(area: Area) -> Area:
    """The world is its own."""
    return (area & ~REGIONS) * (area & REGIONS > 0)


def last_within(area: int) -> int:
    """The areas from `area` to this one are itself and those inside it."""
    return area if area & REGIONS else area | REGIONS if area else 2**31


def holds(outer: int, inner: int) -> bool:
    return outer <= inner <= last_within(outer)


def _number(letters: str) -> int:
    return _number(letters[:-1]) * len(_DIGITS) + _DIGITS.index(letters[-1]) if letters else 0


def _letters(number: int) -> str:
    return _letters(number // len(_DIGITS)) + _DIGITS[number % len(_DIGITS)] if number else ""
