"""What the page shows: tasks, alerts, trends and signals, and the verdicts on a text. All of it blocks."""

from typing import Any

from monitor.daemon.signals.trends import Trends
from monitor.daemon.stored_alerts import Filter, Stored, StoredAlerts
from monitor.daemon.web import asks
from monitor.daemon.web.teaching import marked_wrong
from monitor.daemon.worker import Worker
from monitor.signals.history import MINUTES

Json = dict[str, Any]

# static/feed.js takes a shorter page for the last.
PAGE = 50
MAX_BEHIND_A_POINT = 1000
TERM_DAYS = 21


class Watching:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._alerts = StoredAlerts(worker.state)
        self._trends = Trends(worker.state, worker.settings.signals)
        burst = max(bin for bin in range(1, worker.settings.signals.burst_minutes + 1) if MINUTES % bin == 0)
        # Each span's length in days, and its bins' in minutes.
        self._spans = {
            "weeks": (56, MINUTES),
            "days": (TERM_DAYS, MINUTES),
            "hours": (2, 60),
            "minutes": (60 * burst / MINUTES, burst),
        }

    def tasks(self, ask: asks.Nothing) -> list[Json]:
        privacy = self._worker.settings.privacy
        return [
            {
                "name": task.name,
                "description": task.description,
                "classes": task.classes,
                "keywords": list(task.keywords),
                "aggregate": task.name in privacy.aggregate_tasks,
                "aggregate_sources": privacy.aggregate_sources if task.health else (),
                "retention_days": privacy.retention_days,
            }
            for task in self._worker.detector.tasks.values()
        ]

    def alerts(self, ask: asks.Alerts) -> list[Json]:
        """Newest first, without their authors' hashes."""
        return [
            {"cursor": each.cursor, "alert": each.alert, "wrong": marked_wrong(self._worker, each)}
            for each in self._find(ask)
        ]

    def signals(self, ask: asks.AnyTask) -> list[Json]:
        return _without_examples(self._trends.signals(ask.task, limit=20))

    def trends(self, ask: asks.Trend) -> Json:
        """The terms, and the trend of the one asked for, or else of the first."""
        terms = self._trends.terms(ask.task, TERM_DAYS)
        task, term = ask.of or ask.task, ask.term
        if not (task and term):
            if not terms:
                return {"terms": [], "trend": None}
            task, term = terms[0]["task"], terms[0]["term"]
        trend = self._trends.trend(task, term, *self._spans[ask.span], ask.end)
        return {"terms": terms, "trend": trend | {"signals": _without_examples(trend["signals"])}}

    def judge(self, ask: asks.Text) -> list[Json]:
        """A result for each task whose keyword the text holds. Nothing is stored or counted."""
        detector = self._worker.detector
        (results,) = detector.detect([ask.text])
        return [
            result.to_json()
            | {"views": result.views, "threshold": detector.threshold(detector.models[result.task])}
            for result in results
        ]

    def _find(self, ask: asks.Alerts) -> list[Stored]:
        if ask.ids is not None:
            return self._alerts.by_ids(ask.ids.split(","))
        if ask.task and ask.term and ask.start is not None and ask.end is not None:
            counted = self._trends.alert_ids(ask.task, ask.term, ask.start, ask.end, MAX_BEHIND_A_POINT)
            found = self._alerts.by_ids(counted)
            return [each for each in found if ask.before is None or each.cursor < ask.before][:PAGE]
        return self._alerts.latest(Filter(ask.task, ask.term, ask.text, ask.start, ask.end), PAGE, ask.before)


def _without_examples(signals: list[Json]) -> list[Json]:
    return [{key: value for key, value in signal.items() if key != "examples"} for signal in signals]
