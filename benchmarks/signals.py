"""Outbreak signals on real posts with simulated timing: false signals, rises, bursts and news spikes.

    python benchmarks/signals.py DATA --cache FILE

DATA holds phm2017.jsonl, flu.jsonl and crisis_california.jsonl. A sample is judged once by the starter
models, and the verdicts are kept in FILE. The simulation then draws real cases and other mentions at known
rates, takes the model's verdict on each post drawn, and collapses the reports as the daemon does.
"""

import argparse
import json
import random
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from monitor.posts.copies import Originals, fingerprint
from monitor.settings.signals import SignalSettings
from monitor.signals.events import BURST, Alarm, find_alarms, new_events
from monitor.signals.history import DAY, LOOKBACK_DAYS, MINUTES, History, Traffic

SETS = {"flu": ("phm", 1400), "phm2017": ("phm", 800), "crisis_california": ("crisis", 800)}
SETTINGS = SignalSettings()
WARM_UP = 16
# Posts come twice as fast at the day's peak as in its trough.
CYCLE = 1 + np.sin(np.arange(MINUTES) * 2 * np.pi / MINUTES) / 3
CYCLE /= CYCLE.sum()
ELAPSED = CYCLE.cumsum()

chance = np.random.default_rng(0)


@dataclass
class Pool:
    """Judged posts of one label: the model's verdicts and the posts' fingerprints."""

    positive: np.ndarray
    marks: list[bytes | None]

    def reports(self, times: np.ndarray) -> list[tuple[float, bytes | None]]:
        """Draws a post for each time, none twice while there are others, and keeps those judged reports."""
        drawn = np.resize(chance.permutation(len(self.marks)), len(times))
        kept = self.positive[drawn]
        return [(at, self.marks[post]) for at, post in zip(times[kept], drawn[kept], strict=True)]


@dataclass(eq=False)
class Corpus:
    cases: Pool
    others: Pool

    @property
    def others_a_case(self) -> float:
        return len(self.others.marks) / len(self.cases.marks)

    @property
    def reports_a_case(self) -> float:
        return self.cases.positive.mean() + self.others_a_case * self.others.positive.mean()


def judged_corpora(data: Path, kept: Path) -> dict[str, Corpus]:
    rows = {}
    for name, (_, size) in SETS.items():
        lines = (data / f"{name}.jsonl").read_bytes().splitlines()
        rows[name] = [json.loads(line) for line in random.Random(0).sample(lines, size)]
    if not kept.exists():
        from monitor import Detector
        from monitor.signals.terms import Terms

        with tempfile.TemporaryDirectory() as state:
            detector = Detector.load(["phm", "crisis"], state=state)
            terms, verdicts = Terms(detector.tasks), {}
            for name, (task, _) in SETS.items():
                texts = [row["text"] for row in rows[name]]
                # Only the reports that count under the earthquake make its burst.
                verdicts[name] = [
                    result.positive
                    and (
                        task != "crisis"
                        or "earthquake"
                        in terms.of(task, text, ((at.concept, at.term) for at in result.evidence))
                    )
                    for text, result in zip(texts, detector.classify(texts, task), strict=True)
                ]
        kept.write_text(json.dumps(verdicts))
    verdicts = json.loads(kept.read_text())

    def pool(name: str, label: int) -> Pool:
        own = [
            (row, said) for row, said in zip(rows[name], verdicts[name], strict=True) if row["label"] == label
        ]
        return Pool(np.array([said for _, said in own]), [fingerprint(row["text"]) for row, _ in own])

    return {name: Corpus(pool(name, 1), pool(name, 0)) for name in SETS}


def arrivals(rate: float) -> np.ndarray:
    minutes = np.searchsorted(ELAPSED, chance.random(chance.poisson(rate)))
    return 60 * (minutes + chance.random(len(minutes)))


def collapse(reports: list[tuple[float, bytes | None]]) -> np.ndarray:
    seen, times = Originals(len(reports) + 1), []
    for at, mark in sorted(reports, key=lambda report: report[0]):
        if mark not in seen:
            seen.add(mark)
            times.append(at)
    return np.array(times)


class Term:
    """One term's days, counted as judged reports or, when `raw`, as keyword hits."""

    def __init__(self, corpus: Corpus, reports_a_day: float, *, raw: bool = False) -> None:
        self.corpus, self.raw = corpus, raw
        self.cases_a_day = reports_a_day / corpus.reports_a_case
        self.history = History({}, {}, {}, {})
        self.times: dict[int, np.ndarray] = {}

    def draw(self, cases: float = 1, others: float = 1, burst=None) -> tuple[np.ndarray, int]:
        """A day's counted posts, by their second, and how many mentions it had.

        `cases` and `others` multiply the usual rates. `burst` gives the seconds of further posts.
        """
        real = arrivals(self.cases_a_day * cases)
        rest = arrivals(self.cases_a_day * self.corpus.others_a_case * others)
        if burst:
            extra = burst()
            is_case = chance.random(len(extra)) < 1 / (1 + self.corpus.others_a_case)
            real, rest = np.append(real, extra[is_case]), np.append(rest, extra[~is_case])
        if self.raw:
            return np.sort(np.append(real, rest)), len(real) + len(rest)
        reports = self.corpus.cases.reports(real) + self.corpus.others.reports(rest)
        return collapse(reports), len(real) + len(rest)

    def add(self, day: int, seconds: np.ndarray, mentions: int, model: str = "old") -> None:
        self.times[day] = day * DAY + seconds
        self.history.reports[day] = len(seconds)
        self.history.mentions[day] = self.history.task_mentions[day] = mentions
        self.history.models[day] = {model: day * DAY}

    def alarms(self, day: int, traffic: Traffic) -> list[Alarm]:
        times = np.append(self.times[day - 1], self.times[day])
        return find_alarms(day, times, self.history, traffic, SETTINGS)


