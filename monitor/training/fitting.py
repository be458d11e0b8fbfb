"""Co-Decomp on a frozen or wholly fine-tuned encoder, and class embeddings: the methods with no teaching."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from monitor.concepts.mention import PERSON
from monitor.detection.model import Model
from monitor.detection.reading import Readers
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.language_folders import BASE_LANGUAGE
from monitor.learning.bags import Bags, Floats, Ints, Mask
from monitor.learning.calibration import USUAL_THRESHOLD, best_threshold, precision_curve
from monitor.learning.class_embeddings import ClassEmbeddings
from monitor.learning.co_decomp import UNLABELED, CoDecomp
from monitor.learning.scoring import Committee, probabilities
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.training.languages import read_as

if TYPE_CHECKING:
    from monitor.detection.featurizer import Featurizer
    from monitor.encoder.adapter import Adapter

FINE_TUNING_EPOCHS, FINE_TUNING_RANK, FINE_TUNING_RATE = 4, 8, 7e-4


class Learned(NamedTuple):
    """`held_out` has each label's class probabilities from a twin that never saw its fold, or else NaN."""

    model: Model
    held_out: Floats


def learner(task: Task, prior: Model | None = None) -> CoDecomp:
    """Not yet fitted."""
    committee = prior.judge if prior and isinstance(prior.judge, Committee) else None
    return CoDecomp(
        len(task.classes),
        committee,
        selective=tuple(concept for concept, mentions in task.sets.items() if mentions == PERSON),
        usual_threshold=prior.threshold if prior else USUAL_THRESHOLD,
    )


def fit(
    task: Task,
    featurizer: "Featurizer",
    bags: Bags,
    classes: Ints,
    prior: Model | None,
    teachers: Bags | None = None,
) -> Model:
    """Version 0 of a model on bags that are already encoded. Raises UserError if they teach nothing.

    `teachers` are the same posts from the encoder of the prior's teacher.
    """
    model = as_model(task, featurizer, _checked(task, bags, classes, prior).fit(bags, classes), bags, classes)
    return _inherit(model, task, prior, teachers, classes)


def as_model(task: Task, featurizer: "Featurizer", fitted: CoDecomp, bags: Bags, classes: Ints) -> Model:
    encoder = featurizer.encoder
    card = card_of(task, classes, bags.present) | {
        "encoder": encoder.spec.model,
        "layers": encoder.spec.layers,
        "builds_on_starter": fitted.prior is not None,
    }
    precisions = tuple(fitted.precision_curve_.round(4).tolist())
    threshold = round(fitted.threshold_, 4)
    return Model(task.name, 0, task.classes, fitted.committee_, encoder.spec, threshold, precisions, card)


def _inherit(model: Model, task: Task, prior: Model | None, teachers: Bags | None, classes: Ints) -> Model:
    """With the prior's details, and with its teacher if there are that teacher's bags of the labels.

    The labels correct the teacher as they do the student, or it would overrule them on doubtful posts.
    """
    if prior is None:
        return model
    teacher = None
    if prior.teacher and teachers is not None:
        fitted = learner(task).set_params(prior=prior.teacher.judge).fit(teachers, classes)
        teacher = replace(prior.teacher, judge=fitted.committee_)
    card = {**model.card, "teacher": teacher.encoder.model} if teacher else model.card
    return replace(model, details=prior.details, teacher=teacher, card=card)


def train(
    task: Task,
    featurizer: "Featurizer",
    labels: Sequence[Label],
    unlabeled: Sequence[Post] = (),
    prior: Model | None = None,
    *,
    fine_tune: bool = False,
    rounds: int = 0,
    adapter: "Adapter | None" = None,
    folds: Ints | None = None,
) -> Learned:
    """Co-Decomp on posts. Unlabelled ones place the threshold, and feed `rounds` of co-training.

    `adapter` is an earlier fine-tuning to keep. There are twins only for `folds`, and none for a new tuning.
    """
    posts, labeled = [*(label.post for label in labels), *unlabeled], slice(len(labels))
    texts, languages = [post.text for post in posts], [read_as(task, post.lang) for post in posts]
    marks = [*(label.person for label in labels), *[None] * len(unlabeled)]
    classes = np.array([task.classes.index(label.label) for label in labels] + [UNLABELED] * len(unlabeled))
    if fine_tune:
        untuned = featurizer.bags(task, texts[labeled], languages=languages[labeled])
        start = prior or fit(task, featurizer, untuned, classes[labeled], None)
        adapter = tune_adapter(task, featurizer, posts[labeled], classes, start)
    bags = featurizer.like(featurizer.encoder.spec, adapter).bags(task, texts, marks, languages)
    fitted = _checked(task, bags, classes, prior).set_params(rounds=rounds).fit(bags, classes)
    teacher = featurizer.teacher_of(prior)
    teachers = teacher.bags(task, texts[labeled], marks[labeled], languages[labeled]) if teacher else None
    model = _inherit(
        as_model(task, featurizer, fitted, bags, classes), task, prior, teachers, classes[labeled]
    )
    card = {**model.card, "fine_tuned": bool(adapter), "rounds": rounds}
    known, truth = bags[labeled], classes[labeled]

    def twin(held: Mask) -> Floats:
        other = fit(task, featurizer, known[~held], truth[~held], prior, teachers and teachers[~held])
        return _chances(other, known[held], teachers and teachers[held])

    held_out = np.full((len(labels), len(task.classes)), np.nan)
    if folds is not None and not (fine_tune or rounds):
        held_out = by_twins(task, folds, twin)
    return Learned(replace(model, adapter=adapter or {}, card=card), held_out)


