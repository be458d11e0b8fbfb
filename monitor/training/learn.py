"""From labels, unlabelled posts or both to a model, by the task's method."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import structlog

from monitor.detection.model import Model
from monitor.detection.task import Task
from monitor.encoder.spec import MULTILINGUAL
from monitor.errors import UserError
from monitor.learning.bags import Mask
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.settings import Settings
from monitor.settings.encoder import DEFAULT_ENCODER
from monitor.training import fitting
from monitor.training.course import Course, example_of
from monitor.training.examples import Example, own_examples, shipped_examples
from monitor.training.fitting import Learned
from monitor.training.languages import LanguageFinder
from monitor.training.parts import Part
from monitor.training.starter import load_starter, multilingual_starter

if TYPE_CHECKING:
    from monitor.detection.featurizer import Featurizer

log = structlog.get_logger()

# More would cost minutes of encoding and move nothing.
MOST_UNLABELED = 10_000
ROUND_SECONDS = 500
# With `fast`, the teacher is opened for a pool of this size, as that is how a student alone improves.
WORTH_A_TEACHER = 100


def learn(
    settings: Settings,
    task: Task,
    labels: Sequence[Label],
    unlabeled: Sequence[Post] = (),
    *,
    part: Part = Part.ENGLISH,
    borrowed: Sequence[Label] = (),
    like: Model | None = None,
    answers: Mapping[str, int] | None = None,
    folds: Sequence[int] | None = None,
    seconds: float | None = None,
    progress: Callable[[str, float], None] = lambda stage, share: None,
    checkpoints: Path | None = None,
    starter: bool = True,
    fine_tune: bool = False,
    rounds: int = 0,
    featurizer: "Featurizer | None" = None,
) -> Learned:
    """One part of a model, not yet numbered or stored. Raises UserError if posts or options cannot be used.

    Args:
        labels, unlabeled: Posts that the part takes, each with the language that was found for it.
        borrowed: Labels of another part's languages. They teach, but no twin judges them.
        like: A model whose encoder, method and first stage are kept. Its weights are not.
        answers: An outside teacher's classes for some of the unlabelled texts.
        folds: Each label's fold, for the twins that judge it unseen.
        seconds: Of one core. By default, what a person will wait for with this many labels.
        checkpoints: A folder from which the same call goes on after a kill.
        starter, fine_tune, rounds: The options of `monitor train`. Each leaves teaching out.
        featurizer: Instead of the configured one.
    """
    finder = LanguageFinder(task)
    pool = [post for post in unlabeled if finder.reaches(post.text, post.lang)][:MOST_UNLABELED]
    if like and like.version and not like.card.get("taught"):
        starter = like.card.get("builds_on_starter", True)
    adapter = like.adapter if like else {}
    teaches = task.method == "co-decomp" and starter and not (fine_tune or rounds or adapter)
    written = _written(task, part, borrowed) if teaches and not task.starter else ()
    course = Course.of(task, finder, labels, pool, written, answers if teaches else None, folds)
    _check(course, part, teaches)
    if task.method == "class-embeddings":
        if fine_tune or rounds:
            raise UserError(f"{task.name} uses class-embeddings, which takes no --fine-tune or --rounds.")
        return _class_embeddings(course, part, starter)
    if rounds and not pool:
        raise UserError(f"--rounds needs --unlabeled posts that hold a keyword of {task.name}.")

    from monitor.detection.featurizer import Featurizer

    fast = settings.fast and not (teaches and (len(pool) >= WORTH_A_TEACHER or not (labels or task.starter)))
    if not featurizer:
        featurizer = Featurizer.load(settings.encoder, [task], fast=fast)
        featurizer = featurizer.multilingual() if part is Part.MULTILINGUAL else featurizer
    if like and like.encoder and part is not Part.MULTILINGUAL:  # That one follows its newest starter.
        featurizer = featurizer.like(like.encoder)
    start = multilingual_starter if part is Part.MULTILINGUAL else load_starter
    prior = start(task, featurizer, settings.state) if starter and (task.starter or not teaches) else None
    if not teaches:
        options = {"fine_tune": fine_tune, "rounds": rounds, "adapter": adapter, "folds": course.folds}
        return fitting.train(task, featurizer, labels, pool, prior, **options)  # type: ignore[arg-type]

    from monitor.training.teaching import Teaching
    from monitor.training.work import Work

    teachers = _teachers(course, part, featurizer, prior)
    work = Work(seconds or usual_seconds(len(labels)), progress, checkpoints)
    if checkpoints:
        encoders = [each.encoder.identity for each in (featurizer, teachers) if each]
        posts = course.texts, course.languages, course.classes.tolist(), course.folds.tolist(), course.marks
        inputs = ascii((task, posts, encoders, work.seconds)).encode() + (prior.to_bytes() if prior else b"")
        work.key = hashlib.sha256(inputs).hexdigest()[:16]
    return Teaching(course, featurizer, teachers, prior, work).run(like)


def usual_seconds(labels: int) -> float:
    """A few labels are meant to give an answer soon. Whoever brings many, or none, expects to wait."""
    return min(140 + labels / 5, 1200) if labels else ROUND_SECONDS


def _written(task: Task, part: Part, borrowed: Sequence[Label]) -> list[Example]:
    """The English encoder learns only from English, and the others from any language."""
    own = [each for each in own_examples(task) if part is not Part.ENGLISH or part.takes(task, each.language)]
    return [*own, *(example_of(task, label) for label in borrowed)]


def _check(course: Course, part: Part, teaches: bool) -> None:
    task, missed = course.task, ~course.reached[: course.labels]
    if not (teaches or course.labels):
        raise UserError("--no-starter, --fine-tune, --rounds and class-embeddings all need --labels.")
    if not course.texts:
        kind = f"holds a keyword of {task.name}" if task.keywords else "was given"
        raise UserError(f"There is nothing to learn from: there is no label, and no unlabelled post {kind}.")
    if course.labels and missed.all():
        raise UserError(f"No labelled post holds a keyword of {task.name}. Check the task and its keywords.")
    if missed.any():
        positive = np.sum(course.classes[: course.labels][missed] < len(task.classes) - 1)
        fate = "The model learns from them, but" if teaches else "This method leaves them out, and the model"
        advice = " To find such posts, add keywords, or give the task a description in place of its concepts."
        where = f" in {part.title(task)}" if task.multilingual else ""
        log.warning(
            f"{missed.sum()} of the {course.labels} labelled posts{where} hold no keyword of {task.name},"
            f" and {positive} of those are positive. {fate} judges only posts that hold one."
            + (advice if positive else "")
        )


def _teachers(
    course: Course, part: Part, featurizer: "Featurizer", starter: Model | None
) -> "Featurizer | None":
    """The teacher's encoder. Raises UserError if there is too little to learn from."""
    from monitor.training.description import MULTILINGUAL_SENTENCES, SENTENCE_ENCODER

    task, english = course.task, part is Part.ENGLISH
    if starter:
        teachers = featurizer.teacher_of(starter)
        if not (teachers or len(course.examples)):
            setup = f"use the default encoder and, with `fast`, at least {WORTH_A_TEACHER} posts"
            raise UserError(
                f"Unlabelled posts teach only through a teacher, and {task.name} has none "
                + (f"here. Give labels, or {setup}." if english else f"for {part.title(task)}. Give labels.")
            )
        return teachers
    sentences, usual = (
        (SENTENCE_ENCODER, DEFAULT_ENCODER) if english else (MULTILINGUAL_SENTENCES, MULTILINGUAL)
    )
    if course.needs_description and not course.counts.all():
        return featurizer.like(sentences)
    if missing := [name for name, count in zip(task.classes, course.counts, strict=True) if not count]:
        raise UserError(
            f"No post is labelled {' or '.join(missing)}. Label some, or give {task.name} a description "
            "and some --unlabeled posts."
        )
    # Whoever chose another encoder, perhaps for another language, would not want this one beside it.
    return featurizer.teacher(sentences) if featurizer.encoder.spec.model == usual else None


def _class_embeddings(course: Course, part: Part, starter: bool) -> Learned:
    task, texts = course.task, np.array(course.texts[: course.labels], object)
    languages = np.array(course.languages[: course.labels], object)
    more = [*own_examples(task), *shipped_examples(task, part.languages(task))] if starter else []

    def fit(chosen: Mask) -> Model:
        classes = np.array([*course.classes[chosen], *(each.label for each in more)], int)
        spoken = [*languages[chosen], *(each.language for each in more)]
        return fitting.train_class_embeddings(
            task, [*texts[chosen], *(each.text for each in more)], classes, spoken
        )

    model = fit(np.ones(len(texts), bool))
    held_out = fitting.by_twins(task, course.folds, lambda held: fit(~held).judge.predict_proba(texts[held]))  # type: ignore[arg-type]
    held_out[~course.reached] = np.eye(len(task.classes))[-1]
    return Learned(replace(model, card={**model.card, "builds_on_starter": starter}), held_out)
