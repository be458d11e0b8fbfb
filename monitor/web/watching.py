"""What the page shows: tasks, alerts, and the verdicts on a text. All of it blocks."""

import math
from dataclasses import replace
from typing import Any

from monitor.detection.titles import title_of
from monitor.detector import Detector
from monitor.retraining.stores import Stores
from monitor.signals.terms import Terms
from monitor.signals.trends import Trends
from monitor.store.alerts import Filter, Stored, StoredAlerts
from monitor.store.state import State
from monitor.web import asks

Json = dict[str, Any]

# static/feed.js takes a shorter page for the last.
PAGE = 50
MAX_BEHIND_A_POINT = 1000


class Watching:
    def __init__(self, state: State, detector: Detector, stores: Stores) -> None:
        self._settings = settings = stores.settings
        self._detector = detector
        self._labels = stores.labels
        self._alerts = StoredAlerts(state)
        self._trends = Trends(state, settings.signals)
        self._terms = Terms(detector.tasks)

    def tasks(self, ask: asks.Nothing) -> list[Json]:
        privacy = self._settings.privacy
        return [
            {
                "name": task.name,
                "title": title_of(task.name),
                "description": task.description,
                "classes": task.classes,
                "keywords": list(task.keywords),
                "aggregate": task.is_aggregate_among(privacy.aggregate_tasks),
                "aggregate_sources": privacy.aggregate_sources if task.health else (),
                "retention_days": privacy.retention_days,
            }
            for task in self._detector.tasks.values()
        ]

    def alerts(self, ask: asks.Alerts) -> list[Json]:
        """Newest first, without authors' hashes. Each counts under its `terms`; `term` is the first."""
        return [self._shown(each) for each in self._find(ask)]

    def judge(self, ask: asks.Text) -> list[Json]:
        """A result for each task whose keyword the text holds. Nothing is stored or counted."""
        detector = self._detector
        (results,) = detector.detect([ask.text])
        return [
            result.to_json()
            | {"views": result.views, "threshold": detector.threshold(detector.models[result.task])}
            for result in results
        ]

    def _shown(self, stored: Stored) -> Json:
        alert = stored.alert
        task, text = self._detector.tasks.get(alert["task"]), alert["post"]["text"]
        terms = self._terms.of(
            alert["task"], text, ((at["concept"], at.get("term")) for at in alert["evidence"])
        )
        return {
            "cursor": stored.cursor,
            "alert": alert,
            "term": terms[0] if terms else None,
            "terms": terms,
            "wrong": bool(task and self._labels.class_of(task.name, text) == task.classes[-1]),
        }

    def _find(self, ask: asks.Alerts) -> list[Stored]:
        if ask.ids is not None:
            return self._alerts.by_ids(ask.ids.split(","))
        if ask.task and ask.term and ask.start is not None and ask.end is not None:
            counted = self._trends.alert_ids(ask.task, ask.term, ask.start, ask.end, MAX_BEHIND_A_POINT)
            return self._alerts.latest(Filter(ids=counted), PAGE, ask.before)
        only = Filter(ask.task, ask.term, ask.text, ask.start, ask.end)
        found = self._alerts.latest(only, PAGE, ask.before)
        if ask.term:
            # "Two killed in the quake" counts under earthquake, though its evidence is the harm.
            for task in self._detector.tasks:
                counted = self._trends.alert_ids(task, ask.term.lower(), 0, math.inf, MAX_BEHIND_A_POINT)
                found += self._alerts.latest(replace(only, term=None, ids=counted), PAGE, ask.before)
        by_cursor = {each.cursor: each for each in found}
        return [by_cursor[cursor] for cursor in sorted(by_cursor, reverse=True)[:PAGE]]
