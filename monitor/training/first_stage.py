"""For a task with no keywords: n-grams that pick the posts worth encoding."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from monitor.detection.model import Model
from monitor.learning.bags import Floats, Mask
from monitor.learning.ngrams import Ngrams
from monitor.learning.views import Grams
from monitor.training.course import Course

# With fewer posts of either kind, nobody could say what it would lose, and so every post is encoded.
FEWEST = 30
# The share of the positive posts that it may stop.
LOST = 0.01


def first_stage_for(course: Course, scores: Floats, model: Model, like: Model | None) -> Ngrams | None:
    """`scores` are the model's, for the first posts of the course.

    A daemon's pool leans to what passed the first stage, and would narrow a new one round after round. So a
    model keeps that of the one that it is `like`, widened to pass the positive posts.
    """
    positive = np.append(course.targets[:, -1] == 0, scores[len(course.examples) :] >= model.threshold)
    if like and like.first_stage:
        return _widened(like.first_stage, [course.texts[at] for at in np.flatnonzero(positive).tolist()])
    return fit_first_stage(course.texts[: len(scores)], positive)


def fit_first_stage(texts: Sequence[str], positive: Mask) -> Ngrams | None:
    """Its cut is placed on posts that it did not learn from."""
    if min(positive.sum(), (~positive).sum()) < FEWEST:
        return None
    grams, regression = Grams(texts), LogisticRegression(class_weight="balanced")
    if not grams.rows.shape[1]:
        return None
    held_out = cross_val_predict(regression, grams.rows, positive, method="decision_function")
    regression.fit(grams.rows, positive)
    return grams.model(regression.coef_.T, regression.intercept_ - np.quantile(held_out[positive], LOST))


def _widened(first_stage: Ngrams, positives: Sequence[str]) -> Ngrams:
    lowest = np.quantile(first_stage(positives), LOST, method="lower") if positives else 0
    return replace(first_stage, bias=first_stage.bias - min(lowest - 1e-3, 0))
