"""`monitor train`: a model that passes no gate, and is assessed all the same."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import structlog

from monitor.detection.model import Model
from monitor.detection.targets import aim
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.learning.gate import look_swapped
from monitor.posts.post import Post
from monitor.progress import Ticker
from monitor.retraining.apart import Progress
from monitor.retraining.assessment import assessed
from monitor.retraining.exam import Exam, Paper
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import Seen, with_lineage, with_outside_teacher
from monitor.retraining.stores import Stores
from monitor.training.learn import learn

log = structlog.get_logger()

CHECKED_LABELS = 60


def train_by_hand(
    stores: Stores, task: Task, lessons: Sequence[Lesson], posts: Sequence[Post] = (), **options: Any
) -> Model:
    """Keeps the labels, makes the task's next version, and says how it compares with the one that served.

    `options` are those of `learn`. Raises UserError, and then keeps no label.
    """
    settings, pool, progress = stores.settings, [post.text for post in posts], _logged()
    stores.outside.ask(task, posts, progress)
    answers = stores.outside.answers(task, posts)
    some = lessons[:: 1 + len(lessons) // CHECKED_LABELS]
    if some and options.get("starter", True) and _look_swapped(Exam(settings, task, some, ())):
        log.warning(
            "The labels may be swapped: the starter's scores go against them. "
            "If they are, undo this with `monitor models rollback` and `monitor label --remove`."
        )
    exam = Exam(settings, task, lessons, pool if lessons else ())
    labels = [lesson.label for lesson in lessons]
    model, held_out = learn(
        settings, task, labels, pool, answers=answers, folds=exam.folds, progress=progress, **options
    )
    model = with_outside_teacher(model, settings, answers)
    paper, rival = exam.sit(model, held_out), _serving(stores, exam)
    model = with_lineage(model, Seen(tuned_on=exam.digests if model.adapter else []), made_by="train")
    if left_out := len(lessons) - stores.labels.submit(lessons):
        log.warning("Labels of deleted or aggregate-mode posts are not kept.", labels=left_out)
    model = stores.versions.release(assessed(exam, model, paper, rival))
    _say(stores, model)
    return model


def _look_swapped(exam: Exam) -> bool:
    with suppress(UserError):  # The task may have no starter.
        paper = exam.sit(exam.starter())
        judged = paper.label_scores > 0
        return look_swapped(
            paper.label_scores[judged], exam.classes[judged] != exam.negative, paper.threshold
        )
    return False


def _logged() -> Progress:
    ticker = Ticker()
    return lambda stage, done: log.info(stage, done=f"{done:.0%}") if ticker.due() else None


def _say(stores: Stores, model: Model) -> None:
    task, assessment = model.task, model.card["assessment"]
    if assessment["verdict"] == "worse":
        log.warning(assessment["sentence"], to_undo=f"monitor models rollback {task}")
    else:
        log.info(assessment["sentence"])
    if warning := aim(model, stores.settings).warning:
        log.warning(warning)
    if stores.registry.choice(task).pinned:
        log.warning(f"{model.name} does not serve yet: {stores.versions.held(task)}")


def _serving(stores: Stores, exam: Exam) -> tuple[str, Paper] | None:
    """None if the task has no model yet, or has changed so that its model no longer fits."""
    with suppress(UserError):
        version = stores.registry.line(exam.task.name)[0]
        model = stores.registry.load(exam.task.name, version) if version else exam.starter()
        if model.classes == exam.task.classes:
            return model.name, exam.sit(model, traffic=False)
    return None
