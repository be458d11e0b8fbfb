"""Logistic regression for each view: from nothing, or as a correction to a committee that works."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from monitor.learning.bags import Floats, Ints
from monitor.learning.scoring import Committee, Linear, probabilities

# How far a prior's log-odds are expected to be off on a user's posts: by a constant, and in proportion.
SHIFT_SPREAD, SCALE_SPREAD = 0.7, 0.2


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


def correct(
    prior: Committee,
    vectors: Mapping[str, Floats],
    bases: Mapping[str, Linear],
    labels: Ints | Floats,
    shares: Floats,
    more: sparse.csr_array | None = None,
    so_far: Floats | float = 0,
) -> tuple[Committee, Floats]:
    """Refits the views together, through the product rule, each pulled towards the prior and not to zero.

    A few labels therefore nudge the prior and many overrule it; scikit-learn has no such penalty.
    `vectors` has one row a post in each view, and `bases` how freely each view may move. Classes may
    be missing. Fitted so, the product stays calibrated.

    `more` has the features of a further view, which `so_far` adds to the prior's log-odds. The change to
    its weights is returned too.
    """
    votes = sum(prior.classifiers[name](rows) for name, rows in vectors.items())
    offset = prior.scale * votes + prior.shift + so_far
    parts = [bases[name](rows) for name, rows in vectors.items()]
    inputs = np.hstack([*parts, np.full((len(labels), 1), SHIFT_SPREAD)], dtype=np.float64)
    further = sparse.csr_array((len(labels), 0)) if more is None else more
    dense, classes = inputs.shape[1], offset.shape[1]

    def log_odds(change: Floats) -> Floats:
        weights = change[1:].reshape(-1, classes)
        return offset * (1 + SCALE_SPREAD * change[0]) + inputs @ weights[:dense] + further @ weights[dense:]  # type: ignore[no-any-return]

    def backward(errors: Floats) -> Floats:
        weights = np.vstack([inputs.T @ errors, further.T @ errors])
        return np.append(SCALE_SPREAD * np.sum(errors * offset), weights)

    best = most_probable(log_odds, backward, 1 + (dense + further.shape[1]) * classes, labels, shares)
    stretch = max(1 + SCALE_SPREAD * float(best[0]), 0.05)
    ends = np.cumsum([*(part.shape[1] for part in parts), 1])
    *changes, shift, further_change = np.split(best[1:].reshape(-1, classes), ends)
    scale, classifiers = prior.scale * stretch, {}
    for name, change in zip(vectors, changes, strict=True):
        old, basis = prior.classifiers[name], bases[name]
        classifiers[name] = Linear(
            old.weights + basis.weights @ change / scale, old.bias + basis.bias @ change / scale
        )
    return Committee(classifiers, scale, prior.shift * stretch + SHIFT_SPREAD * shift[0]), further_change


def basis(vectors: Floats, freedom: float, whitening: float = 0.25) -> Linear:
    """Centres vectors, partly whitens them, and scales them to a mean square length of `freedom`.

    A tuned encoder's strongest directions hold what the prior knows already, so labels do more good in
    the weaker ones. `freedom` is then the variance expected of a correction to a post's log-odds.
    """
    mean = vectors.mean(axis=0)
    covariance = (vectors - mean).T @ (vectors - mean) / len(vectors)
    variances, directions = np.linalg.eigh(covariance.astype(np.float64))
    typical = max(variances.mean(), 1e-3 * np.mean(vectors**2))
    damping = (variances + typical) ** -whitening
    weights = directions * damping * np.sqrt(freedom / np.sum((variances + typical / 10) * damping**2))
    return Linear(weights, -mean @ weights)


def most_probable(
    log_odds: Callable[[Floats], Floats],
    backward: Callable[[Floats], Floats],
    size: int,
    labels: Ints | Floats,
    shares: Floats,
) -> Floats:
    """The parameters of a linear `log_odds` that best explain the labels, under a standard normal prior.

    A label is a class, or a row with the probability of every class.
    """

    def loss(parameters: Floats) -> tuple[float, Floats]:
        chances = probabilities(log_odds(parameters))
        targets = labels if labels.ndim == 2 else np.eye(chances.shape[1])[labels.astype(int)]
        value = parameters @ parameters / 2 - shares @ np.sum(targets * np.log(chances + 1e-300), axis=1)
        return float(value), parameters + backward((chances - targets)[:, :-1] * shares[:, None])

    best: Floats = minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return best
