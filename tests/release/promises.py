"""What each release left here. To keep its promises, add anything and take nothing away."""

import json
from pathlib import Path

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/surface.json"))
# Processors differ in the precision that they run the encoder in.
TOLERANCE = 0.015


def promised(release, name):
    return json.loads((release / f"{name}.json").read_text())


def broken(then, now, place="", tolerance=TOLERANCE):
    """Each place where `now` lacks something of `then`, or differs. Only a mapping may have grown."""
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{place}/{key} is gone" for key in then if key not in now]
        pairs = [(key, then[key], now[key]) for key in then if key in now]
    elif isinstance(then, list) and isinstance(now, list):
        gone = [f"{place} had {len(then)} items, and has {len(now)}"] * (len(then) != len(now))
        pairs = [(index, *pair) for index, pair in enumerate(zip(then, now, strict=True))] if not gone else []
    else:
        near = isinstance(then, float) and isinstance(now, float) and abs(then - now) <= tolerance
        return [] if near or then == now else [f"{place} was {then!r}, and is {now!r}"]
    return gone + [each for key, old, new in pairs for each in broken(old, new, f"{place}/{key}", tolerance)]
