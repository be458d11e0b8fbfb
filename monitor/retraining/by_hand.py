"""`monitor train`: a model that passes no gate, and is assessed all the same."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import structlog

from monitor.detection.model import Model
from monitor.detection.targets import aim
from monitor.detection.task import Task
from monitor.encoder.spec import EncoderSpec
from monitor.errors import UserError
from monitor.learning.gate import look_swapped
from monitor.posts.post import Post
from monitor.progress import Ticker
from monitor.retraining.apart import Progress
from monitor.retraining.assessment import assessed
from monitor.retraining.exam import Exam, Paper, detector_for
from monitor.retraining.joining import in_part, joined
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import Seen, with_lineage, with_outside_teacher
from monitor.retraining.shares import Share, share_out
from monitor.retraining.stores import Stores
from monitor.training.learn import learn
from monitor.training.parts import Part

log = structlog.get_logger()

CHECKED_LABELS = 60
# Beside more in other languages, so few labels are likely strays, and must not replace a model.
FEWEST_OF_A_PART = 10


def train_by_hand(
    stores: Stores, task: Task, lessons: Sequence[Lesson], posts: Sequence[Post] = (), **options: Any
) -> Model:
    """Keeps the labels, makes the task's next version, and says how it compares with the one that served.

    `options` are those of `learn`. Raises UserError, and then keeps no label.
    """
    shares, left_out = share_out(task, _encoder(stores, task), lessons, posts)
    watched = sum(len(share.lessons) for share in shares)
    if left_out and watched < min(FEWEST_OF_A_PART, len(lessons) - watched):
        raise UserError(left_out)
    if left_out:
        log.warning(left_out)
    serving = _serving(stores, task)
    trained, failures = {}, {}
    for share in _worth_training(task, shares, serving):
        try:
            trained[share.part] = _train(stores, task, share, serving, options)
        except UserError as error:
            failures[share.part] = error
    for part, failure in failures.items():
        if not trained:
            raise failure
        log.warning(in_part(task, part, f"The model stays as it was. {failure}"))
    if not_kept := len(lessons) - stores.labels.submit(lessons):
        log.warning("Labels of deleted or aggregate-mode posts are not kept.", labels=not_kept)
    model = stores.versions.release(joined(task, trained, serving or _starter(stores, task), lessons))
    _say(stores, task, model, trained)
    return model


def _worth_training(task: Task, shares: Sequence[Share], serving: Model | None) -> list[Share]:
    """Given labels, a part that got none stays as it was, unless it has never learned and can borrow some."""
    most = max(len(share.lessons) for share in shares)
    if not most:
        return [share for share in shares if share.posts] or [shares[0]]
    chosen = []
    for share in shares:
        is_first = share.borrowed and not (serving and share.part.of(task, serving))
        if is_first or len(share.lessons) >= min(most, FEWEST_OF_A_PART):
            chosen.append(share)
        elif count := len(share.lessons):
            why = f"it takes {FEWEST_OF_A_PART} labels and got {count}, which are kept for later rounds"
            log.warning(in_part(task, share.part, f"The model stays as it was, as {why}."))
    return chosen


def _train(
    stores: Stores, task: Task, share: Share, serving: Model | None, options: Mapping[str, Any]
) -> Model:
    settings, lessons, part, progress = stores.settings, share.lessons, share.part, _logged()
    stores.outside.ask(task, share.posts, progress)
    answers = stores.outside.answers(task, share.posts)
    some = lessons[:: 1 + len(lessons) // CHECKED_LABELS]
    if some and options.get("starter", True) and _look_swapped(stores, Exam(settings, task, some, part=part)):
        doubt = in_part(task, part, "The labels may be swapped: the starter's scores go against them.")
        log.warning(
            f"{doubt} If they are, undo this with `monitor models rollback` and `monitor label --remove`."
        )
    exam = Exam(settings, task, lessons, share.posts if lessons else (), part=part)
    given = {"part": part, "borrowed": share.borrowed, "answers": answers, "folds": exam.folds, **options}
    model, held_out = learn(settings, task, share.labels, share.posts, progress=progress, **given)
    model = with_outside_teacher(model, settings, answers, share.posts)
    paper, rival = exam.sit(model, held_out), _rival(exam, serving)
    model = with_lineage(model, Seen(tuned_on=exam.digests if model.adapter else []), made_by="train")
    return assessed(exam, model, paper, rival)


def _look_swapped(stores: Stores, exam: Exam) -> bool:
    if not (starter := _starter(stores, exam.task)):
        return False
    paper = exam.sit(exam.part_of(starter))
    judged = paper.label_scores > 0
    return look_swapped(paper.label_scores[judged], exam.classes[judged] != exam.negative, paper.threshold)


def _logged() -> Progress:
    ticker = Ticker()
    return lambda stage, done: log.info(stage, done=f"{done:.0%}") if ticker.due() else None


def _say(stores: Stores, task: Task, model: Model, trained: Mapping[Part, Model]) -> None:
    assessment = model.card["assessment"]
    if assessment["verdict"] == "worse":
        log.warning(assessment["sentence"], to_undo=f"monitor models rollback {task.name}")
    else:
        log.info(assessment["sentence"])
    for part in trained:
        if warning := aim(part.of(task, model) or model, stores.settings).warning:
            log.warning(in_part(task, part, warning))
    if stores.registry.choice(task.name).pinned:
        log.warning(f"{model.name} does not serve yet: {stores.versions.held(task.name)}")


def _encoder(stores: Stores, task: Task) -> EncoderSpec | None:
    """The configured one, if it has a say in which parts the model has."""
    featurizer = detector_for(stores.settings, task).featurizer if task.multilingual else None
    return featurizer.encoder.spec if featurizer else None


def _starter(stores: Stores, task: Task) -> Model | None:
    with suppress(UserError):  # The task may have none.
        return detector_for(stores.settings, task).starter(task.name)
    return None


def _serving(stores: Stores, task: Task) -> Model | None:
    """None if the task has no model yet, or has changed so that its model no longer fits."""
    with suppress(UserError):
        if not (version := stores.registry.line(task.name)[0]):
            return _starter(stores, task)
        model = stores.registry.load(task.name, version)
        detector_for(stores.settings.model_copy(update={"fast": True}), task).activate(model)
        return model
    return None


def _rival(exam: Exam, serving: Model | None) -> tuple[str, Paper] | None:
    with suppress(UserError):
        return (serving.name, exam.sit(exam.part_of(serving), traffic=False)) if serving else None
    return None
