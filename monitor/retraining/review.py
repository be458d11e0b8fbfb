"""Choosing the posts that a person is asked to label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from monitor.detection.model import Model
from monitor.learning.querying import Why, choose
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import seen_by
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
    known = [lesson.label.post.text for lesson in lessons]
    unlabeled = [post for post in sift(posts, len(posts), known) if trainer.reaches(post.text)]
    waiting = [post for post in unlabeled if not trainer.is_encoded(post.text)]
    ready = [post for post in unlabeled if trainer.is_encoded(post.text)]
    ready += [waiting[index] for index in random.permutation(len(waiting))[: max(ENCODED_AT_ONCE, count)]]
    if not ready:
        return []
    seen = seen_by(serving).answers
    new = [
        each.label for each in lessons if each.digest not in seen and trainer.reaches(each.label.post.text)
    ]
    scores, views = trainer.opinions(new, [post.text for post in ready])
    chosen = choose(scores, trainer.threshold, views, count, random)
    return [Offer(ready[index], why, round(float(scores[index]), 4)) for index, why in chosen]
