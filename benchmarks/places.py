"""How well the marked names of places are resolved: python benchmarks/places.py DATA_FOLDER [--tuning]

The weights were chosen on a fixed 30% of the posts, which `--tuning` shows. The figures are for the rest.
"""

import argparse
import json
import time
import zlib
from pathlib import Path

from monitor.facts.grammar import grammar_of
from monitor.facts.places import Locator, Place, prominence
from monitor.facts.places.place import km_between
from monitor.posts.post import Post


def read(path: Path, tuning: bool) -> list[dict]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [row for row in rows if (zlib.crc32(row["id"].encode()) % 10 < 3) == tuning and row["spans"]]


def resolve(rows: list[dict]) -> list[tuple[dict, Place | None]]:
    """Each marked span with our place. The text and the profile are all that the locator gets."""
    locator, pairs = Locator(), []
    for row in rows:
        marked = sorted(row["spans"], key=lambda span: span["start"])
        post = Post(row["id"], row["text"], lang=row.get("lang"), location=row.get("user_location"))
        places = locator.resolve(post, [(span["start"], span["end"]) for span in marked])
        pairs += zip(marked, places, strict=True)
    return pairs


def is_near(span: dict, place: Place) -> bool:
    return km_between(span["lat"], span["lon"], place.lat, place.lon) <= 161


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    began = time.process_time()
    prominence("Paris", grammar_of())
    print(f"The gazetteer loads in {time.process_time() - began:.2f} s of CPU time.\n")
    print(
        "| Set | Names | Resolved | Of those, within 161 km | Of those, right country | Of all | ms a post |"
    )
    print("|---|---|---|---|---|---|---|")
    for name in ("places_geocorpora", "places_resolved"):
        rows = read(arguments.data / f"{name}.jsonl", arguments.tuning)
        began = time.process_time()
        pairs = resolve(rows)
        cost = 1000 * (time.process_time() - began) / len(rows)
        found = [(span, place) for span, place in pairs if place]
        near = sum(is_near(span, place) for span, place in found)
        right = sum(span.get("country") == place.country for span, place in found)
        shares = (len(found) / len(pairs), near / len(found), right / len(found), right / len(pairs))
        print(f"| `{name}` | {len(pairs):,} |", *(f"{share:.1%} |" for share in shares), f"{cost:.2f} |")


if __name__ == "__main__":
    main()
