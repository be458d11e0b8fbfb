"""From a user's labels to a model, by the task's method."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from monitor.detection.examples import own_examples, shipped_examples
from monitor.detection.model import Model
from monitor.detection.starter import load_starter
from monitor.detection.task import Task
from monitor.detection.training import train, train_class_embeddings
from monitor.errors import UserError
from monitor.posts.labels import Label
from monitor.settings import Settings

# More would cost minutes of encoding and move nothing.
MOST_UNLABELED = 10_000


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

    featurizer = Featurizer.load(settings.encoder, [task])
    pool = list(islice(filter(featurizer.reader.keywords, unlabeled), MOST_UNLABELED))
    if rounds and not pool:
        raise UserError(f"--rounds needs --unlabeled posts that hold a keyword of {task.name}.")
    prior = load_starter(task, featurizer, settings.state) if starter else None
    return train(task, featurizer, labels, pool, prior, fine_tune=fine_tune, rounds=rounds)
