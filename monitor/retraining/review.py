"""Choosing the posts that a person is asked to label."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from monitor.detection.model import Model
from monitor.errors import UserError
from monitor.learning.querying import Why, choose
from monitor.learning.scoring import Committee, positivity
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import seen_by, signature
from monitor.retraining.sieve import sift
from monitor.retraining.trainer import Trainer

# A person is waiting, so each call encodes no more posts than this, and chooses among those encoded so far.
ENCODED_AT_ONCE = 400


class Offer(NamedTuple):
    post: Post
    origin: Why
    score: float


def next_posts(
    trainer: Trainer,
    serving: Model,
    lessons: Sequence[Lesson],
    posts: Sequence[Post],
    count: int,
    random: np.random.Generator,
) -> list[Offer]:
    """The posts that would teach most to a model of the labels so far. None is a copy of a labelled one."""
    labels = [lesson.label for lesson in lessons if trainer.has_keyword(lesson.label.post.text)]
    unlabeled = sift(posts, len(posts), [label.post.text for label in labels])
    waiting = [post for post in unlabeled if not trainer.is_encoded(post.text)]
    ready = [post for post in unlabeled if trainer.is_encoded(post.text)]
    ready += [waiting[index] for index in random.permutation(len(waiting))[: max(ENCODED_AT_ONCE, count)]]
    if not ready:
        return []
    read = trainer.read("pool", [post.text for post in ready])
    model = serving
    if labels and signature(lessons) != seen_by(serving).labels:
        taught = trainer.read(
            "labels", [label.post.text for label in labels], [label.person for label in labels]
        )
        classes = np.array([trainer.task.classes.index(label.label) for label in labels])
        with suppress(UserError):
            model = trainer.teach(taught, classes, signature(lessons))
    views = None
    if isinstance(model.judge, Committee):
        ready, read = (
            [post for post, present in zip(ready, read.present, strict=True) if present],
            read[read.present],
        )
        views = np.array([positivity(vote.log_odds) for vote in model.judge.votes(read).values()])
    scores = 1 - trainer.chances(model, read)[:, -1]
    chosen = choose(scores, trainer.threshold(model), views, count, random)
    return [Offer(ready[index], why, round(float(scores[index]), 4)) for index, why in chosen]
