"""Co-Decomp (Karisani, Ho and Agichtein, 2020): Algorithm 1, with the selection rules of section 4.1."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from monitor.learning.bags import Bags, Floats, Ints, View
from monitor.learning.calibration import USUAL_THRESHOLD, best_threshold, calibrate, precision_curve
from monitor.learning.regression import basis, correct, fit_fresh
from monitor.learning.scoring import Committee, Linear, decide, positivity, probabilities, vote

UNLABELED = -1
CALIBRATION_FOLDS = 5

# For each view, the class of each instance, or UNLABELED for one that is not trained on.
Targets = dict[str, Ints]


class CoDecomp(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One logistic regression for each view of `Bags`, co-trained, and joined by the product rule.

    Labels index the classes, the negative one last; UNLABELED marks the pool to co-train on.

    Args:
        n_classes: How many classes there are.
        prior: A committee to build on. Without one, every class must be among the labels.
        C: Without a prior, the inverse strength of regularisation.
        rounds: Rounds of co-training. Each takes one positive and one negative post from each view.
        selective: Views in which only one instance of a positive post is positive: the marked one, or
            else the likeliest. In the others all are.
        calibrated: Rescale the product to true probabilities and place the threshold for the best F1.
            False is the paper's rule, a threshold of 0.5 on the bare product.
        freedom: With a prior, the variance expected of the correction to a post's log-odds.
        usual_threshold: What the threshold stays near while few posts are positive.
    """

    def __init__(
        self,
        n_classes: int = 2,
        prior: Committee | None = None,
        C: float = 0.01,
        rounds: int = 0,
        selective: Collection[str] = ("person",),
        calibrated: bool = True,
        freedom: float = 4.0,
        usual_threshold: float = USUAL_THRESHOLD,
    ) -> None:
        self.n_classes = n_classes
        self.prior = prior
        self.C = C
        self.rounds = rounds
        self.selective = selective
        self.calibrated = calibrated
        self.freedom = freedom
        self.usual_threshold = usual_threshold

    def fit(self, X: Bags, y: Ints, sample_weight: Floats | None = None) -> Self:
        """Posts with no instances are ignored. `sample_weight` counts only when there is a prior."""
        shares = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight)
        bags, labels, shares = X[X.present], np.asarray(y)[X.present], shares[X.present]
        self.classes_ = np.arange(self.n_classes)
        if self.prior is None and not np.isin(self.classes_, labels).all():
            raise ValueError("every class needs a labelled post with instances")
        self.committee_ = self._co_train(bags, labels, shares)
        log_odds = self.committee_.combine(self.committee_.votes(bags))
        if self.calibrated and self.prior is None:
            log_odds = self._calibrate(bags, labels, log_odds)
        scores = 1 - probabilities(log_odds)[:, -1]
        self.threshold_ = best_threshold(scores, self.usual_threshold) if self.calibrated else 0.5
        self.precision_curve_ = precision_curve(scores)
        return self

    def predict_proba(self, X: Bags) -> Floats:
        return self.committee_.predict_proba(X)

    def predict(self, X: Bags) -> Ints:
        return decide(self.predict_proba(X), self.threshold_)

    def _co_train(self, bags: Bags, labels: Ints, shares: Floats) -> Committee:
        """Algorithm 1."""
        targets = {name: self._instance_labels(name, view, labels) for name, view in bags.views.items()}
        fit_views = self._correction(self.prior, bags, shares) if self.prior else partial(self._fresh, bags)
        committee, pool = fit_views(targets), labels == UNLABELED
        for _ in range(self.rounds):
            votes = committee.votes(bags)
            for opinion in votes.values():
                ranked = np.flatnonzero(pool)[np.argsort(positivity(opinion.log_odds[pool]))]
                if len(ranked) < 2:
                    return fit_views(targets)
                negative, positive = ranked[0], ranked[-1]
                for name, view in bags.views.items():
                    # A positive post gives its best instance in each view; a negative one gives all.
                    targets[name][votes[name].rows[positive]] = opinion.log_odds[positive].argmax()
                    targets[name][view.owners == negative] = self.n_classes - 1
                pool[[negative, positive]] = False
            committee = fit_views(targets)
        return committee

    def _instance_labels(self, name: str, view: View, labels: Ints) -> Ints:
        """Each instance takes its post's label, but for the bystanders in a selective view."""
        targets = labels[view.owners]
        if name not in self.selective:
            return targets
        negative = targets == self.n_classes - 1
        has_mark = np.isin(view.owners, view.owners[view.marked])
        targets = np.where(negative | view.marked | ~has_mark, targets, UNLABELED)
        if self.prior:
            return targets  # A correction goes by each post's best instance anyway.
        best = np.isin(np.arange(len(targets)), vote(self._fit_view(view, targets), view).rows)
        return np.where(negative | has_mark | best, targets, UNLABELED)

    def _fresh(self, bags: Bags, targets: Targets) -> Committee:
        classifiers = {name: self._fit_view(view, targets[name]) for name, view in bags.views.items()}
        return Committee(classifiers, 1.0, np.zeros(self.n_classes - 1))

    def _fit_view(self, view: View, targets: Ints) -> Linear:
        used = targets != UNLABELED
        return fit_fresh(view.vectors[used], targets[used], self.C)

    def _correction(self, prior: Committee, bags: Bags, shares: Floats) -> Callable[[Targets], Committee]:
        bases = {
            name: basis(view.vectors, self.freedom / len(bags.views)) for name, view in bags.views.items()
        }

        def fit_views(targets: Targets) -> Committee:
            committee = prior
            # Choose each post's best instances, refit on those, and once more.
            for _ in range(2):
                vectors = {}
                for name, view in bags.views.items():
                    scores = positivity(committee.classifiers[name](view.vectors))
                    rows = view.best(np.where(targets[name] == UNLABELED, -np.inf, scores))
                    known = targets[name][rows] != UNLABELED
                    vectors[name], labels = view.vectors[rows[known]], targets[name][rows[known]]
                committee, _ = correct(prior, vectors, bases, labels, shares[known])
            return committee

        return fit_views

    def _calibrate(self, bags: Bags, labels: Ints, sums: Floats) -> Floats:
        """Sets the scale and shift. Returns all log-odds, a labelled post's from a fit without it."""
        labeled = np.flatnonzero(labels != UNLABELED)
        labeled = labeled[np.argsort(labels[labeled], kind="stable")]
        counts = np.bincount(labels[labeled])
        # Balanced classifiers know nothing of the base rate.
        scale, shift = 1.0, np.log(counts[:-1] / counts[-1])
        if counts.sum() >= CALIBRATION_FOLDS and counts.min() > 1:
            for fold in range(CALIBRATION_FOLDS):
                held = labeled[fold::CALIBRATION_FOLDS]
                rest = np.setdiff1d(labeled, held)
                judge = self._co_train(bags[rest], labels[rest], np.ones(len(rest)))
                sums[held] = judge.combine(judge.votes(bags[held]))
            scale, shift = calibrate(sums[labeled], labels[labeled], scale, shift, doubt=2.0)
        self.committee_ = Committee(self.committee_.classifiers, scale, shift)
        log_odds: Floats = scale * sums + shift
        return log_odds
