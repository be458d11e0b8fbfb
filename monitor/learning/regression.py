"""Logistic regression for one view: from nothing, or as a correction to one that already works."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from monitor.learning.bags import Floats, Ints
from monitor.learning.scoring import Linear, probabilities

# How far a prior's intercept is expected to be off, in log-odds: users' posts have their own base rate.
BIAS_SPREAD = 0.7


def fit_fresh(vectors: Floats, labels: Ints, C: float) -> Linear:
    """Class-balanced, on standardised vectors. Every class must occur."""
    mean, spread = vectors.mean(axis=0), vectors.std(axis=0) + 1e-6
    model = LogisticRegression(C=C, class_weight="balanced", max_iter=1000)
    model.fit((vectors - mean) / spread, labels)
    logits = np.column_stack([model.coef_, model.intercept_])
    # For two classes scikit-learn keeps one row, that of the last class against the first.
    against_last = -logits if len(logits) == 1 else logits[:-1] - logits[-1]
    weights = against_last[:, :-1].T / spread[:, None]
    return Linear(weights, against_last[:, -1] - mean @ weights)


def fit_from(prior: Linear, vectors: Floats, labels: Ints, shares: Floats, C: float) -> Linear:
    """Penalises distance from `prior` rather than from zero, which scikit-learn cannot do.

    A few labels therefore nudge the prior and many overrule it. Classes may be missing.
    """
    mean = vectors.mean(axis=0)
    inputs = np.pad((vectors - mean) * np.sqrt(C), ((0, 0), (0, 1)), constant_values=BIAS_SPREAD)
    offset = prior(vectors)
    shape = (inputs.shape[1], offset.shape[1])
    change = most_probable(
        lambda change: offset + inputs @ change.reshape(shape),
        lambda errors: (inputs.T @ errors).ravel(),
        shape[0] * shape[1],
        labels,
        shares,
    ).reshape(shape)
    weights = change[:-1] * np.sqrt(C)
    return Linear(prior.weights + weights, prior.bias + change[-1] * BIAS_SPREAD - mean @ weights)


def most_probable(
    log_odds: Callable[[Floats], Floats],
    backward: Callable[[Floats], Floats],
    size: int,
    labels: Ints,
    shares: Floats,
) -> Floats:
    """The parameters of a linear `log_odds` that best explain the labels, under a standard normal prior."""
    rows = np.arange(len(labels))

    def loss(parameters: Floats) -> tuple[float, Floats]:
        errors = probabilities(log_odds(parameters))
        value = parameters @ parameters / 2 - shares @ np.log(errors[rows, labels] + 1e-300)
        errors[rows, labels] -= 1
        return float(value), parameters + backward(errors[:, :-1] * shares[:, None])

    best: Floats = minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return best
