"""The starters' pass rate on each kind of post in tests/behaviour: python -m benchmarks.behaviour"""

import argparse
import os
import tempfile

from monitor import Detector
from monitor.language_folders import BASE_LANGUAGE
from tests.behaviour.suite import SUITES, Outcome, load_cases, pass_rates, run


def measure(languages: list[str], fast: bool) -> dict[str, list[Outcome]]:
    """With all languages watched, and an empty state, so that no user's model stands in for a starter."""
    os.environ["MONITOR_FAST"] = str(fast)
    with tempfile.TemporaryDirectory() as state:
        detector = Detector.load(state=state, languages=list(SUITES))
        return {language: run(detector, load_cases(language)) for language in languages}


def print_table(columns: dict[str, list[Outcome]]) -> None:
    print(f"| Kind | {' | '.join(columns)} |")
    print("|---|" + "--:|" * len(columns))
    for kind in dict.fromkeys(each.case.kind for outcomes in columns.values() for each in outcomes):
        cells = (passed([each for each in own if each.case.kind == kind]) for own in columns.values())
        print(f"| {kind.capitalize()} | {' | '.join(cells)} |")
    cells = (f"{passed(own)} ({pass_rates(own)['all']:.0%})" for own in columns.values())
    print(f"| All | {' | '.join(cells)} |")


def passed(outcomes: list[Outcome]) -> str:
    return f"{sum(each.passed for each in outcomes)}/{len(outcomes)}" if outcomes else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--failures", action="store_true", help="also list the posts that fail")
    arguments = parser.parse_args()
    # Only English has a teacher for --fast to leave out.
    columns = measure([BASE_LANGUAGE], fast=False)
    others = measure(list(SUITES), fast=True)
    columns |= {f"{BASE_LANGUAGE}, `--fast`": others.pop(BASE_LANGUAGE), **others}
    print_table(columns)
    if arguments.failures:
        for title, outcomes in columns.items():
            print(f"\n{title} fails on:\n", *(f"- {each}" for each in outcomes if not each.passed), sep="\n")


if __name__ == "__main__":
    main()
