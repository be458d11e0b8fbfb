"""News and earthquakes, with the starter models' verdicts on real posts and simulated timing."""

import numpy as np

from benchmarks.signals.streams import Counts, episomer, ours
from monitor.posts.copies import Originals, fingerprint
from monitor.signals.areas import WORLD, area_number, parent
from monitor.signals.counting import DOUBTFUL
from monitor.signals.history import DAY
from monitor.signals.kinds import BURST
from monitor.signals.statistics.alarms import Reports

WARM_UP = 21
CALIFORNIA = area_number("US-CA")


def last_day(
    seed: int, posts: list[dict], reports_a_day: float, cases: float, others: float, runs: int
) -> list[str]:
    """The share of runs with a signal on a day when real cases and other mentions grow by these factors."""
    chance, found = np.random.default_rng(seed), []
    label, positive, score = (
        np.array([post[key] for post in posts]) for key in ("label", "positive", "score")
    )
    rates = np.full((WARM_UP + 1, len(posts)), reports_a_day / positive.sum())
    rates[-1] *= np.where(label == 1, cases, others)
    for run in range(runs):
        reports, doubts = (
            chance.poisson(rates @ kind) for kind in (positive, ~positive & (score >= DOUBTFUL))
        )
        counts = Counts(reports[None, None], np.zeros(1, int), doubts=doubts[None], seed=seed + run)
        found.append([bool(ours(counts, WARM_UP)), episomer(reports)[-1]])
    return [f"{share:.1%}" for share in np.mean(found, axis=0)]


def quake(seed: int, posts: list[dict], place: str, runs: int) -> list[str]:
    """Posts on it start at noon, and reach 20 a minute after 30 s. Five reports a day are usual.

    `place` is "named" if all name California, "own" if each has the place found in it, and else "none".
    """
    chance, delays, there = np.random.default_rng(seed), [], []
    noon = (WARM_UP + 0.5) * DAY
    for run in range(runs):
        seconds = np.sort(chance.uniform(0, 300, chance.poisson(100)))
        seconds = seconds[chance.random(len(seconds)) < seconds / 30]
        seen, kept = Originals(), []
        for at, post in zip(noon + seconds, chance.permutation(posts), strict=False):
            area = {"named": CALIFORNIA, "own": area_number(post["place"]), "none": WORLD}[place]
            mark = fingerprint(post["text"])
            if "earthquake" in post["terms"] and (area or post["positive"]) and mark not in seen:
                seen.add(mark)
                kept.append((at, area))
        extra = Reports(np.array([at for at, _ in kept]), np.array([area for _, area in kept], int))
        areas = np.unique([WORLD, *extra.areas, *parent(extra.areas)])
        usual = chance.poisson(5 * (areas == WORLD)[None, :, None], (1, len(areas), WARM_UP + 1))
        signals = ours(Counts(usual, areas, seed=seed + run, extra=extra), WARM_UP)
        bursts = [signal for _, signal in signals if signal.kind == BURST and signal.at >= noon]
        delays.append(bursts[0].at - noon if bursts else np.inf)
        there.append([signal.area for signal in bursts] == [CALIFORNIA])
    return [f"{np.mean(np.array(delays) <= 120):.1%}", f"{np.median(delays):.0f} s", f"{np.mean(there):.1%}"]
