"""Choosing the posts that a person is asked to label."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from monitor.learning.querying import Why, choose
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import seen_by
from monitor.retraining.sieve import sift
from monitor.retraining.trainer import Trainer
from monitor.training.parts import parts_of

# A person is waiting, so each call encodes no more posts than this, and chooses among those encoded so far.
ENCODED_AT_ONCE = 400


class Offer(NamedTuple):
    post: Post
    origin: Why
    score: float


def next_posts(
    trainer: Trainer,
    lessons: Sequence[Lesson],
    posts: Sequence[Post],
    count: int,
    random: np.random.Generator,
) -> list[Offer]:
    """The posts that would teach most to a model of the labels so far. None is a copy of a labelled one.

    Each part of the model chooses among the posts in its languages, as often as those come up.
    """
    task, languages = trainer.task, trainer.languages
    known = [lesson.label.post.text for lesson in lessons]
    found = map(languages.found, sift(posts, len(posts), known))
    unlabeled = [post for post in found if languages.reaches(post.text, post.lang)]
    waiting = [post for post in unlabeled if not trainer.is_encoded(post)]
    ready = [post for post in unlabeled if trainer.is_encoded(post)]
    ready += [waiting[index] for index in random.permutation(len(waiting))[: max(ENCODED_AT_ONCE, count)]]
    drawn = [ready[index] for index in random.permutation(len(ready))[:count]]
    new, offers = _unseen(trainer, lessons), []
    for part in parts_of(task, trainer.serving.encoder):
        if share := sum(part.takes(task, post.lang) for post in drawn):
            own = [post for post in ready if part.takes(task, post.lang)]
            labels = [label for label in new if part.takes(task, label.post.lang)]
            scores, views = trainer.opinions(part, labels, own)
            chosen = choose(scores, trainer.threshold(part), views, share, random)
            offers += [Offer(own[index], why, round(float(scores[index]), 4)) for index, why in chosen]
    return [offers[index] for index in random.permutation(len(offers))]


def _unseen(trainer: Trainer, lessons: Sequence[Lesson]) -> list[Label]:
    """The labels that reach the task and that the serving model has not learned, with their languages."""
    serving, languages = trainer.serving, trainer.languages
    seen = {digest for part in (serving, serving.multilingual) if part for digest in seen_by(part).answers}
    labels = (each.label for each in lessons if each.digest not in seen)
    found = (replace(label, post=languages.found(label.post)) for label in labels)
    return [label for label in found if languages.reaches(label.post.text, label.post.lang)]