def by_twins(task: Task, folds: Ints, judge: Callable[[Mask], Floats]) -> Floats:
    """`judge` learns from all labels but those that it is given, and judges these. NaN where it cannot."""
    chances = np.full((len(folds), len(task.classes)), np.nan)
    for fold in np.unique(folds):
        with suppress(UserError):
            chances[folds == fold] = judge(folds == fold)
    return chances


def _chances(model: Model, bags: Bags, teachers: Bags | None) -> Floats:
    student = cast(Committee, model.judge)
    chances = student.predict_proba(bags)
    if teachers and (teacher := model.teacher):
        own, theirs = (
            student.combine(student.votes(bags)),
            teacher.judge.combine(teacher.judge.votes(teachers)),
        )
        chances[bags.present] = probabilities(
            np.where(teacher.is_asked(own)[:, None], teacher.blend(own, theirs), own)
        )
    return chances


def tune_adapter(
    task: Task, featurizer: "Featurizer", posts: Sequence[Post], classes: Ints, start: Model
) -> "Adapter":
    """An adapter fitted to the labelled posts, on top of the featurizer's encoder, which stays as it is."""
    from monitor.training.fine_tuning import Lesson, tune

    assert isinstance(start.judge, Committee)
    lessons = [
        Lesson(task, passage, int(label))
        for post, label in zip(posts, classes, strict=False)
        for passage in featurizer.reader_of(read_as(task, post.lang)).read_for(task, post.text)
    ]
    return tune(
        featurizer.tunable(),
        [lessons] * FINE_TUNING_EPOCHS,
        {task.name: start.judge.classifiers},
        rank=FINE_TUNING_RANK,
        rate=FINE_TUNING_RATE,
        batch_size=16,
    ).adapter


def train_class_embeddings(
    task: Task, texts: Sequence[str], classes: Ints, languages: Sequence[str] | None = None
) -> Model:
    """The second paper's method, which needs no encoder. The texts are by default in English."""
    readers, spoken = Readers([task]), zip(texts, languages or [BASE_LANGUAGE] * len(texts), strict=True)
    usable = np.array([readers({}, language).reaches(task, text) for text, language in spoken])
    _require_every_class(task, classes[usable])
    kept = [text for text, has_keyword in zip(texts, usable, strict=True) if has_keyword]
    judge = ClassEmbeddings().fit(kept, classes[usable])
    scores = 1 - judge.predict_proba(kept)[:, -1]
    precisions = tuple(precision_curve(scores).round(4).tolist())
    card = card_of(task, classes, usable)
    return Model(task.name, 0, task.classes, judge, None, round(best_threshold(scores), 4), precisions, card)


def _checked(task: Task, bags: Bags, classes: Ints, prior: Model | None) -> CoDecomp:
    usable = classes[bags.present & (classes != UNLABELED)]
    if not len(usable):
        raise UserError(f"No labelled post holds a keyword of {task.name}. Check the task and its keywords.")
    if prior is None:
        _require_every_class(task, usable)
    return learner(task, prior)


def _require_every_class(task: Task, classes: Ints) -> None:
    if missing := [name for index, name in enumerate(task.classes) if index not in classes]:
        raise UserError(
            f"No post labelled {' or '.join(missing)} holds a keyword of {task.name}. "
            "Label some, or add keywords to the task."
        )


def card_of(task: Task, classes: Ints, usable: Mask) -> dict[str, Any]:
    counts: Mapping[str, int] = {
        name: int(np.sum(usable & (classes == index))) for index, name in enumerate(task.classes)
    }
    return {
        "method": task.method,
        "trained_at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "labels": counts,
        "labels_without_keyword": int(np.sum(~usable & (classes != UNLABELED))),
        "unlabeled": int(np.sum(usable & (classes == UNLABELED))),
    }
