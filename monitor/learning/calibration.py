"""Making scores mean what they say, and placing thresholds on scores that do."""

import numpy as np

from monitor.learning.bags import Floats, Ints
from monitor.learning.regression import most_probable

# What a threshold falls back to when few posts are positive, and how many such posts it is worth.
USUAL_THRESHOLD, USUAL_WEIGHT = 0.4, 5


def calibrate(
    sums: Floats, labels: Ints, scale: float, shift: Floats, doubt: float = 1.0
) -> tuple[float, Floats]:
    """Platt's scaling of held-out summed log-odds, staying near the given values while labels are few."""
    step = doubt * scale / 4
    change = most_probable(
        lambda change: (scale + step * change[0]) * sums + shift + doubt * change[1:],
        lambda errors: np.append(step * np.sum(errors * sums), doubt * errors.sum(axis=0)),
        1 + len(shift),
        labels,
        np.ones(len(labels)),
    )
    return max(scale + step * float(change[0]), scale / 20), shift + doubt * change[1:]


def best_threshold(scores: Floats, usual: float = USUAL_THRESHOLD) -> float:
    """The threshold with the highest expected F1, if the scores are calibrated. It needs no labels."""
    ranked = np.sort(scores)[::-1]
    expected_f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())
    # F1 peaks where the threshold is half of it (Lipton, Elkan and Naryanaswamy, 2014).
    return float(np.average([expected_f1.max() / 2, usual], weights=[ranked.sum(), USUAL_WEIGHT]))


def precision_curve(scores: Floats) -> Floats:
    """The precision to expect at the thresholds 0.01, 0.02 … 0.99, if the scores are calibrated."""
    return np.array(
        [scores[scores >= at].mean() if scores.max() >= at else at for at in np.arange(1, 100) / 100]
    )