def stream(days: int, last_day: float = 1) -> Traffic:
    """100,000 posts a day with no keyword, and `last_day` times that on the last."""
    rates = [1] * (days - 1) + [last_day]
    posts = {day: chance.poisson(CYCLE * 1e5 * rate).astype(float) for day, rate in enumerate(rates)}
    return Traffic(posts, -LOOKBACK_DAYS, days - 1)


def false_signals(corpus: Corpus, rate: float, days: int, swing: float) -> float:
    """For each 100 term-days. The rate varies from day to day by the share `swing`."""
    term, traffic = Term(corpus, rate), stream(WARM_UP + days)
    earlier, signals = [], 0
    for day in range(WARM_UP + days):
        level = chance.lognormal(0, swing)
        term.add(day, *term.draw(level, level))
        if day >= WARM_UP and (alarms := term.alarms(day, traffic)):
            signals += len(new_events(alarms, earlier, [], traffic, SETTINGS))
            earlier += alarms
    return 100 * signals / days


@cache
def steady_days(corpus: Corpus, rate: float, raw: bool) -> list[tuple[np.ndarray, int]]:
    return [Term(corpus, rate, raw=raw).draw() for _ in range(300)]


def last_days(corpus, rate, runs, *, raw=False, traffic=1.0, change=None, **last_day) -> list[list[Alarm]]:
    """The alarms of an unusual day after steady ones, in each run. `change` is that day's new model."""
    term, seen = Term(corpus, rate, raw=raw), stream(WARM_UP + 1, traffic)
    steady = steady_days(corpus, rate, raw)
    term.corpus = change or corpus
    found = []
    for _ in range(runs):
        for day, drawn in enumerate(chance.permutation(len(steady))[:WARM_UP]):
            term.add(day, *steady[drawn])
        term.add(WARM_UP, *term.draw(**last_day), model="new" if change else "old")
        found.append(term.alarms(WARM_UP, seen))
    return found


def share(*arguments, **options) -> str:
    return f"{np.mean([bool(alarms) for alarms in last_days(*arguments, **options)]):.1%}"


def quake(corpus: Corpus, posts_a_minute: int, runs: int) -> list[str]:
    """Posts on the quake start at noon, and reach their full rate after 30 s."""
    noon = (WARM_UP + 0.5) * DAY

    def posts() -> np.ndarray:
        seconds = chance.uniform(0, 300, chance.poisson(5 * posts_a_minute))
        return DAY / 2 + seconds[chance.random(len(seconds)) < seconds / 30]

    delays = [
        min((alarm.at - noon for alarm in alarms if alarm.kind == BURST and alarm.at >= noon), default=np.inf)
        for alarms in last_days(corpus, 5, runs, burst=posts)
    ]
    return [f"{np.mean(np.array(delays) <= 120):.1%}", f"{np.median(delays):.0f} s"]


def eager(corpus: Corpus) -> Corpus:
    """As judged by a model that also takes half of the other mentions for reports."""
    positive = corpus.others.positive | (np.arange(len(corpus.others.marks)) % 2 == 0)
    return Corpus(corpus.cases, Pool(positive, corpus.others.marks))


def table(title: str, header: list[object], rows: list[list[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--days", type=int, default=1500, help="term-days for each steady rate")
    options = parser.parse_args()
    corpora, runs = judged_corpora(options.data, options.cache), options.runs
    flu = corpora["flu"]

    rows = [
        [name, f"{c.cases.positive.mean():.1%}", f"{c.others.positive.mean():.1%}"]
        for name, c in corpora.items()
    ]
    table("Posts judged reports", ["Set", "Of real cases", "Of other mentions"], rows)

    rates = [0.1, 0.5, 1, 2, 5, 20, 50]
    rows = [
        [name, *(f"{false_signals(flu, rate, options.days, swing):.2f}" for rate in rates)]
        for name, swing in (("Steady", 0), ("Varying by 20% from day to day", 0.2))
    ]
    table("False signals for each 100 term-days", ["Reports a day", *rates], rows)

    rates = [5, 10, 20, 50]
    for name in ("flu", "phm2017"):
        corpus = corpora[name]
        days = {
            "Reports triple": {"cases": 3, "others": 3},
            "Real cases triple, other mentions stay": {"cases": 3},
            "Real cases triple, on keyword counts": {"cases": 3, "raw": True},
            "Real cases triple on a new model's first day": {"cases": 3, "change": corpus},
            "News spike: other mentions triple": {"others": 3},
            "News spike, on keyword counts": {"others": 3, "raw": True},
            "All traffic triples": {"cases": 3, "others": 3, "traffic": 3},
            "A far more eager model": {"change": eager(corpus)},
        }
        rows = [[day, *(share(corpus, rate, runs, **how) for rate in rates)] for day, how in days.items()]
        table(f"Runs with a signal on the same day: {name}", ["Usual reports a day", *rates], rows)

    rows = [[rate, *quake(corpora["crisis_california"], rate, runs)] for rate in (20, 50, 100)]
    table("An earthquake", ["Posts on it a minute", "Burst within 2 minutes", "Median delay"], rows)


if __name__ == "__main__":
    main()
