"""Outbreak signals, beside the method of episomer.

    python -m benchmarks.signals DATA --cache FILE [--only PART ...]

DATA holds flu, phm2017, crisis_california, background, stream_napa, counts_bluesky_flu_fr and
counts_dengue_brazil, each as JSON Lines. FILE keeps the starter models' verdicts on a sample of the first
three.
"""

import argparse
from pathlib import Path

from benchmarks.signals import judged, napa, official, scale, simulated
from benchmarks.signals.verdicts import verdicts

PARTS = ("scale", "simulated", "judged", "official", "napa")
BOTH = ["Ours", "episomer's"]


def table(header: list[str], rows: list[list[str]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|", flush=True)


def named(names: list[str], rows: list[list[str]]) -> list[list[str]]:
    return [[name, *row] for name, row in zip(names, rows, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=2000, help="the method was tuned on seeds under 2000")
    parser.add_argument(
        "--tuning", action="store_true", help="use the cities and seasons set aside for tuning"
    )
    options = parser.parse_args()
    data, seed = options.data, options.seed

    # First, so that the peak of memory is its own.
    if "scale" in options.only:
        small, large = scale.measure(400, 50), scale.measure(4000, 50)
        table(["90 days", "20,000 series", "200,000"], [[name, small[name], large[name]] for name in small])

    if "simulated" in options.only:
        rows = [
            ["False signals a week", *simulated.false_signals(seed, 52, 0)],
            ["The same, with rates that vary by 20% a day", *simulated.false_signals(seed, 26, 0.2)],
        ]
        for rate in (10, 5):
            names = [f"A tripling from {rate}: that day", "within two days", "also signalled elsewhere"]
            rows += named(names, simulated.tripling(seed, rate, 21))
        rows += [
            ["One of eight cities, 5 to 22: one signal, there", *simulated.eight_cities(seed, 300, 1, 22)],
            ["All eight triple: one signal, for the country", *simulated.eight_cities(seed, 300, 8, 15)],
        ]
        table(["2,000 series", *BOTH], rows)

    if "judged" in options.only:
        posts = verdicts(data, options.cache)
        days = {
            "News at 50": (50, 1, 3),
            "Cases triple from 10": (10, 3, 1),
            "Both triple from 10": (10, 3, 3),
        }
        rows = [
            [f"{day} reports a day, {name}", *judged.last_day(seed, posts[name], *how, 300)]
            for day, how in days.items()
            for name in ("flu", "phm2017")
        ]
        table(["A signal that day", *BOTH], rows)
        rows = [
            [how, *judged.quake(seed, posts["crisis_california"], how, 200)]
            for how in ("named", "own", "none")
        ]
        table(
            ["An earthquake, by its posts' place", "Within 2 minutes", "Median delay", "Only California"],
            rows,
        )

    if "official" in options.only:
        for title, measure in (("Flu in France", official.flu), ("Dengue in Brazil", official.dengue)):
            table([title, *BOTH], named(official.ROWS, measure(data, options.tuning)))

    if "napa" in options.only:
        print("", *napa.replay(data), sep="\n")


if __name__ == "__main__":
    main()
