"""Whether one model is better than another, from their answers on posts that neither has seen."""

from typing import Literal, NamedTuple

import numpy as np

from monitor.learning.bags import Floats, Ints

RESAMPLES = 1000
# Standard errors. Of two equal models, each is called the better in one comparison of twenty at most.
SURE = 1.645
# A gap in F1 below this is not worth settling.
LEAST_GAP = 0.02
# With fewer positive or negative posts than this, figures say nothing.
FEWEST = 5
# A first comparison needs about this many posts, and this many on the rarer side.
FIRST_POSTS, FIRST_RARER = 100, 10

Word = Literal["better", "worse", "too_close"]


class Marks(NamedTuple):
    """Micro-averaged over the positive classes."""

    f1: float
    precision: float
    recall: float


class Comparison(NamedTuple):
    """If it is too close to tell, `more` posts would settle the gap that there is, or else LEAST_GAP."""

    verdict: Word
    more: int = 0


def marks(truth: Ints, answers: Ints, negative: int) -> Marks:
    """
    >>> marks(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1]), negative=1)
    Marks(f1=0.6667, precision=1.0, recall=0.5)
    """
    right, alerts, cases = _tally(truth, answers, negative).sum(axis=0).tolist()
    shares = (2 * right, alerts + cases), (right, alerts), (right, cases)
    return Marks(*(round(part / max(whole, 1), 4) for part, whole in shares))


def rarer_side(truth: Ints, negative: int) -> int:
    """The number of positive posts or of negative ones, whichever is smaller."""
    positives = int(np.sum(truth != negative))
    return min(positives, len(truth) - positives)


def compare(truth: Ints, candidate: Ints, rival: Ints, negative: int) -> Comparison:
    """By a paired Bayesian bootstrap of the gap in F1."""
    posts, rarer = len(truth), rarer_side(truth, negative)
    if rarer < FEWEST:
        return Comparison("too_close", _round_up(max(FIRST_POSTS, FIRST_RARER * posts / (rarer + 1)) - posts))
    gap = marks(truth, candidate, negative).f1 - marks(truth, rival, negative).f1
    margin = SURE * _standard_error(truth, candidate, rival, negative)
    if abs(gap) > margin:
        return Comparison("better" if gap > 0 else "worse")
    return Comparison("too_close", _round_up(posts * (margin / max(abs(gap), LEAST_GAP)) ** 2 - posts))


def _standard_error(truth: Ints, candidate: Ints, rival: Ints, negative: int) -> float:
    """Half a post of each kind of disagreement is added, or models that agree on a few would seem equal."""
    kinds, counts = np.unique([truth, candidate, rival], axis=1, return_counts=True)
    unseen = np.array([[0, 0, 1, 1], [0, 1, 0, 1], [1, 0, 1, 0]]) * negative
    truth, candidate, rival = np.hstack([kinds, unseen])
    weights = np.random.default_rng(0).gamma([*counts, *[0.5] * 4], size=(RESAMPLES, len(truth)))

    def f1(answers: Ints) -> Floats:
        right, alerts, cases = (weights @ _tally(truth, answers, negative)).T
        return np.asarray(2 * right / (alerts + cases))

    return float(np.std(f1(candidate) - f1(rival)))


def _tally(truth: Ints, answers: Ints, negative: int) -> Ints:
    """For each post: whether it raised a right alert, raised any, and should have."""
    raised = answers != negative
    return np.column_stack([raised & (answers == truth), raised, truth != negative]).astype(int)


def _round_up(posts: float) -> int:
    """To a figure that does not pretend to be exact."""
    if posts <= 0:
        return 0
    step = 10 if posts < 100 else 50 if posts < 1000 else 500
    return int(np.ceil(posts / step)) * step
