"""Algorithm 2: judging posts with one classifier for each view. Serving needs only this, and NumPy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from monitor.learning.bags import Bags, Floats, Ints, View


@dataclass(frozen=True)
class Linear:
    """A logistic regression: the log-odds of each class against the negative one, which comes last."""

    weights: Floats
    bias: Floats

    def __call__(self, vectors: Floats) -> Floats:
        return vectors @ self.weights + self.bias


class Vote(NamedTuple):
    """One view's opinion of each post that has instances: its best instance, and that one's log-odds."""

    rows: Ints
    log_odds: Floats


def probabilities(log_odds: Floats) -> Floats:
    """Of every class, the negative one last."""
    logits = np.pad(log_odds.astype(np.float64), ((0, 0), (0, 1)))
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def positivity(log_odds: Floats) -> Floats:
    """The log-odds of being in any class but the negative one."""
    total: Floats = np.logaddexp.reduce(log_odds, axis=1)
    return total


def vote(classifier: Linear, view: View) -> Vote:
    log_odds = classifier(view.vectors)
    rows = view.best(positivity(log_odds))
    return Vote(rows, log_odds[rows])


@dataclass(frozen=True)
class Committee:
    """The views' classifiers, joined by the product rule.

    Multiplying the views' odds is adding their log-odds, so with `scale` 1 and `shift` 0 a probability
    of 0.5 or more is exactly the paper's test. Other values calibrate it: views that share one encoder
    are not independent, and their product is too sure of itself.
    """

    classifiers: Mapping[str, Linear]
    scale: float
    shift: Floats

    def votes(self, bags: Bags) -> dict[str, Vote]:
        return {name: vote(classifier, bags.views[name]) for name, classifier in self.classifiers.items()}

    def combine(self, votes: Mapping[str, Vote]) -> Floats:
        """Log-odds for each post that has instances."""
        total: Floats = np.sum([vote.log_odds for vote in votes.values()], axis=0)
        return self.scale * total + self.shift

    def predict_proba(self, bags: Bags) -> Floats:
        """A row for every post. One with no instances is negative for certain."""
        result = np.zeros((len(bags), len(self.shift) + 1))
        result[:, -1] = 1
        result[bags.present] = probabilities(self.combine(self.votes(bags)))
        return result


def decide(class_probabilities: Floats, threshold: float) -> Ints:
    """The likeliest positive class where all of them together reach the threshold, else the negative."""
    positive = class_probabilities[:, :-1]
    classes: Ints = np.where(positive.sum(axis=1) >= threshold, positive.argmax(axis=1), positive.shape[1])
    return classes
