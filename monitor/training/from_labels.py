"""From a user's labels to a model, by the task's method."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, cast

import numpy as np
import structlog

from monitor.detection.model import Model
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.learning.scoring import Committee
from monitor.posts.labels import Label
from monitor.settings import Settings
from monitor.training.examples import own_examples, shipped_examples
from monitor.training.fitting import train, train_class_embeddings
from monitor.training.starter import load_starter

if TYPE_CHECKING:
    from monitor.detection.featurizer import Featurizer

# More would cost minutes of encoding and move nothing.
MOST_UNLABELED = 10_000
CHECKED_LABELS = 200


def teach(
    settings: Settings,
    task: Task,
    labels: Sequence[Label],
    unlabeled: Iterable[str] = (),
    *,
    starter: bool = True,
    fine_tune: bool = False,
    rounds: int = 0,
) -> Model:
    """A model not yet numbered or stored. Raises UserError if the labels or options cannot be used."""
    if task.method == "class-embeddings":
        if fine_tune or rounds:
            raise UserError(f"{task.name} uses class-embeddings, which takes no --fine-tune or --rounds.")
        examples = [(label.post.text, task.classes.index(label.label)) for label in labels]
        examples += [*own_examples(task), *shipped_examples(task)] if starter else []
        return train_class_embeddings(
            task, [text for text, _ in examples], np.array([c for _, c in examples])
        )

    from monitor.detection.featurizer import Featurizer

    featurizer = Featurizer.load(settings.encoder, [task], fast=settings.fast)
    pool = list(islice(filter(featurizer.reader.keywords, unlabeled), MOST_UNLABELED))
    if rounds and not pool:
        raise UserError(f"--rounds needs --unlabeled posts that hold a keyword of {task.name}.")
    prior = load_starter(task, featurizer, settings.state) if starter else None
    if prior and _look_swapped(task, featurizer, labels[:CHECKED_LABELS], prior):
        structlog.get_logger().warning(
            f"The labels may be swapped: the starter scores those of {task.classes[-1]!r} highest. "
            "If they are, undo this with `monitor models rollback` and `monitor label --remove`."
        )
    return train(task, featurizer, labels, pool, prior, fine_tune=fine_tune, rounds=rounds)


def _look_swapped(task: Task, featurizer: "Featurizer", labels: Sequence[Label], prior: Model) -> bool:
    bags = featurizer.bags(task, [label.post.text for label in labels])
    negative = np.array([label.label == task.classes[-1] for label in labels])[bags.present]
    if min(negative.sum(), (~negative).sum()) < 5:
        return False
    scores = 1 - cast(Committee, prior.judge).predict_proba(bags)[bags.present, -1]
    return bool(scores[negative].mean() > scores[~negative].mean() + 0.2)
