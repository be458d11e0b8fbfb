"""The page's labels: posts to review, answers, and the list of labels. It blocks, and raises UserError."""

from dataclasses import replace
from typing import Annotated, Any

import msgspec
from pydantic import Field

from monitor.concepts.folding import bare, fold
from monitor.errors import UserError
from monitor.posts.post import Post
from monitor.retraining.doubts import Doubts
from monitor.retraining.learner import Learner
from monitor.retraining.lessons import Lesson, read_lesson
from monitor.store.alerts import StoredAlerts
from monitor.store.state import State
from monitor.web import asks

Json = dict[str, Any]

PAGE = 50
_OFFERED_AT_ONCE = 10
_DOUBTED_AT_ONCE = 3
# A person is waiting, so the model reads no more labels than this for one request.
_READ_AT_ONCE = 50


class Review(asks.OneTask):
    skip: Annotated[tuple[str, ...], Field(max_length=2000)] = ()


class Answer(asks.Nothing):
    """A message for the `labels` topic, or the id of an alert that is wrong. `step` names it for undoing."""

    message: dict[str, Any] | None = None
    alert: asks.Words | None = None
    step: asks.Words = ""


class Search(asks.OneTask):
    words: asks.Words = ""
    label: asks.Words | None = None
    doubted: bool = False
    start: Annotated[int, Field(ge=0)] = 0


class Labelling:
    def __init__(self, state: State, learner: Learner) -> None:
        self._alerts = StoredAlerts(state)
        self._learner = learner
        self._detector = learner.detector
        self._stores = learner.stores
        self._doubts = Doubts(learner.detector)

    def review(self, ask: Review) -> Json:
        """The next posts to label, with their mentions but no scores. Doubted labels come first."""
        task = ask.served(self._detector).name
        doubted = self._doubts.among(task, self._stores.labels.of(task), _READ_AT_ONCE).lessons
        again = [lesson for lesson in doubted if lesson.label.post.id not in ask.skip][:_DOUBTED_AT_ONCE]
        offers = [(lesson.label.post, lesson.origin, lesson.label.label) for lesson in again]
        fresh = self._learner.next_posts(task, _OFFERED_AT_ONCE, ask.skip)
        shown = [*offers, *((offer.post, offer.origin, None) for offer in fresh)]
        posts = [post for post, _, _ in shown]
        results = self._detector.classify([post.text for post in posts], task, [post.lang for post in posts])
        return self._totals(task) | {
            "offers": [
                {
                    "post": post.to_dict(),
                    "lang": self._language(post),
                    "origin": origin,
                    "was": was,
                    "evidence": [each.to_json() | {"score": None} for each in result.evidence],
                }
                for (post, origin, was), result in zip(shown, results, strict=True)
            ]
        }

    def search(self, ask: Search) -> Json:
        """A page of the labels that match, newest first, each as the message that would give it again."""
        task = ask.served(self._detector).name
        lessons = self._stores.labels.of(task)
        doubted, unread = self._doubts.among(task, lessons, _READ_AT_ONCE)
        words = bare(fold(ask.words)).split()
        found = [
            lesson
            for lesson in reversed(doubted if ask.doubted else lessons)
            if ask.label in (None, lesson.label.label) and _holds(lesson.label.post.text, words)
        ]
        in_doubt = {lesson.digest for lesson in doubted}
        shown = [
            {
                "message": msgspec.Raw(lesson.to_json()),
                "lang": self._language(lesson.label.post),
                "doubted": lesson.digest in in_doubt,
            }
            for lesson in found[ask.start : ask.start + PAGE]
        ]
        totals = {"labels": len(lessons), "found": len(found), "doubted": len(doubted), "unread": unread}
        return totals | {"shown": shown}

    def label(self, ask: Answer) -> Json:
        lesson = self._lesson(ask)
        if not self._stores.labels.submit([lesson]):
            raise UserError("The post has been deleted, or is in aggregate mode, so no label of it is kept.")
        return self._totals(lesson.task)

    def withdraw(self, ask: Answer) -> Json:
        """Takes back one step, after which the post's earlier label stands. With no step, every label."""
        lesson, labels = self._lesson(ask), self._stores.labels
        if not lesson.step:
            self._stores.withdraw([lesson])
            return self._totals(lesson.task)
        was_here = labels.undo(lesson)
        if ask.alert and not was_here and labels.class_of(lesson.task, lesson.label.post.text):
            raise UserError("This post got its label elsewhere. Change it under Teach, in Labels.")
        return self._totals(lesson.task)

    def _language(self, post: Post) -> str:
        return self._detector.language(post.text, post.lang)

    def _totals(self, task: str) -> Json:
        return {**self._stores.counts(task), "rounds": self._learner.rounds.status(task)["sentence"]}

    def _lesson(self, ask: Answer) -> Lesson:
        message, step = (
            (ask.message or {}, ask.step) if ask.alert is None else (self._mark(ask.alert), "mark")
        )
        return replace(read_lesson(msgspec.json.encode(message), self._detector.tasks), step=step)

    def _mark(self, alert: str) -> Json:
        """The model raised the alert, so it would doubt every such label."""
        for stored in self._alerts.by_ids([alert]):
            task = asks.OneTask(task=stored.alert["task"]).among(self._detector.tasks)
            post = stored.alert["post"] | {"author": stored.author}
            label = {"label": task.classes[-1], "origin": "correction", "checked": True}
            return label | {"task": task.name, "post": post}
        raise UserError("That alert is no longer stored: its post was deleted, or it has grown old.")


def _holds(text: str, words: list[str]) -> bool:
    return not words or all(map(bare(fold(text)).__contains__, words))
