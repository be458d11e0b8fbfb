"""What the page changes: labels, and which model serves. All of it blocks, and raises UserError."""

from typing import Any

import msgspec

from monitor.errors import UserError
from monitor.retraining.learner import Learner
from monitor.retraining.lessons import Lesson, read_lesson
from monitor.store.alerts import StoredAlerts
from monitor.store.state import State
from monitor.web import asks

Json = dict[str, Any]

_OFFERED_AT_ONCE = 10


class Teaching:
    def __init__(self, state: State, learner: Learner) -> None:
        self._alerts = StoredAlerts(state)
        self._learner = learner
        self._detector = learner.detector
        self._tasks = learner.detector.tasks
        self._stores = learner.stores

    def review(self, ask: asks.Review) -> Json:
        """The next posts to label, with their mentions but no scores, and the task's counts."""
        task = self._served(ask)
        offers = self._learner.next_posts(task, _OFFERED_AT_ONCE, ask.skip)
        results = self._detector.classify([offer.post.text for offer in offers], task)
        return self._stores.counts(task) | {
            "offers": [
                {
                    "post": offer.post.to_dict(),
                    "origin": offer.origin,
                    "evidence": [each.to_json() | {"score": None} for each in result.evidence],
                }
                for offer, result in zip(offers, results, strict=True)
            ]
        }

    def label(self, ask: asks.Answer) -> Json:
        lesson = self._lesson(ask)
        if not self._stores.labels.submit([lesson]):
            raise UserError("The post has been deleted, or is in aggregate mode, so no label of it is kept.")
        return self._stores.counts(lesson.task)

    def withdraw(self, ask: asks.Answer) -> Json:
        lesson = self._lesson(ask)
        self._stores.withdraw([lesson])
        return self._stores.counts(lesson.task)

    def models(self, ask: asks.OneTask) -> Json:
        task, detector = self._served(ask), self._detector
        problem = self._learner.serving.problems.get(task)
        return {
            **self._stores.registry.describe(task, detector.models[task].version if problem else None),
            **self._stores.counts(task),
            "problem": problem,
            "held": bool(self._stores.versions.held(task)),
            "decisions": self._stores.registry.decisions(task),
            "threshold": detector.threshold(detector.models[task]),
            "retraining": self._stores.settings.retraining.enabled,
        }

    def change(self, ask: asks.Change) -> Json:
        task = ask.among(self._tasks).name
        if ask.action == "resume":
            self._stores.versions.resume(task)
        elif ask.action == "pin":
            self._stores.versions.pin(task, ask.version)
        else:
            self._stores.versions.rollback(task, ask.version)
        return self.models(ask)

    def _served(self, ask: asks.OneTask) -> str:
        if (task := ask.among(self._tasks).name) not in self._detector.models:
            raise UserError("This worker is still loading its models. Try again once it is ready.")
        return task

    def _lesson(self, ask: asks.Answer) -> Lesson:
        if ask.alert is None:
            return read_lesson(msgspec.json.encode(ask.message or {}), self._tasks)
        for stored in self._alerts.by_ids([ask.alert]):
            task = asks.OneTask(task=stored.alert["task"]).among(self._tasks)
            post = stored.alert["post"] | {"author": stored.author}
            message = {"task": task.name, "label": task.classes[-1], "origin": "correction", "post": post}
            return read_lesson(msgspec.json.encode(message), self._tasks)
        raise UserError("That alert is no longer stored: its post was deleted, or it has grown old.")
