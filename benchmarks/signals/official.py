"""Real counts of posts against official counts of cases: flu in France by day, dengue in Brazil by week.

A season is a year from the yearly low. Its epidemic is the weeks around its peak that stand above a quarter
of the way from its lowest week to that peak. A signal finds the onset if it comes between four weeks before
it and the peak. It is false if no week that high is under way or follows within four weeks.
"""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.signals.streams import SETTINGS, Counts, episomer, ours, starts
from monitor.settings.signals import SignalSettings
from monitor.signals.history import DAY

LEAD_WEEKS = 4
ROWS = [
    "Onsets found",
    "Found by two weeks after the onset",
    "Mean weeks after it, where both found it",
    "False signals",
]
# Dengue's seasons count only where the peak has this many cases, and four times the season's median.
FEWEST_CASES = 20


class Score(NamedTuple):
    """`delays` has the weeks from each onset to its first signal, NaN if there was none."""

    delays: list[float]
    false: int


def score(signals: np.ndarray, cases: np.ndarray, seasons: np.ndarray, week: int, prominence: float) -> Score:
    """All have a place for each step of time, and `week` steps make a week. Season -1 is not scored."""
    delays, excused, lead = [], seasons < 0, LEAD_WEEKS * week
    for season in np.unique(seasons[seasons >= 0]):
        steps = np.flatnonzero(seasons == season)
        low, peak = np.nanmin(cases[steps]), steps[np.nanargmax(cases[steps])]
        if cases[peak] < max(FEWEST_CASES, prominence * np.nanmedian(cases[steps])):
            continue
        high = cases > low + (cases[peak] - low) / 4
        onset = np.flatnonzero(~high[:peak]).max(initial=-1) + 1
        for step in steps[high[steps]]:
            excused[max(step - lead, 0) : step + 1] = True
        found = np.flatnonzero(signals[max(onset - lead, 0) : peak + week]) + max(onset - lead, 0)
        delays.append((found[0] - onset) / week if len(found) else np.nan)
    return Score(delays, int((signals & ~excused).sum()))


def compare(both: list[tuple[Score, Score]]) -> list[list[str]]:
    """The figures of `ROWS`."""
    delays = np.array([np.concatenate([each[method].delays for each in both]) for method in (0, 1)])
    shared = delays[:, ~np.isnan(delays).any(axis=0)]
    return [
        [f"{(~np.isnan(own)).sum()} of {len(own)}" for own in delays],
        [str((own <= 2).sum()) for own in delays],
        [f"{own.mean():+.1f}" if len(own) else "-" for own in shared],
        [str(sum(each[method].false for each in both)) for method in (0, 1)],
    ]


def _signalled(counts: np.ndarray, posts: np.ndarray | None, settings: SignalSettings) -> np.ndarray:
    signals = np.zeros(counts.shape, bool)
    for series, signal in ours(Counts(counts[:, None], np.zeros(1, int), posts), 0, settings):
        signals[series, int(signal.at // DAY)] = True
    return signals


def flu(data: Path, tuning: bool) -> list[list[str]]:
    """Two control words stand for the traffic. The seasons up to July 2024 are those for tuning."""
    rows = [json.loads(line) for line in (data / "counts_bluesky_flu_fr.jsonl").read_text().splitlines()]
    dates = np.array([row["date"] for row in rows], "datetime64[D]")
    days, every = (dates - dates[0]).astype(int), np.arange(dates[0], dates[-1] + 1)
    counts, posts, cases = np.zeros(len(every), int), *np.full((2, len(every)), np.nan)
    counts[days] = [row["grippe"] for row in rows]
    posts[days] = [row["travail"] + row["matin"] for row in rows]
    known = [(day, row["official_week"]) for day, row in zip(days, rows, strict=True) if row["official_week"]]
    cases = np.interp(np.arange(len(every)), *zip(*known, strict=True))
    seasons = (every.astype("datetime64[M]").astype(int) - 7) // 12
    seasons[(every >= np.datetime64("2024-08-01")) == tuning] = -1
    methods = _signalled(counts[None], posts, SETTINGS)[0], starts(episomer(counts))
    return compare([tuple(score(signals, cases, seasons, 7, 1) for signals in methods)])


def dengue(data: Path, tuning: bool) -> list[list[str]]:
    """Both methods take a week for a day, and each city for a series by itself.

    Three cities in ten, by their name's hash, are those for tuning.
    """
    rows = [json.loads(line) for line in (data / "counts_dengue_brazil.jsonl").read_text().splitlines()]
    weeks = max((row["weeks"] for row in rows), key=len)
    rows = [row for row in rows if row["weeks"] == weeks]
    counts = np.array([row["tweets"] for row in rows])
    seasons = np.array([int(week[:4]) + (int(week[5:]) >= 40) for week in weeks])
    seasons[(seasons == seasons[0]) | (seasons == seasons[-1])] = -1
    weekly = SignalSettings(false_signals_a_week=7 * SETTINGS.false_signals_a_week)
    methods = _signalled(counts, None, weekly), starts(episomer(counts, len(rows)))

    def scores() -> Iterator[tuple[Score, ...]]:
        for city, row in enumerate(rows):
            if (zlib.crc32(row["id"].encode()) % 10 < 3) == tuning:
                yield tuple(score(each[city], np.array(row["den"], float), seasons, 1, 4) for each in methods)

    return compare(list(scores()))
