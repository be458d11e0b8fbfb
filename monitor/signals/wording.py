"""Signals and their places in words."""

from collections.abc import Mapping
from typing import Any

from monitor.facts.places import area, full_name
from monitor.signals.history import MINUTES
from monitor.signals.kinds import BURST, PAIR


def place_name(code: str) -> str:
    """Such as "Colorado, United States". A code that is not known stands for itself."""
    return full_name(place) if (place := area(code)) else code


def subject(signal: Mapping[str, Any]) -> str:
    """What a signal's message is of, such as "flu in France" or "rash with ibuprofen"."""
    if reaction := signal.get("reaction"):
        return f"{reaction} with {signal['term']}"
    place = signal.get("region") or signal.get("country")
    return f"{signal['term']} in {place_name(place)}" if place else f"{signal['term']}"


def describe(signal: Mapping[str, Any]) -> str:
    """A signal's message in a line.

    >>> rise = {"kind": "rise", "task": "phm", "term": "flu", "region": "US-CO", "window_minutes": 1440}
    >>> describe(rise | {"observed": 16, "expected": 5.1})
    'rise of flu in Colorado, United States (phm): 16 reports that day, 5.1 expected'
    """
    kind, minutes, what = signal["kind"], signal["window_minutes"], f"{subject(signal)} ({signal['task']})"
    observed, expected = f"{signal['observed']:g}", f"{signal['expected']:g} expected"
    if kind == PAIR:
        return f"{what}, a lead and not proof: {observed} authors, {expected}"
    days = f"in {minutes // MINUTES} days" if minutes > MINUTES else "that day"
    return (
        f"{kind} of {what}: {observed} reports {f'in {minutes} min' if kind == BURST else days}, {expected}"
    )
