"""False signals and found outbreaks among 2,000 made-up series."""

import numpy as np

from benchmarks.signals.streams import WEEK, Counts, episomer, ours, regions, starts
from monitor.signals.areas import parent
from monitor.signals.history import DAY

TERMS, REGIONS, WARM_UP = 40, 50, 35


def quiet_rates(chance: np.random.Generator, days: int, swing: float = 0) -> np.ndarray:
    """From 0.1 to 50 reports a day, evenly on a log scale. Each varies by the share `swing` a day."""
    rates = np.exp(chance.uniform(np.log(0.1), np.log(50), (TERMS, REGIONS, 1)))
    return rates * np.resize(WEEK, days) * chance.lognormal(0, swing, (TERMS, REGIONS, days))


def false_signals(seed: int, weeks: int, swing: float) -> list[str]:
    chance = np.random.default_rng(seed)
    counts = chance.poisson(quiet_rates(chance, WARM_UP + 7 * weeks, swing))
    signals = ours(Counts(counts, regions(REGIONS), seed=seed), WARM_UP)
    theirs = starts(episomer(counts, REGIONS))[..., WARM_UP:].sum()
    return [f"{len(signals) / weeks:.2f}", f"{theirs / weeks:.0f}"]


def tripling(seed: int, rate: float, runs: int) -> list[list[str]]:
    """In each run, one region of every term triples for two days. Runs start on each weekday in turn.

    The rows are: found in that region on the first day, within two days, and also signalled elsewhere.
    """
    chance, areas, found, theirs = np.random.default_rng(seed), regions(REGIONS), [], []
    terms = np.arange(TERMS)
    for run in range(runs):
        day, where = WARM_UP + run % 7, chance.integers(REGIONS, size=TERMS)
        rates = quiet_rates(chance, day + 2)
        rates[terms, where] = rate * np.resize(WEEK, day + 2)
        rates[terms, where, day:] *= 3
        counts = chance.poisson(rates)
        signals = ours(Counts(counts, areas, seed=seed + run), day)
        for term, area in enumerate(areas[where]):
            own = [signal for each, signal in signals if each == term]
            days = [signal.at // DAY for signal in own if signal.area == area]
            found.append([day in days, bool(days), any(signal.area != area for signal in own)])
        alarms = episomer(counts[..., -9:], REGIONS)[..., -2:]
        there = alarms[terms, where]
        theirs += zip(
            there[:, 0], there.any(axis=1), alarms.sum(axis=(1, 2)) > there.sum(axis=1), strict=True
        )
    return [
        [f"{one:.1%}", f"{other:.1%}"]
        for one, other in zip(np.mean(found, 0), np.mean(theirs, 0), strict=True)
    ]


def eight_cities(seed: int, runs: int, risen: int, to: float) -> list[str]:
    """How often a rise from 5 a day in so many of eight regions gives just the one right signal."""
    chance, areas, right, theirs = np.random.default_rng(seed), regions(8), [], []
    for run in range(runs):
        rates = np.full((1, 8, 22), 5.0)
        rates[0, :risen, -1] = to
        counts = chance.poisson(rates)
        signals = [signal.area for _, signal in ours(Counts(counts, areas, seed=seed + run), 21)]
        right.append(signals == [areas[0] if risen == 1 else parent(areas[0])])
        alarms = episomer(np.append(counts[0], counts[0].sum(axis=0, keepdims=True), axis=0), 9)[:, -1]
        theirs.append(np.flatnonzero(alarms).tolist() == [0 if risen == 1 else 8])
    return [f"{np.mean(right):.1%}", f"{np.mean(theirs):.1%}"]
