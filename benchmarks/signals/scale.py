"""The time of a search and of the page's views, on a state with very many series."""

import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.signals.streams import CYCLE, SETTINGS, WEEK, Counts, regions
from monitor.signals import counts, raising
from monitor.signals.history import DAY, LOOKBACK_DAYS, MINUTES
from monitor.store.state import State
from monitor.web.trends import Charts, MapAsk, SignalsAsk, TrendAsk

FIRST, DAYS = 20_000, 90
LAST = FIRST + DAYS - 1


def fill(state: State, terms: int, areas: np.ndarray) -> None:
    """Daily counts as a worker would have stored them. Only the last two days have their single reports."""
    chance = np.random.default_rng(0)
    with state.transaction() as db:
        for day in range(FIRST, LAST + 1):
            crowd = np.linspace(1, 24, 24) * 1e6
            db.execute(
                "INSERT INTO signal_traffic VALUES (?, ?, 2e9, ?)",
                [day, (CYCLE * 24e6).tobytes(), crowd.tobytes()],
            )
            db.execute("INSERT INTO signal_models VALUES ('phm', ?, 'model', ?)", [day, day * DAY])
        db.execute("INSERT INTO signal_minutes VALUES (?, '')", [(LAST + 1) * MINUTES - 1])
        for term in range(terms):
            rates = np.exp(chance.uniform(np.log(0.1), np.log(50), (1, len(areas), 1)))
            drawn = Counts(chance.poisson(rates * np.resize(WEEK, DAYS)), areas, seed=term)
            history = drawn.history(drawn.reports, np.zeros((1, DAYS)))
            for day, reports in enumerate(history.reports[:, LOOKBACK_DAYS:].T, FIRST):
                db.execute(
                    "INSERT INTO signal_days VALUES ('phm', ?1, ?2, ?3, ?3, NULL, ?4, zeroblob(1000), 0)",
                    [str(term), day, reports[0], day == LAST],
                )
                own = np.column_stack([history.area, reports, reports])[(reports > 0) | (history.area == 0)]
                counts.store_areas(db, "phm", str(term), day, own, private=False)
            for day in (DAYS - 2, DAYS - 1):
                times, where = drawn.times(0, day)
                db.executemany(
                    "INSERT INTO signal_reports (task, term, at, counted, area) VALUES ('phm', ?, ?, 1, ?)",
                    [
                        (str(term), *row)
                        for row in zip((times + FIRST * DAY).tolist(), where.tolist(), strict=True)
                    ],
                )
        for day in range(FIRST, LAST + 1):
            counts.add_up(db, "phm", day)


def measure(terms: int, areas: int) -> dict[str, str]:
    """Times are the processor's. Each view is asked for twice, and the second time counts."""

    def timed(job: Callable[[], object]) -> float:
        began = time.process_time()
        job()
        return time.process_time() - began

    def search() -> None:
        with state.transaction() as db:
            while raising.catch_up(db, SETTINGS, leader=True):
                pass

    with tempfile.TemporaryDirectory() as folder:
        state = State(Path(folder))
        fill(state, terms, regions(areas))
        found = {"A search of every series": f"{timed(search):.2f} s"}
        charts = Charts(state, SETTINGS)
        assert charts.trends(TrendAsk())["trend"]["points"][-1]["limit"]
        assert charts.map(MapAsk())["areas"][0]["expected"]
        views = {
            "Signals": lambda: charts.signals(SignalsAsk()),
            "A trend of 8 weeks": lambda: charts.trends(TrendAsk(span="weeks")),
            "A region's trend of 8 weeks": lambda: charts.trends(_Coded(span="weeks", place="AA-1")),
            "A trend by the hour": lambda: charts.trends(TrendAsk(span="hours")),
            "The map of a day, all terms": lambda: charts.map(MapAsk(seconds=DAY)),
            "The map of 8 weeks, all terms": lambda: charts.map(MapAsk(seconds=56 * DAY)),
            "The map of a week, one term": lambda: charts.map(MapAsk(term="0")),
        }
        found |= {name: f"{[timed(view), timed(view)][1] * 1000:.0f} ms" for name, view in views.items()}
    return found | {"Peak memory": f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"}


class _Coded(TrendAsk):
    """The regions here are made up, so the gazetteer would refuse them."""

    def code(self) -> str:
        return self.place or ""
