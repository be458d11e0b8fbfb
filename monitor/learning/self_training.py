"""Adapting a committee to unlabelled traffic, with pseudo-labels that cannot run away.

Refitting a regression on its own confident answers changes little but its confidence. Instead each view is
turned towards the line between the classes' means in the traffic, where single mistakes average out.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from monitor.learning.bags import Bags, Floats, Ints, Mask
from monitor.learning.co_decomp import UNLABELED
from monitor.learning.scoring import Committee, Linear, decide, positivity, probabilities

# The next five were chosen on development folds.
# The share of each class that is sure enough to be pseudo-labelled.
CONFIDENT = 0.8
# How far a view turns with no labels, and the number of labels that halves that.
TURN, HALVING_LABELS = 0.7, 1000
# The covariance is shrunk towards this many times its mean variance.
SHRINKAGE = 20
# The estimate of a new base rate overshoots, so half of it is followed, up to this many log-odds.
MOST_DRIFT = 0.7

FEWEST_OF_A_CLASS = 10
FEWEST_FAIR = 30
# Posts whose centred vectors are more alike than this say the same thing, and count once.
ALIKE = 0.85


class Adapted(NamedTuple):
    committee: Committee
    pseudo_labels: int


class SelfTrainer:
    """Adapts any number of teachers to one pool, all of whose posts must have instances."""

    def __init__(self, pool: Bags) -> None:
        self.pool = pool
        self._inverses = {name: _inverse_covariance(view.vectors) for name, view in pool.views.items()}

    def adapt(self, teacher: Committee, threshold: float, labels: int, drift: float = 0) -> Adapted:
        """The views teach one another through the committee's pseudo-labels.

        The more `labels` the teacher had, the less it changes. At the same threshold, the result alerts
        on as much of the pool as the teacher would with `drift` added to its log-odds.
        """
        votes = teacher.votes(self.pool)
        log_odds = teacher.combine(votes)
        classes = pseudo_label(log_odds, threshold)
        turn = TURN / (1 + labels / HALVING_LABELS)
        classifiers = {
            name: _turned(
                classifier,
                self.pool.views[name].vectors[votes[name].rows],
                self._inverses[name],
                classes,
                turn,
            )
            for name, classifier in teacher.classifiers.items()
        }
        student = Committee(classifiers, teacher.scale, teacher.shift)
        edge = float(logit(np.clip(threshold, 1e-6, 1 - 1e-6)))
        if 0 < (silent := np.mean(positivity(log_odds) + drift < edge)) < 1:
            now = np.quantile(positivity(student.combine(student.votes(self.pool))), silent)
            student = Committee(classifiers, teacher.scale, teacher.shift + edge - now)
        return Adapted(student, int(np.sum(classes != UNLABELED)))


def pseudo_label(log_odds: Floats, threshold: float) -> Ints:
    """The same share of every class, the surest posts, so the ratio stays. The rest are UNLABELED."""
    chances = probabilities(log_odds)
    classes = decide(chances, threshold)
    for each in np.unique(classes):
        members = np.flatnonzero(classes == each)
        doubtful = members[np.argsort(-chances[members, each])[round(CONFIDENT * len(members)) :]]
        classes[doubtful] = UNLABELED
    return classes


def base_rate_drift(teacher: Committee, fair: Bags, pool: Bags) -> float:
    """How much likelier a positive is in the pool than among fairly drawn labels, in log-odds, damped.

    It is the estimate of Saerens, Latinne and Decaestecker (2002), less what chance alone would give.
    """
    if len(fair) < FEWEST_FAIR or not len(pool):
        return 0
    known, met = (positivity(teacher.combine(teacher.votes(bags))) for bags in (fair, pool))
    error = expit(known).std() / np.sqrt(len(known))
    before = np.clip(expit(met).mean(), expit(known).mean() - error, expit(known).mean() + error)
    drift = 0.0
    for _ in range(30):
        drift = float(
            np.clip(logit(expit(met + drift).mean()) - logit(before), -2 * MOST_DRIFT, 2 * MOST_DRIFT)
        )
    return drift / 2


def distinct(vectors: Floats) -> Mask:
    """False for each vector that is much like an earlier one."""
    centred = vectors - vectors.mean(axis=0)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)
    kept = np.ones(len(unit), bool)
    for first in range(0, len(unit), 500):
        block = slice(first, first + 500)
        kept[block] = ~np.tril(unit[block] @ unit[: block.stop].T > ALIKE, first - 1).any(axis=1)
    return kept


def _inverse_covariance(vectors: Floats) -> Floats:
    centred = vectors - vectors.mean(axis=0)
    covariance = centred.T @ centred / len(centred)
    ridge = SHRINKAGE * np.trace(covariance) / len(covariance) + 1e-9
    return np.linalg.inv(covariance + ridge * np.eye(len(covariance))).astype(np.float32)


def _turned(classifier: Linear, vectors: Floats, inverse: Floats, classes: Ints, turn: float) -> Linear:
    """Blended with a shrunken linear discriminant that has the same mean and spread on these vectors."""
    negative, weights = len(classifier.bias), classifier.weights.astype(np.float32)
    counts = np.bincount(classes[classes != UNLABELED], minlength=negative + 1)
    for each in np.flatnonzero(np.minimum(counts[:-1], counts[-1]) >= FEWEST_OF_A_CLASS):
        contrast = (classes == each) / counts[each] - (classes == negative) / counts[-1]
        line = inverse @ (contrast.astype(np.float32) @ vectors)
        if spread := (vectors @ line).std():
            weights[:, each] += turn * (line * (vectors @ weights[:, each]).std() / spread - weights[:, each])
    return Linear(weights, classifier.bias + vectors.mean(axis=0) @ (classifier.weights - weights))
