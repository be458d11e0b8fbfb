"""Signals and their places in words."""

from collections.abc import Mapping
from typing import Any

from monitor.facts.places import area, full_name
from monitor.signals.kinds import PAIR, RISE


def place_name(code: str) -> str:
    """Such as "Colorado, United States". A code that is not known stands for itself."""
    return full_name(place) if (place := area(code)) else code


def describe(signal: Mapping[str, Any]) -> str:
    """A signal's message in a line.

    >>> rise = {"kind": "rise", "task": "phm", "term": "flu", "region": "US-CO"}
    >>> describe(rise | {"observed": 16, "expected": 5.1})
    'rise of flu in Colorado, United States (phm): 16 reports that day, 5.1 expected'
    """
    kind, term, task = signal["kind"], signal["term"], signal["task"]
    observed, expected = f"{signal['observed']:g}", f"{signal['expected']:g} expected"
    if kind == PAIR:
        return f"{signal['reaction']} with {term} ({task}): {observed} authors, {expected}; a lead, not proof"
    minutes, place = signal.get("window_minutes", 0), signal.get("region") or signal.get("country")
    window = (
        f"in {minutes} min"
        if kind != RISE
        else f"in {minutes // 1440} days"
        if minutes > 1440
        else "that day"
    )
    where = f" in {place_name(place)}" if place else ""
    return f"{kind} of {term}{where} ({task}): {observed} reports {window}, {expected}"
