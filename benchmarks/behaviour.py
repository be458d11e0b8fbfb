"""The starters' pass rate on each kind of post in tests/behaviour: python -m benchmarks.behaviour"""

import argparse
import os
import tempfile
from collections import Counter

from monitor import Detector
from tests.behaviour.suite import Case, Outcome, load_cases, pass_rates, run

# Each column of the table, and its value of MONITOR_FAST.
COLUMNS = {"Default": "false", "`--fast`": "true"}


def measure(cases: list[Case], fast: str) -> list[Outcome]:
    """With an empty state folder, so that no model of the user's stands in for a starter."""
    os.environ["MONITOR_FAST"] = fast
    with tempfile.TemporaryDirectory() as state:
        return run(Detector.load(state=state), cases)


def print_table(cases: list[Case], columns: dict[str, list[Outcome]]) -> None:
    rates = [pass_rates(outcomes) for outcomes in columns.values()]
    overall = [sum(outcome.passed for outcome in outcomes) / len(cases) for outcomes in columns.values()]
    print(f"| Kind | Posts | {' | '.join(columns)} |")
    print("|---|" + "--:|" * (1 + len(columns)))
    for kind, count in Counter(case.kind for case in cases).items():
        print_row(kind, count, [rate[kind] for rate in rates])
    print_row("all", len(cases), overall)


def print_row(kind: str, count: int, rates: list[float]) -> None:
    print(f"| {kind.capitalize()} | {count} | {' | '.join(f'{rate:.0%}' for rate in rates)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--failures", action="store_true", help="also list the posts that fail")
    arguments = parser.parse_args()
    cases = load_cases()
    columns = {title: measure(cases, fast) for title, fast in COLUMNS.items()}
    print_table(cases, columns)
    if arguments.failures:
        for title, outcomes in columns.items():
            print(f"\n{title} fails on:\n", *(f"- {each}" for each in outcomes if not each.passed), sep="\n")


if __name__ == "__main__":
    main()
