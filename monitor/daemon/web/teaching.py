"""What the page changes: labels, and which model serves. All of it blocks, and raises UserError."""

from typing import Any

import msgspec

from monitor.daemon.retraining import LEARNING
from monitor.daemon.stored_alerts import Stored, StoredAlerts
from monitor.daemon.web import asks
from monitor.daemon.worker import Worker
from monitor.errors import UserError
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson, read_lesson

Json = dict[str, Any]

_OFFERED_AT_ONCE = 10


class Teaching:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._tasks = worker.detector.tasks
        self._alerts = StoredAlerts(worker.state)
        self._learning = worker.web[LEARNING]
        self._desk = self._learning.desk

    def review(self, ask: asks.Review) -> Json:
        """The next posts to label, with their mentions but no scores, and the task's counts."""
        task = ask.among(self._tasks).name
        offers = self._learning.next_posts(task, _OFFERED_AT_ONCE, ask.skip)
        results = self._worker.detector.classify([offer.post.text for offer in offers], task)
        return self._desk.counts(task) | {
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
        if not self._desk.submit([lesson]):
            raise UserError("The post has been deleted, or is in aggregate mode, so no label of it is kept.")
        return self._desk.counts(lesson.task)

    def withdraw(self, ask: asks.Answer) -> Json:
        lesson = self._lesson(ask)
        self._desk.withdraw([lesson])
        return self._desk.counts(lesson.task)

    def models(self, ask: asks.OneTask) -> Json:
        task, detector = ask.among(self._tasks).name, self._worker.detector
        return {
            **self._desk.registry.describe(task),
            **self._desk.counts(task),
            "held": bool(self._desk.held(task)),
            "decisions": self._desk.registry.decisions(task),
            "threshold": detector.threshold(detector.models[task]),
            "retraining": self._worker.settings.retraining.enabled,
        }

    def change(self, ask: asks.Change) -> Json:
        task = ask.among(self._tasks).name
        if ask.action == "resume":
            self._desk.resume(task)
        elif ask.action == "pin":
            self._desk.pin(task, ask.version)
        else:
            self._desk.rollback(task, ask.version)
        return self.models(ask)

    def _lesson(self, ask: asks.Answer) -> Lesson:
        if ask.alert is None:
            return read_lesson(msgspec.json.encode(ask.message or {}), self._tasks)
        for stored in self._alerts.by_ids([ask.alert]):
            task = asks.OneTask(task=stored.alert["task"]).among(self._tasks)
            post = stored.alert["post"] | {"author": stored.author}
            message = {"task": task.name, "label": task.classes[-1], "origin": "correction", "post": post}
            return read_lesson(msgspec.json.encode(message), self._tasks)
        raise UserError("That alert is no longer stored: its post was deleted, or it has grown old.")


def marked_wrong(worker: Worker, stored: Stored) -> bool:
    """Whether the latest label of the alert's text, wherever it was given, is the negative class."""
    task, post = worker.detector.tasks.get(stored.alert["task"]), stored.alert["post"]
    if not task:
        return False
    digest = Lesson(task.name, Label(Post(post["id"], post["text"]), task.classes[-1])).digest
    latest = "SELECT message FROM labels WHERE task = ? AND digest = ? ORDER BY rowid DESC LIMIT 1"
    rows = worker.state.query(latest, [task.name, digest])
    return any(msgspec.json.decode(message)["label"] == task.classes[-1] for (message,) in rows)
