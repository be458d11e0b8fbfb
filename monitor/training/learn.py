"""From labels, unlabelled posts or both to a model, by the task's method."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from monitor.detection.model import Model
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.learning.bags import Floats, Ints, Mask
from monitor.posts.labels import Label
from monitor.settings import Settings
from monitor.training import fitting
from monitor.training.examples import own_examples, shipped_examples
from monitor.training.starter import load_starter

if TYPE_CHECKING:
    pass

# More would cost minutes of encoding and move nothing.
MOST_UNLABELED = 10_000
ROUND_SECONDS = 540
FOLDS = 5


class Learned(NamedTuple):
    """`held_out` has each label's class probabilities from a twin that never saw its fold, or else NaN."""

    model: Model
    held_out: Floats


def learn(
    settings: Settings,
    task: Task,
    labels: Sequence[Label],
    unlabeled: Sequence[str] = (),
    *,
    like: Model | None = None,
    answers: Mapping[str, int] = MappingProxyType({}),
    folds: Sequence[int] | None = None,
    seconds: float = ROUND_SECONDS,
    progress: Callable[[str, float], None] = lambda stage, share: None,
    checkpoints: Path | None = None,
    starter: bool = True,
    fine_tune: bool = False,
    rounds: int = 0,
) -> Learned:
    """A model not yet numbered or stored. Raises UserError if the posts or options cannot be used."""
    texts = [label.post.text for label in labels]
    classes = np.array([task.classes.index(label.label) for label in labels], int)
    parts = np.array(folds or [zlib.crc32(text.encode(errors="replace")) % FOLDS for text in texts], int)
    if like and like.version:
        starter = like.card.get("builds_on_starter", True)
    if task.method == "class-embeddings":
        if fine_tune or rounds:
            raise UserError(f"{task.name} uses class-embeddings, which takes no --fine-tune or --rounds.")
        more = [*own_examples(task), *shipped_examples(task)] if starter else []

        def fit(chosen: Mask) -> Model:
            known = [*np.array(texts, object)[chosen], *(each.text for each in more)]
            return fitting.train_class_embeddings(
                task, known, np.array([*classes[chosen], *(each.label for each in more)], int)
            )

        model = fit(np.ones(len(texts), bool))
        held_out = _twins(
            task, parts, lambda held: fit(~held).judge.predict_proba(np.array(texts, object)[held])
        )
        return Learned(replace(model, card={**model.card, "builds_on_starter": starter}), held_out)

    from monitor.detection.featurizer import Featurizer

    featurizer = Featurizer.load(settings.encoder, [task], fast=settings.fast)
    if like and like.encoder:
        featurizer = featurizer.like(like.encoder)
    pool = [text for text in unlabeled if featurizer.reader.reaches(task, text)][:MOST_UNLABELED]
    if rounds and not pool:
        raise UserError(f"--rounds needs --unlabeled posts that hold a keyword of {task.name}.")
    prior = load_starter(task, featurizer, settings.state) if starter else None
    if prior and not labels:
        return Learned(prior, np.zeros((0, len(task.classes))))
    model = fitting.train(task, featurizer, labels, pool, prior, fine_tune=fine_tune, rounds=rounds)
    bags = featurizer.bags(task, texts)
    return Learned(
        model,
        _twins(
            task,
            parts,
            lambda held: fitting.fit(
                task, featurizer, bags[~held], classes[~held], prior
            ).judge.predict_proba(bags[held]),
        ),
    )


def _twins(task: Task, folds: Ints, judge: Callable[[Mask], Floats]) -> Floats:
    chances = np.full((len(folds), len(task.classes)), np.nan)
    for fold in np.unique(folds):
        with suppress(UserError):
            chances[folds == fold] = judge(folds == fold)
    return chances
