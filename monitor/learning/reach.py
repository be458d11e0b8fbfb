"""The precision and recall that can be promised at each threshold, from a few labels.

A hundred labels hold too few alerts to count precision on. So they weigh a grid of curves from a score to the
true chance of a positive post, and each curve gives figures for the traffic's scores. That also holds for
labels which were chosen by their scores.
"""

from typing import NamedTuple

import numpy as np

from monitor.learning.bags import Floats, Mask

THRESHOLDS = np.arange(1, 100) / 100
# The share of curves whose figures fall short of the promise. Real posts fit no curve exactly, and
# fall short more often.
RISK = 0.025
DRAWS = 1000

# A curve is a sigmoid of the score's log-odds, between a floor and a ceiling: a model errs even when sure.
_AXES = np.geomspace(0.2, 3, 24), np.linspace(-5, 5, 67), (0, 0.005, 0.02), np.linspace(0.6, 1, 6)


class Reach(NamedTuple):
    """At each of THRESHOLDS."""

    precision: list[float]
    recall: list[float]


def reach(scores: Floats, positive: Mask, traffic: Floats) -> Reach:
    """`scores` are of labelled posts, from a model that had not seen them; `traffic` has more, unlabelled.

    A score of 0 is that of a post which never reaches the model.
    """
    curves, log_prior = _curves()
    fit = (
        log_prior
        + np.log(curves) @ _bins(scores[positive])
        + np.log(1.000001 - curves) @ _bins(scores[~positive])
    )
    likelihood, random = np.exp(fit - fit.max()), np.random.default_rng(0)
    drawn = random.choice(curves, DRAWS, p=likelihood / likelihood.sum())
    posts = random.gamma(_bins(scores) + _bins(traffic) + 0.01, size=(DRAWS, 100))

    alerts, right = (np.cumsum(each[:, ::-1], axis=1)[:, ::-1] for each in (posts, posts * drawn))
    reached, missed = (np.sum(positive & side) for side in (scores > 0, scores == 0))
    within_reach = random.beta(reached + 0.5, missed + 0.1, size=(DRAWS, 1))
    precision, recall = right / (alerts + 1e-9), within_reach * right / (right[:, :1] + 1e-9)
    return Reach(*(np.quantile(each[:, 1:], RISK, axis=0).round(3).tolist() for each in (precision, recall)))


def _curves() -> tuple[Floats, Floats]:
    """Each curve at the middle of each hundredth of the scores, and how likely it is before any label."""
    slope, shift, floor, ceiling = (axis.reshape(-1, 1).astype(np.float32) for axis in np.meshgrid(*_AXES))
    odds_against = 100 / np.arange(0.5, 100, dtype=np.float32) - 1
    curves = floor + (ceiling - floor) / (1 + np.exp(slope * np.log(odds_against) - shift))
    surprise = (np.log(slope) / 0.5) ** 2 + (shift / 1.5) ** 2 + ((1 - ceiling) / 0.12) ** 2
    return curves, -surprise.ravel() / 2


def _bins(scores: Floats) -> Floats:
    return np.histogram(scores[scores > 0], 100, (0, 1))[0].astype(float)
