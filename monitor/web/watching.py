"""What the page shows: tasks, alerts, stories, and the verdicts on a text. All of it blocks."""

from typing import Any

from aiohttp import web

from monitor.delivery.export import write_alerts
from monitor.detection.task import ANY_OTHER, languages_of
from monitor.detection.titles import title_of
from monitor.detector import Detector
from monitor.facts.places import Place, full_name
from monitor.retraining.stores import Stores
from monitor.signals.terms import Terms
from monitor.store.alerts import Stored, StoredAlerts, language_of_alert
from monitor.store.state import State
from monitor.store.stories import StoredStories, Story
from monitor.store.triage import subject
from monitor.web import asks
from monitor.web.attachments import attachment

Json = dict[str, Any]

# static/feed.js takes a shorter page for the last.
PAGE = 50


class Watching:
    def __init__(self, state: State, detector: Detector, stores: Stores) -> None:
        self._settings = stores.settings
        self._detector = detector
        self._labels = stores.labels
        self._alerts = StoredAlerts(state, detector.tasks.values())
        self._stories = StoredStories(self._alerts)
        self._terms = Terms(detector.tasks)

    def tasks(self, ask: asks.Nothing) -> list[Json]:
        """A task's `languages` are those that it watches, and those that it has alerts in."""
        privacy, stored = self._settings.privacy, self._alerts.languages()
        return [
            {
                "name": task.name,
                "title": title_of(task.name),
                "description": task.description,
                "classes": task.classes,
                "keywords": list(task.keywords),
                "languages": sorted(
                    {*languages_of([task]), *(each for name, each in stored if name == task.name)}
                    - {ANY_OTHER}
                ),
                "aggregate": task.is_aggregate_among(privacy.aggregate_tasks),
                "aggregate_sources": privacy.aggregate_sources if task.health else (),
                "retention_days": privacy.retention_days,
            }
            for task in self._detector.tasks.values()
        ]

    def alerts(self, ask: asks.Alerts) -> list[Json]:
        """Newest first, without authors' hashes. Each counts under its `terms`; `term` is the first."""
        return list(map(self._shown, self._alerts.latest(ask.filter(), PAGE, ask.before)))

    def stories(self, ask: asks.Stories) -> list[Json]:
        found = self._stories.latest(ask.filter(), PAGE, ask.before, serious_first=ask.order == "serious")
        return list(map(self._told, found))

    def export(self, ask: asks.Export) -> web.Response:
        alerts = self._alerts.each(ask.filter())
        return attachment("alerts", ask.format, lambda file: write_alerts(file, ask.format, alerts))

    def counts(self, ask: asks.Nothing) -> list[Json]:
        """The stored alerts, by task, status and seriousness."""
        return [each._asdict() for each in self._alerts.counts()]

    def judge(self, ask: asks.Text) -> Json:
        """The text's language, the tasks that skip it for that, and a result for each that judges it.

        Nothing is stored or counted.
        """
        detector = self._detector
        language = detector.language(ask.text)
        (results,) = detector.detect([ask.text])
        return {
            "lang": language,
            "skipped": [name for name, task in detector.tasks.items() if not task.covers(language)],
            "results": [
                result.to_json()
                | {"views": result.views, "where": result.place and full_name(result.place)}
                | {"threshold": detector.threshold(detector.model_for(result.task, result.language))}
                for result in results
            ],
        }

    def _told(self, story: Story) -> Json:
        """The alert that stands for it, with what its copies add."""
        return self._shown(story.shown) | {
            "subject": story.id,
            "rank": story.rank,
            "count": story.count,
            "statuses": story.statuses,
            "first": story.first.alert,
            "latest": story.latest.alert,
            "tolls": story.tolls,
        }

    def _shown(self, stored: Stored) -> Json:
        alert = stored.alert
        task, text = self._detector.tasks.get(alert["task"]), alert["post"]["text"]
        terms = self._terms.of(
            alert["task"], text, ((at["concept"], at.get("term")) for at in alert["evidence"])
        )
        return {
            "cursor": stored.cursor,
            "alert": alert,
            "lang": language_of_alert(alert),
            "subject": subject(alert["task"], alert["id"]),
            "where": full_name(Place.from_json(alert["place"])) if "place" in alert else None,
            "status": stored.triage.status,
            "history": stored.history,
            "term": terms[0] if terms else None,
            "terms": terms,
            "wrong": bool(task and self._labels.class_of(task.name, text) == task.classes[-1]),
        }
